"""The text of a project's hooks, and the paths and variables that it names."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from hookschool.harness import walk
from hookschool.knowledge import credentials
from hookschool.knowledge.secret_values import Mask, secrets_in
from hookschool.project import Handler, Project, source_of

_MAX_NEIGHBOURS = 300
_MAX_BYTES = 2**19
_SEGMENTS = r"(?:/[\w.@+-]+)+"
_AFTER_HOME = re.compile(
    rf"""(?:(?<![\w/])~|\$HOME|\$\{{HOME[^}}]*\}}|home(?:dir)?\(\)\}})"?({_SEGMENTS})"""
)
# As in `Path.home() / "a" / "b"` and `path.join(os.homedir(), "a", "b")`.
_JOINED_TO_HOME = re.compile(
    r"""(?:home(?:dir)?\(\)|\bHOME\b["'\])]*|["']~["']\))((?:\s*[/,+]\s*f?["'][^"'\n]+["'])+)"""
)
_UPWARDS = re.compile(rf"(?<!\.)\.\.{_SEGMENTS}")
_ABSOLUTE = re.compile(rf"(?<![\w}}\"'./:~)]){_SEGMENTS}|(?<=[\"'])/[^\"'\\\n$*]+(?=\\?[\"'])")
_VARIABLE = re.compile(r"""(?:\$\{?|\benv(?:iron)?(?:\.get\(|\[|\.)|getenv\()["']?([A-Z_]\w*)""")


def sources_of(project: Project, handlers: Iterable[Handler]) -> dict[Path, str]:
    """Their scripts, and the files beside them that those may import."""
    paths = set()
    for name in {source_of(project, handler)[0] for handler in handlers} - {None}:
        script = Path(project.path_of(str(name)))
        paths.add(script)
        if "hooks" in script.parent.name:
            paths.update(islice(walk(script.parent), _MAX_NEIGHBOURS))
        else:
            paths.update(islice(script.parent.glob(f"*{script.suffix or '.sh'}"), _MAX_NEIGHBOURS))
    return {path: text for path in sorted(paths) if (text := text_of(path))}


def mask_for(project: Project) -> Mask:
    """For the secrets in its scripts. Those have to run as they are, so only reports lose them."""
    texts = sources_of(project, project.handlers).values()
    return Mask(frozenset(secret for text in texts for secret in secrets_in(text)))


def text_of(path: Path) -> str:
    """Empty for a credential, a log, and anything that is big or not text."""
    real = os.path.realpath(path)
    if not credentials.is_certain(real) and path.suffix not in (".log", ".jsonl"):
        with suppress(OSError):
            if path.is_file() and path.stat().st_size <= _MAX_BYTES:
                data = path.read_bytes()
                return "" if b"\0" in data else data.decode(errors="replace")
    return ""


def paths_in(text: str, home: Path, *folders: Path) -> Iterator[Path]:
    """Whether or not they exist. One that starts with `..` is tried from each of the folders."""
    found = [f"{home}{rest}" for rest in _AFTER_HOME.findall(text)]
    for joined in _JOINED_TO_HOME.findall(text):
        found.append("/".join([str(home), *re.findall(r"""["']([^"']+)["']""", joined)]))
    found += [f"{folder}/{way}" for way in _UPWARDS.findall(text) for folder in folders]
    found += _ABSOLUTE.findall(text)
    return (Path(os.path.normpath(path)) for path in dict.fromkeys(found))


def variables_in(text: str) -> set[str]:
    """Those that it reads and does not set."""
    return set(_VARIABLE.findall(text)) - set(re.findall(r"(?m)^\s*(?:\w+ )?(\w+)=", text))
