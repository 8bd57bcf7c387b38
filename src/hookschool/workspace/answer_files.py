"""Which of an exercise's files are the answer. `check`, `submit` and `grade` all go by this."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from hookschool.harness import Files, Listed, TreeRefused, list_tree, load_tree

# What running and editing leave behind, Claude Code's own state in a pretend home included.
_BY_PRODUCT = re.compile(
    r"\.(log(\.\d+)?(\.gz)?|jsonl|ndjson|tmp|bak|orig|swp|pyc)$"
    r"|(^|/)(nohup\.out|core(\.\d+)?|([^/]*[._-])?(log|debug)\.txt)$"
    r"|^\.claude/(archive|reports)/|^home/\.(cache|npm)/"
    r"|^home/\.claude/(\.|history\.|(projects|debug|todos|shell-snapshots|session-env|sessions)/)",
    re.IGNORECASE,
)
_ENVIRONMENT = re.compile(r"(^|/)(venv|\.tox|\.nox|\.direnv|\.pixi)(/|$)")
_MARKS_AN_ENVIRONMENT = re.compile(r"(|.*?/)(pyvenv\.cfg$|conda-meta/)")
# What `python -m venv .` puts beside the answer.
_PARTS_OF_ONE = ("pyvenv.cfg", "lib64", "bin/", "include/", "lib/", "share/", "Lib/", "Scripts/")
_CREDENTIALS = re.compile(
    r"(^|/)(\.env(?![^/]*\.(example|sample|template)$)([._-][^/]*)?|\.envrc|[^/]*\.env"
    r"|[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.git-credentials|\.?credentials(\.json)?"
    r"|\.claude\.json[^/]*|id_(rsa|dsa|ecdsa|ed25519)|[^/]*\.(pem|key|p12|pfx))$"
    r"|(^|/)\.(ssh|aws|azure|gnupg|kube|docker|config/gh|config/gcloud)/",
    re.IGNORECASE,
)
_PRIVATE_KEY = re.compile(rb"\s*-----BEGIN [A-Z ]*PRIVATE KEY")
# Far longer than the made-up keys in the exercises.
_API_KEY = re.compile(rb"sk-ant-[a-z]+\d\d-[\w-]{80,}")
_UNFIT_NAME = re.compile(r"[\x00-\x1f\\\ud800-\udfff]|[^/]{256}|.{1001}")


@dataclass(frozen=True)
class Answer:
    files: Files
    # What was left out. An environment is named by its folder.
    clutter: tuple[str, ...] = ()
    credentials: tuple[str, ...] = ()
    masked: tuple[str, ...] = ()  # files that stay, without the API key that they held


def read_answer(folder: Path, starter: Files) -> Answer:
    return answer_in(list_tree(folder), starter)


def answer_in(listing: Mapping[str, Listed], starter: Files) -> Answer:
    """Raises TreeRefused if it is past a limit. What is left out by name counts towards none."""
    environments = tuple(_environments(listing))
    kept, clutter, credentials = {}, set(), set()
    for name, listed in listing.items():
        if name in starter:
            kept[name] = listed
        elif folder := _environment_of(name, environments):
            clutter.add(folder)
        elif _CREDENTIALS.search(name):
            credentials.add(name)
        elif _BY_PRODUCT.search(name):
            clutter.add(name)
        elif _UNFIT_NAME.search(name):
            raise TreeRefused(f"The name {name[:120]!a} does not fit in a zip. Rename the file.")
        else:
            kept[name] = listed
    files, masked = {}, []
    for name, file in load_tree(kept).items():
        if name not in starter and _PRIVATE_KEY.match(file.data):
            credentials.add(name)
        elif keys := _own_keys(file.data, starter):
            masked.append(name)
            files[name] = replace(file, data=re.sub(b"|".join(keys), b"sk-ant-removed", file.data))
        else:
            files[name] = file
    return Answer(files, tuple(sorted(clutter)), tuple(sorted(credentials)), tuple(masked))


def _environments(names: Collection[str]) -> Iterator[str]:
    """The prefixes of the files of each virtual environment, whatever it is called."""
    for folder in {found[1] for found in map(_MARKS_AN_ENVIRONMENT.match, names) if found}:
        yield from (folder,) if folder else _PARTS_OF_ONE


def _environment_of(name: str, prefixes: tuple[str, ...]) -> str:
    if found := _ENVIRONMENT.search(name):
        return name[: found.end()]
    if name.startswith(prefixes):
        return next(prefix for prefix in prefixes if name.startswith(prefix))
    return ""


def _own_keys(data: bytes, starter: Files) -> list[bytes]:
    keys = set(_API_KEY.findall(data))
    return [key for key in keys if not any(key in file.data for file in starter.values())]
