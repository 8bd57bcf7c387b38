"""Grade a file of test cases: they pass on working hooks, and fail on each broken twin."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from textwrap import dedent, fill

from hookschool.cases import CASE_FILE, BadCase, Case, Result, parse_cases
from hookschool.cases.batching import batches_of
from hookschool.cases.case import KEYS, texts
from hookschool.cases.in_memory import path_in_project, results_in, session_of
from hookschool.grading.answers import answer_text
from hookschool.grading.attempt import Attempt
from hookschool.grading.exercise import Exercise
from hookschool.grading.failure import expect, expect_each, fail
from hookschool.grading.topics import twin_launcher
from hookschool.harness import Run, Scenario, overlay
from hookschool.project import quote

# The keys that cases may have. Those that have only a guard's share a session.
GUARD_KEYS = ("name", "bash", "expect", "told", "not_told")
SESSION_KEYS = (
    *("name", "setup", "session", "write", "content", "edit", "old", "new", "stop"),
    *("expect", "told", "not_told", "files", "fires"),
)

_SETTINGS = ".claude/settings.json"


@dataclass(frozen=True)
class Twin:
    """A Python script in the starter's `.claude/hooks/`, with one text replaced."""

    hook: str
    fault: str  # what a learner is told of it, after "One of them"
    old: str
    new: str


@dataclass(frozen=True)
class _Trial:
    case: Case
    twin: Twin | None = None  # without one, the working hooks play


@dataclass(frozen=True)
class _Baseline:
    result: Result  # of a case on the working hooks
    differing: Sequence[Twin]  # those that would have done something else in it


def exercise(
    *,
    title: str,
    task: str,
    hints: Sequence[str],
    keys: Sequence[str],
    most_cases: int,
    twins: Mapping[str, Sequence[Twin]],
) -> Exercise:
    """`twins` has each criterion's. The starter's settings start each hook as `python3 PATH`."""
    terms = (
        f"Only `{CASE_FILE}` is graded: the check takes the rest of the project as you got it. "
        f"Write at most {most_cases} cases, with no keys but {_listed(keys)}."
    )
    made = Exercise(title=title, task=f"{dedent(task).strip()}\n\n{fill(terms, 96)}", hints=hints)
    grader = _Grader(keys, most_cases, [twin for group in twins.values() for twin in group])

    @made.passes_when("the file of cases is valid, and within those limits", control=True)
    def is_valid(attempt: Attempt) -> None:
        grader.cases(attempt)

    made.passes_when("your cases pass while nothing is broken", control=True, needs=[is_valid])(
        grader.expect_all_to_pass
    )
    for text, group in twins.items():
        made.passes_when(text, needs=[is_valid])(partial(grader.expect_caught, group))
    return made


