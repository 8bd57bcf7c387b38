"""The files that a sheet shows: those that Claude Code reads or starts, and all that they name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from hookschool.classroom.quiz.findings import Unusable
from hookschool.harness import File, Run, Shell

MOST_LINES = 250
MOST_CHARACTERS = 15_000

Code = Mapping[str, Sequence[str]]

_CONFIGURATION = re.compile(
    r"(^|/)(\.claude/settings(\.local)?\.json|hooks\.json|\.mcp\.json|SKILL\.md"
    r"|(agents|commands)/[^/]+\.md)$"
)
# Two runs of such code can agree with each other, and still not with a third.
_CHANCE_OR_CLOCK = re.compile(
    r"\b(u?random|shuf|rand)\b|weekday\(|\.(hour|tm_hour|tm_wday)\b|\bget(Day|Hours)\("
    r"|\bdate \+[\"']?%[uwaAH](?![:%\w])",
    re.IGNORECASE,
)
_IMPORT = r"\b(?:import|from|require)\b.*\b{}\b"


def code_of(run: Run) -> Code:
    """Raises Unusable."""
    files = {name: file for name, file in run.given.items() if b"\0" not in file.data}
    found = [name for name in files if _CONFIGURATION.search(name)]
    texts = [step.line for step in run.scenario.script if isinstance(step, Shell)]
    texts += [service.command for service in run.scenario.services]
    texts += [files[name].text for name in found]
    for text in texts:  # which grows
        named = [name for name in files if name not in found and _is_named(name, text)]
        found += named
        texts += [files[name].text for name in named]
        if sum(map(len, texts)) > MOST_CHARACTERS:
            raise Unusable(f"has over {MOST_CHARACTERS} characters to read")
    code = {name: lines_of(files[name]) for name in sorted(found)}
    if sum(map(len, code.values())) > MOST_LINES:
        raise Unusable(f"has over {MOST_LINES} lines to read")
    if any(_CHANCE_OR_CLOCK.search(line) for lines in code.values() for _, line in active(lines)):
        raise Unusable("seems to go by chance or by the clock")
    return code


def lines_of(file: File) -> list[str]:
    """Numbered as an editor would: `splitlines` also breaks at a form feed."""
    return file.text.replace("\r\n", "\n").removesuffix("\n").split("\n")


def active(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """With their numbers, and without comments or docstrings."""
    in_docstring = False
    for number, line in enumerate(lines, 1):
        is_prose = in_docstring or line.lstrip().startswith(("#", "//", '"""'))
        in_docstring ^= line.count('"""') % 2 == 1
        if not is_prose:
            yield number, line


def _is_named(name: str, text: str) -> bool:
    path = PurePosixPath(name)
    if re.search(rf"(?<![\w.-]){re.escape(path.name)}(?![\w-])", text):
        return True
    is_module = path.suffix in (".py", ".js", ".mjs", ".ts", ".rb")
    return is_module and re.search(_IMPORT.format(re.escape(path.stem)), text) is not None
