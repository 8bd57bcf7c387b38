"""Grade a file of test cases: they pass on working hooks, and fail on each mutant.

A mutant is a copy of a hook with one fault in it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from textwrap import dedent, fill

from hookschool.cases import CASE_FILE, BadCase, Case, Result, parse_cases
from hookschool.cases.batching import batches_of
from hookschool.cases.case import KEYS, texts
from hookschool.cases.in_memory import path_in_project, results_in, session_of
from hookschool.grading.answers import answer_text
from hookschool.grading.attempt import Attempt
from hookschool.grading.credit import worth
from hookschool.grading.exercise import Exercise
from hookschool.grading.failure import expect, fail
from hookschool.harness import RELAY, HiddenHooks, Run, Scenario, overlay
from hookschool.project import quote

# The keys that cases may have. Those that have only a guard's share a session.
GUARD_KEYS = ("name", "bash", "expect", "told", "not_told")
SESSION_KEYS = (
    *("name", "setup", "session", "write", "content", "edit", "old", "new", "stop"),
    *("expect", "told", "not_told", "files", "fires"),
)

_HOOKS = ".claude/hooks"
_MOST_EXPLAINED = 3  # of the mutants that a criterion reports


@dataclass(frozen=True)
class Mutant:
    """A Python script in the starter's `.claude/hooks/`, with one text replaced.

    It may read and write files and start programs. Under Landlock, only such a program can change
    a file's mode or times, or make a connection.
    """

    hook: str
    fault: str  # what a learner is told of it, after "One mutant"
    old: str
    new: str


@dataclass(frozen=True)
class _Trial:
    case: Case
    mutant: Mutant | None = None  # without one, the working hooks play


@dataclass(frozen=True)
class _Baseline:
    result: Result  # of a case on the working hooks
    differing: Sequence[Mutant]  # those that would have done something else in it


def exercise(
    *,
    title: str,
    task: str,
    hints: Sequence[str],
    keys: Sequence[str],
    most_cases: int,
    mutants: Mapping[str, Sequence[Mutant]],
) -> Exercise:
    """`mutants` has each criterion's."""
    terms = (
        f"Only `{CASE_FILE}` is graded: the check takes the rest of the project as you got it. "
        f"Write at most {most_cases} cases, with no keys but {_listed(keys)}."
    )
    made = Exercise(title=title, task=f"{dedent(task).strip()}\n\n{fill(terms, 96)}", hints=hints)
    grader = _Grader(keys, most_cases, [mutant for group in mutants.values() for mutant in group])

    @made.passes_when("the file of cases is valid, and within those limits", control=True)
    def is_valid(attempt: Attempt) -> None:
        grader.cases(attempt)

    made.passes_when("your cases pass while nothing is broken", control=True, needs=[is_valid])(
        grader.expect_all_to_pass
    )
    for text, group in mutants.items():
        made.passes_when(text, needs=[is_valid])(partial(grader.expect_caught, group))
    return made


