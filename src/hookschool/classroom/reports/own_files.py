"""A student's files, with what they changed in the starter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from hookschool.harness import File, Files
from hookschool.render.html import render

# Of one exercise. The rest is named, so that a page stays small and comparing stays quick.
MOST_LINES = 1500
MOST_CHARACTERS = 100_000


class Line(NamedTuple):
    kind: Literal["same", "added", "removed"]
    number: int | None  # in the student's file
    text: str


@dataclass(frozen=True)
class ShownFile:
    name: str
    remark: str
    lines: Sequence[Line] = ()


def own_files_html(files: Files, starter: Files) -> str:
    unchanged = sorted(name for name in files if files[name] == starter.get(name))
    changed = sorted({*files, *starter} - {*unchanged}, key=lambda n: _size(files.get(n)))
    shown = sorted(_shown(changed, files, starter), key=lambda file: file.name)
    return render("own_files.html", files=shown, unchanged=unchanged)


def _size(file: File | None) -> int:
    return len(file.data) if file else 0


def _shown(names: Sequence[str], files: Files, starter: Files) -> Iterator[ShownFile]:
    """The smallest come first, so that a big file of data does not crowd the code out."""
    lines_left, characters_left = MOST_LINES, MOST_CHARACTERS
    for name in names:
        if name not in files:
            yield ShownFile(name, "deleted")
            continue
        file, before = files[name], starter.get(name)
        remark = "new" if before is None else "changed"
        if before and before.executable != file.executable:
            remark += ", made executable" if file.executable else ", no longer executable"
        lines = _lines(file)
        if b"\0" in file.data:
            yield ShownFile(name, f"{remark}, not text")
        elif len(lines) > lines_left or len(file.data) > characters_left:
            yield ShownFile(name, f"{remark}, too long to show")
        else:
            lines_left -= len(lines)
            characters_left -= len(file.data)
            yield ShownFile(name, remark, list(_compared(_lines(before), lines)))


def _lines(file: File | None) -> list[str]:
    """Numbered as an editor would: `splitlines` also breaks at a form feed."""
    if file is None or not file.data:
        return []
    return file.text.replace("\r\n", "\n").removesuffix("\n").split("\n")


def _compared(before: Sequence[str], after: Sequence[str]) -> Iterator[Line]:
    for tag, old_start, old_end, start, end in SequenceMatcher(None, before, after).get_opcodes():
        if tag != "equal":
            yield from (Line("removed", None, text) for text in before[old_start:old_end])
        for at in range(start, end):
            yield Line("same" if tag == "equal" else "added", at + 1, after[at])
