"""Read a figure.toml, and refuse one that cannot be drawn."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from hookschool.course.errors import fault_at
from hookschool.manifests import Table, Tables, Text, kind, read_toml, suggestion

_Column = Annotated[int, kind("a whole number from 1 to 4", ge=1, le=4)]
_Row = Annotated[int, kind("a whole number from 1 to 12", ge=1, le=12)]
_Words = Annotated[str, kind("text of up to 200 characters", max_length=200)]
Look = Literal["plain", "hook", "good", "stop", "warn"]


@dataclass(frozen=True)
class Box:
    id: Text
    row: _Row
    column: _Column
    text: _Words
    note: _Words = ""
    span: _Column = 1
    look: Annotated[Look, kind('"plain", "hook", "good", "stop" or "warn"')] = "plain"

    @property
    def columns(self) -> range:
        return range(self.column, self.column + self.span)


@dataclass(frozen=True)
class Arrow:
    start: Text
    end: Text
    text: _Words = ""


@dataclass(frozen=True)
class _FigureKeys:
    title: _Words
    boxes: Tables
    arrows: Tables = ()


@dataclass(frozen=True)
class Figure:
    title: str
    boxes: dict[str, Box]
    arrows: tuple[Arrow, ...]
    file: Table


def read_figure(path: Path) -> Figure:
    file = read_toml(path, fault_at)
    title = file.checked(_FigureKeys).title
    boxes: dict[str, Box] = {}
    for table in file.tables("boxes"):
        box = table.checked(Box)
        if box.id in boxes:
            raise table.fault(f"There is already a box `{box.id}`. Rename one.", "id")
        for other in boxes.values():
            if other.row == box.row and set(other.columns) & set(box.columns):
                raise table.fault(f"`{box.id}` lies on `{other.id}`. Move one.", "column")
        boxes[box.id] = box
    if not boxes:
        raise file.fault("The figure has no box. Add one to `boxes`.", "boxes")
    arrows = tuple(_arrow(table, boxes) for table in file.tables("arrows"))
    return Figure(title, boxes, arrows, file)


def _arrow(table: Table, boxes: dict[str, Box]) -> Arrow:
    arrow = table.checked(Arrow)
    for key, name in (("start", arrow.start), ("end", arrow.end)):
        if name not in boxes:
            advice = suggestion(name, boxes, f"The boxes are {', '.join(boxes)}.")
            raise table.fault(f"There is no box `{name}`. {advice}", key)
    start, end = boxes[arrow.start], boxes[arrow.end]
    if start == end or (start.row != end.row and not set(start.columns) & set(end.columns)):
        advice = "Join two boxes in one row or one column, or widen one with `span`."
        raise table.fault(f"An arrow runs straight across, up or down. {advice}", "end")
    return arrow
