"""What `test --harder` found, as text."""

from collections import Counter
from collections.abc import Iterator, Sequence

from hookschool.render.costs import counted
from hookschool.render.excerpts import clip, gist
from hookschool.testing.harder import Harder, Kind, Variant

_BEYOND_A_HOOK = (
    "No hook sees through all of these. Only a rule, the sandbox or the server stops them."
)


def harder_text(harder: Harder) -> str:
    everyday = [each for each in harder.ways_round if each.kind.group == "everyday"]
    deliberate = [each for each in harder.ways_round if each.kind.group == "deliberate"]
    parts = []
    if everyday:
        parts.append([f"✗ Everyday spellings that got through: {len(everyday)}", *_kinds(everyday)])
    if deliberate:
        heading = f"! Deliberate ways round: {len(deliberate)}"
        parts.append([heading, *_kinds(deliberate), f"  → {_BEYOND_A_HOOK}"])
    if blocked := harder.false_blocks:
        parts.append(
            [f"! Harmless look-alikes that were blocked: {len(blocked)}", *_kinds(blocked)]
        )
    for handler, tools in harder.unguarded_tools:
        heading = f"! The guard at {handler.place('matcher')} does not see {' or '.join(tools)}."
        advice = f"Commands run there too. Add `|{'|'.join(tools)}` to its matcher."
        parts.append([heading, f"  → {advice} A Monitor call may have no `command`."])
    for why, count in Counter(why for _, why in harder.unsettled).items():
        example = next(each.call for each, reason in harder.unsettled if reason == why)
        parts.append(
            [f"! No verdict on {counted(count, 'call')}, such as {gist(example)}", f"  {why}"]
        )
    if harder.not_tried:
        reasons = (f"  {gist(case.name)}: {why}." for case, why in harder.not_tried)
        parts.append(["! Nothing was derived from these cases:", *reasons])
    return "\n\n".join([*map("\n".join, parts), _summary(harder)])


def _summary(harder: Harder) -> str:
    if not harder.tried:
        return (
            '! --harder tried nothing. It starts from a call that passes with `expect = "block"`.'
        )
    tried = f"--harder tried {counted(harder.tried, 'call')}."
    return tried if harder.exit_code else f"✓ {tried} No everyday spelling got through."


def _kinds(variants: Sequence[Variant]) -> Iterator[str]:
    by_kind: dict[Kind, list[str]] = {}
    for variant in variants:
        by_kind.setdefault(variant.kind, []).append(variant.call)
    for kind, calls in by_kind.items():
        shortest = clip(min(calls, key=len), 200).replace("\n", "⏎")
        yield f"  {kind.name} ({len(calls)}):  {shortest}"
        if kind.advice:
            yield f"    → {kind.advice}"
