"""Run an answer on new inputs, as it is and with single lines changed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from difflib import get_close_matches
from itertools import islice

from hookschool.classroom.quiz.changes import Expected, changed_text, changes_to, needs_a_restart
from hookschool.classroom.quiz.code import Code, code_of
from hookschool.classroom.quiz.findings import Action, Change, Effect, Findings, Unusable
from hookschool.classroom.quiz.observing import Effects, Stretch, effects_in, kind_of, whole
from hookschool.classroom.quiz.passes import play_passes, played
from hookschool.classroom.quiz.questions import allows, fills_a_sheet
from hookschool.classroom.quiz.scripts import (
    can_be_retold,
    is_a_program,
    new_session,
    repriced,
    shortened,
    variety_of,
)
from hookschool.classroom.quiz.telling import story_of
from hookschool.grading import Picker
from hookschool.harness import (
    Call,
    File,
    Files,
    HarnessError,
    Restart,
    Run,
    Runner,
    Scenario,
    ToolCall,
    overlay,
)

_FIRST_CHANGES, _LATER_CHANGES = 3, 2  # in one session
_MOST_ROUNDS = 3
_SEPARATE_RUNS = 3
_MOST_SEPARATE_CHANGES = 4
_RUN_NAMES = "WXYZ"  # not to be taken for the letters of answers
_UNSTEADY = "did not do the same twice"
_SPOILT = (Unusable, HarnessError)  # a change may well make the code hang, or end the session


@dataclass
class _Trial:
    """One script, and what came of it on each copy of the code."""

    stretch: Stretch
    effects: Effects
    with_change: dict[str, Effects] = field(default_factory=dict)

    @property
    def altered_by(self) -> list[str]:
        return [key for key, effects in self.with_change.items() if effects != self.effects]


def study(
    exercise: str, runs: Sequence[Run], fixed: Sequence[str], runner: Runner, pick: Picker
) -> Findings:
    """`runs` are those of the criteria that the student saw. Raises Unusable.

    `fixed` are the files that are not the student's to change.
    """
    if any(hook.background for run in runs for hook in run.hooks):
        raise Unusable("has an `async` hook, whose effects come at no fixed step")
    usable = [run for run in runs if can_be_retold(run)]
    programs = list(filter(is_a_program, usable))
    if not programs and variety_of(*usable) < 2:
        raise Unusable("did nothing that a question could be about")

    def attempts() -> Iterator[Findings]:
        if not programs and variety_of(richest := max(usable, key=variety_of)) > 1:
            yield _Study(exercise, richest, fixed, runner, pick).in_one_session()
        if programs or len(usable) > 1:
            separate = programs or usable
            yield _Study(exercise, separate[0], fixed, runner, pick).run_by_run(separate)

    for findings in attempts():
        if fills_a_sheet(findings):
            return findings
    raise Unusable("did too little for a whole sheet")


class _Study:
    def __init__(
        self, exercise: str, run: Run, fixed: Sequence[str], runner: Runner, pick: Picker
    ) -> None:
        self._exercise, self._run, self._runner, self._pick = exercise, run, runner, pick
        self._files: Files = run.given
        self._code = code_of(run)
        self._fixed = {*fixed, *run.scenario.files}
        self._trials: list[_Trial] = []
        self._changes: dict[str, Change] = {}

    def in_one_session(self) -> Findings:
        scenario = new_session(self._run, self._pick)
        untried = self._changes_for(scenario)
        first = sorted(islice(untried, _FIRST_CHANGES), key=lambda c: needs_a_restart(c.file))
        cheap = sum(not needs_a_restart(change.file) for change in first)
        # The second pass without a change shows up chance, and state that outlives a pass.
        try:
            plain, *passes = self._play(scenario, [None, *first[:cheap], None, *first[cheap:]])
        except _SPOILT:
            (plain, *passes), first, cheap = self._play(scenario, [None, None]), [], 0
        again = effects_in(passes.pop(cheap))
        self._trials = [_Trial(plain, _steady(effects_in(plain), again))]
        self._note(first, passes)
        for _ in range(_MOST_ROUNDS - 1):
            if self._has_enough() or not (more := list(islice(untried, _LATER_CHANGES))):
                break
            with suppress(*_SPOILT):
                self._note(more, self._play(scenario, more))
        return self._findings()

    def run_by_run(self, runs: Sequence[Run]) -> Findings:
        """Each try costs a session, so grading's own runs stand for the code as it is."""
        runs = [run for run in runs if _code_in(run, self._code) == _code_in(self._run, self._code)]
        distinct = {repr(effects_in(whole(run))): run for run in runs}
        for run in self._pick.shuffled(list(distinct.values()))[:_SEPARATE_RUNS]:
            short = shortened(run.scenario)
            stretch = whole(run if short is run.scenario else self._again(run, short))
            self._trials.append(_Trial(stretch, effects_in(stretch)))
        for change in islice(self._changes_for(self._run.scenario), _MOST_SEPARATE_CHANGES):
            with suppress(*_SPOILT):
                self._try_on_each_run(change)
            if self._has_enough():
                break
        for trial in self._trials:
            tried = trial.with_change.values()
            # Other words with the same fates may come from the clock, and not from a change.
            is_in_doubt = any(e != trial.effects and _same_fates(e, trial.effects) for e in tried)
            if trial.effects in tried and not is_in_doubt:
                continue  # it has been seen twice
            if effects_in(whole(self._again(trial.stretch.run))) != trial.effects:
                raise Unusable(_UNSTEADY)
        if is_a_program(self._run):
            run = min(self._trials, key=lambda trial: len(trial.stretch.steps)).stretch.run
            new = whole(self._again(run, repriced(run.scenario, self._pick)))
            self._trials.append(_Trial(new, effects_in(new)))
        return self._findings()

    def _try_on_each_run(self, change: Change) -> None:
        """Once one change can be asked about, the search is for a run that another one decides."""
        trials, is_a_search = self._trials, allows(self._findings(), "change")
        self._changes[change.key] = change
        if is_a_search:
            first = next(key for key in self._changes if any(key in t.altered_by for t in trials))
            trials = [trial for trial in trials if first not in trial.altered_by]
            trials.sort(key=lambda trial: -len(trial.stretch.steps))  # more happens in a long one
            trials = [trial for trial in trials if trial.altered_by][:1] or trials
        for trial in trials:
            run = self._again(trial.stretch.run, change=change)
            trial.with_change[change.key] = effects_in(whole(run))
            if is_a_search and change.key in trial.altered_by:
                break

    def _again(
        self, run: Run, scenario: Scenario | None = None, change: Change | None = None
    ) -> Run:
        files = run.given
        if change:
            old = files[change.file]
            new = File(changed_text(change, old).encode(), old.executable)
            files = overlay(files, {change.file: new})
        return played(files, scenario or run.scenario, self._runner)

    def _play(self, scenario: Scenario, changes: Sequence[Change | None]) -> list[Stretch]:
        lasts_a_session = self._run.hooks_on("SessionStart") or scenario.services
        each_anew = bool(lasts_a_session) or any(isinstance(s, Restart) for s in scenario.script)
        return play_passes(self._files, scenario, changes, self._runner, each_anew)

    def _note(self, changes: Sequence[Change], passes: Sequence[Stretch]) -> None:
        for change, stretch in zip(changes, passes, strict=True):
            calls = (moment for moment in stretch.timeline if isinstance(moment, ToolCall))
            if not any(change.file in call.changed for call in calls):  # or it did not last
                self._trials[0].with_change[change.key] = effects_in(stretch)
                self._changes[change.key] = change

    def _changes_for(self, scenario: Scenario) -> Iterator[Change]:
        own = {name: lines for name, lines in self._code.items() if name not in self._fixed}
        graded = whole(self._run)
        known = {
            _text_of(step): effect
            for index, effect in effects_in(graded).items()
            if isinstance(step := graded.steps[index], Call)
        }
        calls = []
        for text in (_text_of(step) for step in scenario.script if isinstance(step, Call)):
            nearest = get_close_matches(text, known, n=1, cutoff=0)
            calls.append(Expected(text, known[nearest[0]] if nearest else Effect("allow")))
        return changes_to(own, self._files, calls, self._pick)

    def _has_enough(self) -> bool:
        return allows(self._findings(), "line", "change")

    def _findings(self) -> Findings:
        stories, actions = [], []
        for letter, trial in zip(_RUN_NAMES, self._trials, strict=False):
            title = f"run {letter}" if is_a_program(self._run) or len(self._trials) > 1 else ""
            stories.append(story_of(trial.stretch, title))
            actions += _actions(trial, title)
        day = f"{datetime.now(UTC):%Y-%m-%d}"  # as a run's clock has it
        return Findings(self._exercise, self._code, stories, actions, dict(self._changes), day)


