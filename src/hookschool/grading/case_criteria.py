"""Criteria that are made of cases. All the cases of one exercise are played together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakKeyDictionary

from hookschool.cases import BadCase, Case
from hookschool.cases.expectations import problems_in, unknowns_in
from hookschool.cases.for_real import Played, play_all, session_alone
from hookschool.cases.problem import Problem
from hookschool.grading.attempt import Attempt
from hookschool.grading.case_feedback import failure_of
from hookschool.grading.exercise import Check
from hookschool.grading.failure import Failure, expect_each, fail
from hookschool.grading.unseen import unseen
from hookschool.harness import Scenario, Translation, User
from hookschool.project import Project

UNSEEN = "{unseen}"
ATTENDED = Scenario([], user=User())
_MET_BY_SILENCE = ("not_told", "not_printed", "only_json")  # so they earn no partial credit


@dataclass(frozen=True)
class _Judged:
    played: Played
    problems: Sequence[Problem]
    unknown: str | None

    @property
    def passed(self) -> bool:
        return not self.problems and not self.unknown

    @property
    def share(self) -> float:
        """Of the case's expectations that hold. That no hook breaks may be one of them."""
        case = self.played.seen.play.case
        if self.unknown or any(problem.is_a_crash for problem in self.problems):
            return 0.0
        wanted = [key for key in case.expectations if key not in _MET_BY_SILENCE]
        count = len(wanted) + (case.ignore_errors is False)
        return max(1 - len({problem.kind for problem in self.problems}) / max(count, 1), 0.0)


@dataclass(eq=False)
class Cases:
    """An exercise's cases. `setting` is the project around them, and has no script."""

    setting: Scenario = ATTENDED
    listed: list[Case] = field(default_factory=list, init=False)
    _members: dict[Check, list[int]] = field(default_factory=dict, init=False)
    _judged: WeakKeyDictionary[Attempt, list[_Judged]] = field(
        default_factory=WeakKeyDictionary, init=False
    )

    def check(
        self, *cases: Case, warnings: Sequence[Case] = (), partial_credit: bool = False
    ) -> Check:
        """A criterion's check, which earns the share of these cases that pass.

        A case in `warnings` costs nothing. The first that fails gives a note beside the tick.
        """
        return self._check([(None, self._add(case)) for case in cases], warnings, partial_credit)

    def check_further(
        self,
        earlier: Sequence[Check],
        keys: Mapping[str, Any],
        *,
        control: bool = False,
        partial_credit: bool = False,
    ) -> Check:
        """A check that expects more of those cases of earlier checks that passed."""
        pairs = [
            (number, self._add(Case.of({**self.listed[number].happening, **keys})))
            for check in earlier
            for number in self._members[check]
        ]
        return self._check(pairs, (), partial_credit, may_be_empty=control)

    def scenario_of(self, case: Case) -> Scenario:
        """A program's run, so that criteria in Python can look closer without making another."""
        return session_alone(case, self.setting)

    def _add(self, case: Case) -> int:
        if not case.expectations:
            raise BadCase(f"The case `{case.name}` expects nothing.")
        is_let_through = case.expect == "allow" and case.makes_a_call and not case.program
        if is_let_through and case.rewritten is None:
            case = replace(case, rewritten=False)
        self.listed.append(case if case.judge else replace(case, judge="yes"))
        return len(self.listed) - 1

    def _check(
        self,
        pairs: Sequence[tuple[int | None, int]],  # a case that has to pass first, and its own
        warnings: Sequence[Case],
        partial_credit: bool,
        may_be_empty: bool = False,
    ) -> Check:
        if not pairs:
            raise BadCase("A criterion needs at least one case.")
        warned = [self._add(case) for case in warnings]

        def insist_on(judged: _Judged) -> None:
            if not judged.passed:
                failure = self._failure(judged)
                failure.share = judged.share if partial_credit else 0.0
                raise failure

        def check(attempt: Attempt, *_plan: object) -> str | None:
            judged = self._judge(attempt)
            due = [judged[own] for first, own in pairs if first is None or judged[first].passed]
            if not due and not may_be_empty:
                fail("There is nothing to check here until a part of the job above is done.")
            expect_each(due, insist_on)
            return next((self._note(judged[n]) for n in warned if not judged[n].passed), None)

        self._members[check] = [own for _, own in pairs]
        return check

    def _judge(self, attempt: Attempt) -> list[_Judged]:
        if attempt not in self._judged:
            fill = Translation({UNSEEN: unseen(attempt)}, unique=True).within
            cases = [Case(**fill(vars(case))) for case in self.listed]
            setting = replace(self.setting, files=fill(self.setting.files))
            played = play_all(cases, setting, attempt.files, attempt.run_all)
            project, judged = Project.of(played[0].session), []
            for each in played:
                problems = problems_in(each.seen, project)
                judged.append(_Judged(each, problems, next(unknowns_in(each.seen, problems), None)))
            self._judged[attempt] = judged
        return self._judged[attempt]

    @staticmethod
    def _failure(judged: _Judged) -> Failure:
        return failure_of(judged.played, judged.problems, judged.unknown)

    def _note(self, judged: _Judged) -> str:
        advice = judged.played.seen.play.case.advice
        if isinstance(advice, str) and judged.problems and judged.problems[0].kind != "hook":
            return advice
        return self._failure(judged).detail
