"""What `test --replay` found, as text."""

from hookschool.project import Project
from hookschool.render.costs import counted
from hookschool.render.excerpts import gist
from hookschool.testing.replay import Replay, Verdict
from hookschool.testing.replay.transcripts import LONGEST_LINE

_MOST_SHOWN = 10
_HEADINGS: dict[Verdict, str] = {
    "blocked": "{calls} would be blocked by {cause}:",
    "asked": "{calls} would be put to you by {cause}:",
    "broke": "! On {calls}, {cause}:",
    "no_verdict": "! No verdict on {calls}. {cause}",
}
_GAPS = {
    "cut_off": ("line", "cut off, or not JSON"),
    "unknown": ("line", "an unknown kind of entry"),
    "too_long": ("line", f"over {LONGEST_LINE // 2**20} MB"),
    "unreadable": ("transcript", "could not be read"),
}


def replay_text(replay: Replay, project: Project) -> str:
    parts = []
    for verdict, heading in _HEADINGS.items():
        for (kind, cause), calls in replay.found.items():
            if kind == verdict:
                lines = [heading.format(calls=counted(calls.total(), "call"), cause=cause)]
                lines += [f"{n:>6}  {gist(call)}" for call, n in calls.most_common(_MOST_SHOWN)]
                if len(calls) > _MOST_SHOWN:
                    lines.append(
                        f"        and {len(calls) - _MOST_SHOWN:,} more, which --json lists"
                    )
                parts.append("\n".join(lines))
    gaps = (+replay.past.gaps).items()
    parts += [f"! Passed over {counted(n, _GAPS[gap][0])}: {_GAPS[gap][1]}." for gap, n in gaps]
    return "\n\n".join([*parts, _summary(replay, project)])


def _summary(replay: Replay, project: Project) -> str:
    if not replay.past.calls:
        return (
            f"! Nothing to replay: {project.user_folder}/projects has no transcripts with a tool "
            f"call for {project.root}. Use Claude Code in that folder first."
        )
    blocked, asked, broke, unknown = (replay.calls(each).total() for each in _HEADINGS)
    return (
        f"Replayed your last {counted(len(replay.past.calls), 'call')}, and made none of them: "
        f"{blocked:,} blocked, {asked:,} asked about, {broke:,} broke a hook"
        + (f", {unknown:,} without a verdict." if unknown else ".")
    )