def _text_of(call: Call) -> str:
    return f"{call.tool} {call.input.get('command') or call.input.get('file_path')}"


def _code_in(run: Run, code: Code) -> list[File | None]:
    return [run.given.get(name) for name in code]


def _same_fates(first: Effects, second: Effects) -> bool:
    return first.keys() == second.keys() and all(e.looks_like(second[n]) for n, e in first.items())


def _steady(first: Effects, second: Effects) -> Effects:
    """Without the steps whose words differ. If a fate does, none can be relied on."""
    if not _same_fates(first, second):
        raise Unusable(_UNSTEADY)
    return {index: effect for index, effect in first.items() if effect == second[index]}


def _actions(trial: _Trial, title: str) -> list[Action]:
    """Of the kinds that the code acts on. Nobody is asked about a prompt under a Bash guard."""
    steps, found = trial.stretch.steps, []
    for index, effect in trial.effects.items():
        kind = kind_of(steps[index])
        name = f"step {index + 1}" + (f" of {title}" if title else "")
        changed = {
            key: effects[index] for key, effects in trial.with_change.items() if index in effects
        }
        if kind == "program" and title and index == 0:
            found.append(Action(kind, title, effect, changed))
        elif kind and kind != "program":
            found.append(Action(kind, name, effect, changed))
    acted_on = {a.kind for a in found if a.effect.is_an_act}
    return [action for action in found if action.kind in acted_on]
