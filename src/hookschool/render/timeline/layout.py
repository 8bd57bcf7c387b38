"""Where the lanes and the arrows lie, in percent of the picture's width."""

from dataclasses import dataclass

from hookschool.render.timeline.lanes import CLAUDE_CODE, MODEL, SUBAGENT, TOOL, USER, Lane
from hookschool.render.timeline.rows import Row
from hookschool.render.timeline.sequence import Timeline

MAX_NAMED_HOOKS = 3  # with more, a hook's lane is narrow and has only its number
MAX_HOOK_LANES = 9  # any more share the last
ROWS_PER_PANEL = 14  # the lanes' names are then repeated, and a printed page may end
MAX_ROWS_AT_FIRST_SIGHT = 60
# The room that each name needs.
_WEIGHTS = {USER: 1.1, MODEL: 1.0, SUBAGENT: 1.5, CLAUDE_CODE: 1.1, TOOL: 0.8}


@dataclass(frozen=True)
class Column:
    title: str
    is_script: bool
    width: float
    centre: float


@dataclass(frozen=True)
class Placed:
    row: Row
    route: str
    hook: str  # which one answers, where there are several
    left: float  # its label runs from here to the picture's right edge
    lengths: tuple[float, ...]  # of each arrow, in percent of that stretch
    leftwards: bool


@dataclass(frozen=True)
class Picture:
    columns: tuple[Column, ...]
    panels: tuple[tuple[Placed, ...], ...]
    timeline: Timeline

    @property
    def is_long(self) -> bool:
        return len(self.timeline.rows) > MAX_ROWS_AT_FIRST_SIGHT

    @property
    def numbers_its_hooks(self) -> bool:
        return len(self.timeline.lanes.hooks) > MAX_NAMED_HOOKS

    @property
    def opens(self) -> bool:
        return any(row.details for row in self.timeline.rows)


def picture_of(timeline: Timeline) -> Picture:
    columns = _columns(timeline)
    panels: list[list[Placed]] = [[]]
    for row in timeline.rows:
        if row.begins and len(panels[-1]) >= ROWS_PER_PANEL:
            panels.append([])
        panels[-1].append(_placed(row, columns, timeline))
    return Picture(tuple(dict.fromkeys(columns.values())), tuple(map(tuple, panels)), timeline)


def _columns(timeline: Timeline) -> dict[Lane, Column]:
    used = {lane for row in timeline.rows for lane in (row.sender, *row.receivers) if lane}
    if not used:  # only commands were run, with no Claude Code
        return {}
    hooks = timeline.lanes.hooks
    own, sharing = hooks[:MAX_HOOK_LANES], hooks[MAX_HOOK_LANES:]
    is_crowded = len(hooks) > MAX_NAMED_HOOKS
    hook_weight = min(0.7, 3.2 / len(own)) if is_crowded else 1.6
    lanes = [USER, MODEL, *({SUBAGENT} & used), CLAUDE_CODE, *own, TOOL]
    weights = [hook_weight if lane.hook_number else _WEIGHTS[lane] for lane in lanes]
    columns, edge = {}, 0.0
    for lane, weight in zip(lanes, weights, strict=True):
        width = 100 * weight / sum(weights)
        title = timeline.lanes.title(lane)
        if lane.hook_number and is_crowded:
            title = f"{lane.hook_number}{'+' * (bool(sharing) and lane == own[-1])}"
        is_script = lane.is_script and not is_crowded
        columns[lane] = Column(title, is_script, round(width, 1), round(edge + width / 2, 1))
        edge += width
    for lane in sharing:
        columns[lane] = columns[own[-1]]
    return columns


def _placed(row: Row, columns: dict[Lane, Column], timeline: Timeline) -> Placed:
    if row.sender is None:
        return Placed(row, "", "", 0, (), False)
    start = columns[row.sender].centre
    ends = sorted({columns[lane].centre for lane in row.receivers})
    left = min([start, *ends])
    lengths = tuple(round(100 * abs(end - start) / (100 - left), 1) for end in ends)
    count, number = len(timeline.lanes.hooks), row.sender.hook_number
    hook = row.sender.name if number and count > 1 else ""
    if row.sender.is_script and count > MAX_NAMED_HOOKS:
        hook = f"hook {number}, {hook}"
    return Placed(row, row.route(timeline.lanes), hook, left, lengths, left < start)