@dataclass(frozen=True, eq=False)
class _Grader:
    keys: Sequence[str]
    most_cases: int
    mutants: Sequence[Mutant]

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
        results = [baseline.result for baseline in self._baselines(attempt)]
        failing = [result for result in results if not result.passed]
        lines = [
            f"The case on line {result.case.line}, {quote(result.case.name)}, does not pass.\n"
            f"{result.no_verdict or _why_it_fails(result)}"
            for result in failing
        ]
        if not all(result.no_verdict for result in failing):
            lines.append("The hooks work, so expect only what the task's rules promise.")
        if failing[1:]:
            lines.insert(0, f"{len(failing)} of your {len(results)} cases do not pass.")
        if failing:
            with worth(1 - len(failing) / len(results)):
                fail(lines[0], "\n".join(lines[1:]))

    def expect_caught(self, mutants: Sequence[Mutant], attempt: Attempt) -> None:
        # A case that fails anyway notices nothing. Nor does one in which the mutant behaves.
        sound = [each for each in self._baselines(attempt) if each.result.passed]
        chances = {m: [each.result.case for each in sound if m in each.differing] for m in mutants}
        survivors = self._survivors(attempt, chances)
        if not survivors:
            return
        reasons = dict.fromkeys(_why_it_survived(mutant, chances[mutant]) for mutant in survivors)
        missed = f"Your cases missed {len(survivors)} of the {len(mutants)} mutants."
        if len(reasons) > _MOST_EXPLAINED:
            missed += " Begin with these."
        with worth(1 - len(survivors) / len(mutants)):
            fail(missed, "\n".join(list(reasons)[:_MOST_EXPLAINED]))

    def _baselines(self, attempt: Attempt) -> list[_Baseline]:
        batches = _batches([_Trial(case) for case in self.cases(attempt)])
        runs = attempt.run_all([self._session(attempt, batch) for batch in batches])
        return [
            _Baseline(result, self._differing(run, number, result.case))
            for batch, run in zip(batches, runs, strict=True)
            for number, result in enumerate(results_in(run, [trial.case for trial in batch]))
        ]

    def _differing(self, run: Run, number: int, case: Case) -> list[Mutant]:
        """A session's start is seen only by a case that is about it."""
        own = [
            each
            for each in run.rehearsals
            if each["call"] == number and each["start"] in (None, case.session)
        ]
        return [self.mutants[mutant] for each in own for mutant in each["differing"]]

    def _survivors(
        self, attempt: Attempt, chances: Mapping[Mutant, Sequence[Case]]
    ) -> list[Mutant]:
        """In rounds, so that no session is spent on a mutant that has been caught."""
        waiting = {mutant: list(cases) for mutant, cases in chances.items()}
        while any(waiting.values()):
            trials = []
            for mutant, cases in waiting.items():
                count = len(cases) if all(map(_may_share, cases)) else 1
                trials += [_Trial(case, mutant) for case in cases[:count]]
                del cases[:count]
            batches = _batches(trials)
            runs = attempt.run_aside([self._session(attempt, batch) for batch in batches])
            for batch, run in zip(batches, runs, strict=True):
                results = results_in(run, [trial.case for trial in batch])
                for trial, result in zip(batch, results, strict=True):
                    if trial.mutant and result.failed:
                        waiting.pop(trial.mutant, None)
        return list(waiting)

    def _session(self, attempt: Attempt, trials: Sequence[_Trial]) -> Scenario:
        hooks = {m.hook: attempt.starter[f"{_HOOKS}/{m.hook}"].text for m in self.mutants}
        if stale := [m.old for m in self.mutants if m.old not in hooks[m.hook]]:
            raise ValueError(f"a mutant replaces {stale[0]!r}, which its hook does not hold")
        hidden = HiddenHooks(
            working=hooks,
            mutants=[(m.hook, hooks[m.hook].replace(m.old, m.new)) for m in self.mutants],
            playing=[self.mutants.index(t.mutant) if t.mutant else None for t in trials],
        )
        relays = {f"{_HOOKS}/{name}": RELAY for name in hooks}
        return replace(
            session_of([trial.case for trial in trials]),
            title="your cases" if trials[1:] else f"the case on line {trials[0].case.line}",
            files={**dict.fromkeys(attempt.files), **overlay(attempt.starter, relays)},
            hidden_hooks=hidden,
        )


def _why_it_fails(result: Result) -> str:
    """A `told` that misses by a word is hard to mend without the words that were said."""
    sentences = list(result.problems)
    if result.run and any(text not in result.told for text in texts(result.case.told)):
        said = dict.fromkeys(words for hook in result.run.hooks for words in hook.words)
        sentences += [f"A hook told it {quote(words)}." for words in said]
    return " ".join(sentences)


def _why_it_survived(mutant: Mutant, chances: Sequence[Case]) -> str:
    """`chances` are the passing cases in which it does something else than the working hook."""
    why = "None of your passing cases tries that, so add one."
    if lines := ", ".join(str(case.line) for case in chances):
        where = "cases on lines" if chances[1:] else "case on line"
        why = (
            f"That happens in the {where} {lines}, but nothing there checks for it. "
            "Add a key such as `expect` or `told`, with what the working hook does."
        )
    return f"One mutant {mutant.fault}. {why}"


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
