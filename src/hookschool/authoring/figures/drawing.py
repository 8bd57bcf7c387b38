"""Draw a figure as SVG. It brings its own background, so it is readable on any page."""

from dataclasses import dataclass
from textwrap import wrap

from jinja2 import Environment, PackageLoader, StrictUndefined

from hookschool.authoring.figures.source import Arrow, Box, Figure
from hookschool.render.words import visible

WIDTH, MARGIN, LINE = 600, 14, 18
_LETTER, _BOLD_LETTER = 7.0, 8.4  # generous widths, since the reader's font is not known
_LETTERS_ACROSS = 9  # of a label on an arrow between neighbours in a row
_ROW_GAP, _TWO_WAY_GAP = 44, 12

_templates = Environment(
    loader=PackageLoader("hookschool.authoring.figures", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
    finalize=lambda value: round(value) if isinstance(value, float) else visible(str(value)),
)


@dataclass(frozen=True)
class _Frame:
    box: Box
    left: float
    right: float
    top: float
    bottom: float
    heading: list[str]
    note: list[str]


@dataclass(frozen=True)
class _Line:
    start: tuple[float, float]
    end: tuple[float, float]
    label: list[str]
    label_at: tuple[float, float]  # its first line
    anchor: str


def svg_of(figure: Figure) -> str:
    title = wrap(figure.title, int((WIDTH - 2 * MARGIN) / _BOLD_LETTER))
    frames = _frames(figure, top=2 * MARGIN + LINE * len(title))
    return _templates.get_template("figure.svg.jinja").render(
        figure=figure,
        title=title,
        frames=frames.values(),
        lines=[_line(figure, arrow, frames) for arrow in figure.arrows],
        width=WIDTH,
        height=max(frame.bottom for frame in frames.values()) + MARGIN,
        step=LINE,
    )


def _label_across(arrow: Arrow) -> list[str]:
    return wrap(arrow.text, _LETTERS_ACROSS, break_long_words=False)


def _frames(figure: Figure, top: float) -> dict[str, _Frame]:
    boxes = figure.boxes
    across = [each for each in figure.arrows if boxes[each.start].row == boxes[each.end].row]
    letters = max((len(line) for each in across for line in _label_across(each)), default=0)
    gap = max(34.0 if across else 14.0, _LETTER * letters + 14)
    pitch = (WIDTH - 2 * MARGIN + gap) / max(box.columns[-1] for box in boxes.values())
    frames = {}
    for row in sorted({box.row for box in boxes.values()}):
        in_row = [box for box in boxes.values() if box.row == row]
        texts = {box.id: _wrapped(figure, box, box.span * pitch - gap - 10) for box in in_row}
        bottom = top + 16 + LINE * max(len(heading + note) for heading, note in texts.values())
        for box in in_row:
            left = MARGIN + (box.column - 1) * pitch
            right = left + box.span * pitch - gap
            frames[box.id] = _Frame(box, left, right, top, bottom, *texts[box.id])
        top = bottom + _ROW_GAP
    return frames


def _wrapped(figure: Figure, box: Box, room: float) -> tuple[list[str], list[str]]:
    def lines(text: str, letter: float) -> list[str]:
        fitting = max(1, int(room / letter))
        found = [
            line
            for part in text.splitlines()
            for line in wrap(part, fitting, break_long_words=False, break_on_hyphens=False)
        ]
        for line in found:
            if len(line) > fitting:
                advice = "Use fewer columns, a `span`, or shorter words on the arrows."
                message = f"`{line}` is too wide for the box `{box.id}`. {advice}"
                raise figure.file.fault(message, "boxes", box.id)
        return found

    return lines(box.text, _BOLD_LETTER), lines(box.note, _LETTER)


def _line(figure: Figure, arrow: Arrow, frames: dict[str, _Frame]) -> _Line:
    start, end = frames[arrow.start], frames[arrow.end]
    is_two_way = any((each.end, each.start) == (arrow.start, arrow.end) for each in figure.arrows)
    is_forward = (start.top, start.left) < (end.top, end.left)
    shift = (-_TWO_WAY_GAP if is_forward else _TWO_WAY_GAP) * is_two_way
    if start.top == end.top:
        y = (start.top + start.bottom) / 2 + shift
        x1, x2 = (start.right, end.left) if is_forward else (start.left, end.right)
        label = _label_across(arrow)
        first = y + 16 if shift > 0 else y - 8 - (LINE - 3) * (len(label) - 1)
        return _Line((x1, y), (x2, y), label, ((x1 + x2) / 2, first), "middle")
    x = (max(start.left, end.left) + min(start.right, end.right)) / 2 + shift
    y1, y2 = (start.bottom, end.top) if is_forward else (start.top, end.bottom)
    beside, anchor = (x - 8, "end") if shift < 0 else (x + 8, "start")
    near_the_start = y1 + (_ROW_GAP / 2 if is_forward else -_ROW_GAP / 2)
    label = arrow.text.splitlines()
    first = near_the_start + 4 - (LINE - 3) * (len(label) - 1) / 2
    return _Line((x, y1), (x, y2), label, (beside, first), anchor)
