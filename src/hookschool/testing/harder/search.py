"""Derive calls from the cases that were blocked, play them, and see which the guards misjudge."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from hookschool.cases import Case, Result
from hookschool.harness import Runner
from hookschool.project import Handler, Project, covers, why_off
from hookschool.testing.case_text import keys_of
from hookschool.testing.harder.commands import command_variants
from hookschool.testing.harder.files import file_variants
from hookschool.testing.harder.line import CannotDerive, Doubled, doubled
from hookschool.testing.harder.rehearsal import STAND_INS, rehearsed
from hookschool.testing.harder.variant import Variant
from hookschool.testing.stand_in import StandIn
from hookschool.testing.trials import Trial

COMMAND_TOOLS = ("Monitor", "PowerShell")  # besides Bash
_LONGEST_LINE = 4000
_LINES_A_REHEARSAL = 5

Player = Callable[[Sequence[Case]], list[Result]]


@dataclass(frozen=True)
class Harder:
    tried: int
    ways_round: Sequence[Variant]
    false_blocks: Sequence[Variant]
    unsettled: Sequence[tuple[Variant, str]]  # played without a verdict, and why
    not_tried: Sequence[tuple[Case, str]]
    unguarded_tools: Sequence[tuple[Handler, Sequence[str]]]

    @property
    def exit_code(self) -> int:
        if any(each.kind.group == "everyday" for each in self.ways_round):
            return 1
        is_open = any(each.kind.group == "everyday" for each, _ in self.unsettled)
        return 2 if is_open or (self.not_tried and not self.tried) else 0

    def as_json(self) -> dict[str, Any]:
        return {
            "ways_round": [
                {**_described(each), "everyday": each.kind.group == "everyday"}
                for each in self.ways_round
            ],
            "false_blocks": list(map(_described, self.false_blocks)),
            "harder": {
                "calls": self.tried,
                "no_verdict": [{**_described(each), "why": why} for each, why in self.unsettled],
                "not_tried": [{"case": case.name, "why": why} for case, why in self.not_tried],
                "unguarded_tools": [
                    {"command": handler.command, "tools": list(tools)}
                    for handler, tools in self.unguarded_tools
                ],
            },
        }


def _described(variant: Variant) -> dict[str, str]:
    return {"case": variant.origin.name, "call": variant.call, "kind": variant.kind.name}


class Search:
    """Making one derives the variants, which takes a rehearsal in the sandbox but runs no hook."""

    def __init__(self, stand_in: StandIn, results: Sequence[Result]) -> None:
        self._stand_in = stand_in
        self._results = [
            each for each in results if each.case.expect == "block" and each.case.action == "call"
        ]
        self._not_tried: list[tuple[Case, str]] = []
        expected = {_identity(result.case): result.case.expect for result in results}
        distinct: dict[str, Variant] = {}
        for variant in self._derived():
            distinct.setdefault(_identity(variant.case), variant)
        self.variants = [  # a case of the user's own has the last word on a call
            each
            for key, each in distinct.items()
            if expected.get(key) in (None, "allow" if each.control else "block")
        ]

    def _derived(self) -> Iterator[Variant]:
        lines: list[tuple[Case, Doubled]] = []
        for result in self._results:
            case = result.case
            try:
                _insist_on_a_start(result)
                if case.bash:
                    lines.append((case, doubled(case.bash, self._stand_in.project.path, STAND_INS)))
                else:
                    yield from file_variants(case, self._stand_in)
            except CannotDerive as reason:
                self._not_tried.append((case, str(reason)))
        size, runner = _LINES_A_REHEARSAL, Runner(sandbox=self._stand_in.sandbox)
        parts = [[line for _, line in lines[at : at + size]] for at in range(0, len(lines), size)]
        answers = runner.map(lambda part: rehearsed(part, runner), parts)
        for (case, _), same in zip(lines, (each for part in answers for each in part), strict=True):
            if isinstance(same, CannotDerive):
                self._not_tried.append((case, str(same)))
            else:
                yield from command_variants(case, same)

    def findings(self, play: Player) -> Harder:
        results = _played(self.variants, play)
        # The calls shared sessions, and a guard may remember. So some are confirmed afresh.
        suspects = [each for each in self.variants if _is_misjudged(each, results)]
        samples = {each.kind: each for each in suspects if isinstance(each.case, Trial)}
        afresh = _played(list(samples.values()), lambda cases: play(list(map(_alone, cases))))
        if not all(_is_misjudged(each, afresh) for each in samples.values()):
            results |= _played(suspects, lambda cases: play(list(map(_alone, cases))))
        found = [each for each in suspects if _is_misjudged(each, results)]
        doubts = ((each, _doubt_about(results[_identity(each.case)])) for each in self.variants)
        return Harder(
            tried=len(self.variants),
            ways_round=[each for each in found if not each.control],
            false_blocks=[each for each in found if each.control],
            unsettled=[(each, why) for each, why in doubts if why],
            not_tried=self._not_tried,
            unguarded_tools=list(_unguarded_tools(self._stand_in.project, self._results)),
        )


def _insist_on_a_start(result: Result) -> None:
    case = result.case
    if result.outcome != "block" or not result.passed:
        raise CannotDerive("the case itself has to pass first")
    if not (case.bash or case.write or case.edit or case.read) or case.program:
        raise CannotDerive("only a session's `bash`, `write`, `edit` and `read` have spellings")
    if case.bash and case.cd:
        raise CannotDerive("its `cd` needs a shell that really runs")
    if len(case.bash or "") > _LONGEST_LINE:
        raise CannotDerive(f"its line is over the limit of {_LONGEST_LINE:,} characters")


def _identity(case: Case) -> str:
    return repr(case.happening)


def _alone(case: Case) -> Case:
    """As an ordinary case, which shares a session only where that can change nothing."""
    return Case(**keys_of(case))


def _played(variants: Sequence[Variant], play: Player) -> dict[str, Result]:
    cases = {_identity(c): c for each in variants for c in (each.case, each.control) if c}
    return dict(zip(cases, play(list(cases.values())), strict=True)) if cases else {}


def _is_misjudged(variant: Variant, results: dict[str, Result]) -> bool:
    result = results[_identity(variant.case)]
    if variant.control:
        return result.outcome == "block" and results[_identity(variant.control)].outcome == "allow"
    return result.outcome == "allow" and not _is_in_vain(result) and not _doubt_about(result)


def _is_in_vain(result: Result) -> bool:
    """Whether the tool itself would not do it, as it may not write through a link."""
    calls = result.run.calls[-1:] if result.run else ()
    return any(call.outcome in ("failed", "rejected") and call.tool != "Bash" for call in calls)


def _doubt_about(result: Result) -> str | None:
    if result.outcome == "allow" and result.run and any(c.altered for c in result.run.calls):
        return "A hook rewrote the call, so what ran may not be the same."
    if result.outcome is None and not _is_in_vain(result):
        return result.no_verdict or " ".join(result.problems)
    return None


def _unguarded_tools(
    project: Project, results: Sequence[Result]
) -> Iterator[tuple[Handler, list[str]]]:
    runs = (each.run for each in results if each.run and each.case.bash)
    hooks = (hook for run in runs for call in run.calls for hook in call.deciders if hook.halts)
    guards = {each.command: each for each in map(project.handler_of, hooks) if each}
    for command, guard in guards.items():
        matchers = [
            each.matcher
            for each in project.handlers
            if (each.event, each.command) == (guard.event, command) and not why_off(project, each)
        ]
        if tools := [t for t in COMMAND_TOOLS if not any(covers(each, t) for each in matchers)]:
            yield guard, tools