@dataclass(frozen=True, eq=False)
class _Grader:
    keys: Sequence[str]
    most_cases: int
    twins: Sequence[Twin]

    def cases(self, attempt: Attempt) -> list[Case]:
        try:
            cases = parse_cases(answer_text(attempt, CASE_FILE))
        except BadCase as error:
            fail(str(error))
        expect(
            len(cases) <= self.most_cases,
            f"There are {len(cases)} cases, and the limit is {self.most_cases}.",
            "One case can expect several things.",
        )
        for case in cases:
            for key in _keys_of(case):
                what = f"The case on line {case.line} has `{key}`, which this exercise leaves out."
                expect(key in self.keys, what, f"It needs only {_listed(self.keys)}.")
            for path in filter(None, [case.write, case.edit, case.read, *(case.files or {})]):
                what = f"The case on line {case.line} names {quote(path)}, outside the project."
                expect(path_in_project(path), what, "Write each path from the project's folder.")
        return cases

    def expect_all_to_pass(self, attempt: Attempt) -> None:
        def check(baseline: _Baseline) -> None:
            result, case = baseline.result, baseline.result.case
            expect(
                result.passed,
                f"The case on line {case.line}, {quote(case.name)}, does not pass.",
                result.no_verdict or _why_it_fails(result),
            )

        expect_each(self._baselines(attempt), check)

    def expect_caught(self, twins: Sequence[Twin], attempt: Attempt) -> None:
        # A case that fails anyway notices nothing, and neither does one in which the twin behaves.
        sound = [each for each in self._baselines(attempt) if each.result.passed]
        chances = {t: [each.result.case for each in sound if t in each.differing] for t in twins}
        survivors = self._survivors(attempt, chances)

        def check(twin: Twin) -> None:
            if twin not in survivors:
                return
            why = "No passing case gives it the chance to go wrong."
            if lines := ", ".join(str(case.line) for case in chances[twin]):
                where = "cases on lines" if chances[twin][1:] else "case on line"
                why = (
                    f"It does go wrong during the {where} {lines}, but nothing there checks for "
                    "that. Expect more there, or give this rule a case of its own."
                )
            count = f"{len(survivors)} of the {len(twins)} twins went unnoticed."
            fail(f"{count} {'One of them' if survivors[1:] else 'It'} {twin.fault}.", why)

        expect_each(twins, check)

    def _baselines(self, attempt: Attempt) -> list[_Baseline]:
        batches = _batches([_Trial(case) for case in self.cases(attempt)])
        runs = attempt.run_all([self._session(attempt, batch) for batch in batches])
        return [
            _Baseline(result, self._differing(run, number, result.case))
            for batch, run in zip(batches, runs, strict=True)
            for number, result in enumerate(results_in(run, [trial.case for trial in batch]))
        ]

    def _differing(self, run: Run, number: int, case: Case) -> list[Twin]:
        """A session's start is seen only by a case that is about it."""
        found = []
        for line in run.text(f"{run.scenario.home_folder}{twin_launcher.NOTES}").splitlines():
            with suppress(ValueError, TypeError, LookupError):  # a `setup` can write there too
                trial, start, twins = json.loads(line)
                if trial == number and start in (None, case.session):
                    found += [self.twins[twin] for twin in twins]
        return found

    def _survivors(self, attempt: Attempt, chances: Mapping[Twin, Sequence[Case]]) -> list[Twin]:
        """In rounds, so that no session is spent on a twin that has been caught."""
        waiting = {twin: list(cases) for twin, cases in chances.items()}
        while any(waiting.values()):
            trials = []
            for twin, cases in waiting.items():
                count = len(cases) if all(map(_may_share, cases)) else 1
                trials += [_Trial(case, twin) for case in cases[:count]]
                del cases[:count]
            batches = _batches(trials)
            runs = attempt.run_aside([self._session(attempt, batch) for batch in batches])
            for batch, run in zip(batches, runs, strict=True):
                results = results_in(run, [trial.case for trial in batch])
                for trial, result in zip(batch, results, strict=True):
                    if trial.twin and result.failed:
                        waiting.pop(trial.twin, None)
        return list(waiting)

    def _session(self, attempt: Attempt, trials: Sequence[_Trial]) -> Scenario:
        hooks = {t.hook: attempt.starter[f".claude/hooks/{t.hook}"].text for t in self.twins}
        if stale := [twin.old for twin in self.twins if twin.old not in hooks[twin.hook]]:
            raise ValueError(f"a twin replaces {stale[0]!r}, which its hook does not hold")
        plan = {
            "hooks": hooks,
            "twins": [(twin.hook, twin.old, twin.new) for twin in self.twins],
            "playing": [trial.twin and self.twins.index(trial.twin) for trial in trials],
        }
        launching = {
            _SETTINGS: attempt.starter[_SETTINGS].text.replace("python3 ", "python3 ~/launch.py "),
            "home/launch.py": Path(twin_launcher.__file__).read_text(encoding="utf-8"),
        }
        return replace(
            session_of([trial.case for trial in trials]),
            title="your cases" if trials[1:] else f"the case on line {trials[0].case.line}",
            files={**dict.fromkeys(attempt.files), **overlay(attempt.starter, launching)},
            settings={"env": {twin_launcher.VARIABLE: json.dumps(plan)}},
        )


def _why_it_fails(result: Result) -> str:
    """A `told` that misses by a word is hard to mend without the words that were said."""
    sentences = list(result.problems)
    if result.run and any(text not in result.told for text in texts(result.case.told)):
        said = dict.fromkeys(words for hook in result.run.hooks for words in hook.words)
        sentences += [f"A hook told it {quote(words)}." for words in said]
    return " ".join([*sentences, "Expect only what the task's rules promise."])


def _keys_of(case: Case) -> list[str]:
    return [key for key in KEYS if getattr(case, key) != getattr(Case, key)]


def _may_share(case: Case) -> bool:
    return set(_keys_of(case)) <= set(GUARD_KEYS)


def _batches(trials: Sequence[_Trial]) -> list[list[_Trial]]:
    """The trials of each session."""
    return batches_of(trials, lambda trial: _may_share(trial.case) or None)


def _listed(keys: Sequence[str]) -> str:
    *others, last = (f"`{key}`" for key in keys)
    return f"{', '.join(others)} and {last}"
