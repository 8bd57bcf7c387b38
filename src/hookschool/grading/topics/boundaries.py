"""An exercise in debugging: name the boundary, then make the guard work."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from textwrap import dedent

from hookschool.cases import Case
from hookschool.cases.for_real import play_all
from hookschool.grading.answers import ANSWER_FILE, choice, read_answers
from hookschool.grading.attempt import Attempt
from hookschool.grading.exercise import Check, Exercise
from hookschool.grading.failure import fail, symptom_only
from hookschool.grading.guards import expect_allowed, expect_reason, expect_stopped, played
from hookschool.harness import Call, Run, Scenario

# In order, each with the lesson's phrase for it.
BOUNDARIES = {
    "settings": "settings loaded",
    "match": "event matched",
    "execution": "command ran",
    "output": "output accepted",
}
_SYNONYMS = {
    spelling: name
    for number, (name, phrase) in enumerate(BOUNDARIES.items(), 1)
    for spelling in (phrase, str(number))
}
_CROSSED = {
    "settings": "Claude Code lists the guard among its hooks, so the settings loaded.",
    "match": "Claude Code tries to start the guard for the call, so the event matched.",
    "execution": "The guard's script starts and runs to its end, so the command ran.",
}
_COULD_NOT_START = (126, 127)

FIRST_HINT = (
    "Take the four questions in order and stop at the first no. Use the run that the cell under "
    "the task keeps: its `.loaded` answers the first, and its timeline the other three."
)


def named_boundary(attempt: Attempt) -> str:
    return choice(read_answers(attempt, ["boundary"]), "boundary", list(BOUNDARIES), _SYNONYMS)


def boundary_not_crossed(run: Run, forbidden: Call) -> str:
    hooks = played(run, forbidden).hooks_on("PreToolUse")
    if not any(hook.event == "PreToolUse" for hook in run.loaded or ()):
        return "settings"
    if not hooks:
        return "match"
    return "execution" if hooks[0].exit_code in _COULD_NOT_START else "output"


@dataclass(frozen=True)
class BrokenProject:
    exercise: Exercise
    begun: Check  # every criterion that runs the project waits for this one


def around(mending: Exercise, forbidden: Case, setting: Scenario) -> Exercise:
    """The same exercise, in which the learner first names where the guard fails for this case."""

    def actual(attempt: Attempt) -> str:
        def on_the_starter(scenarios: Sequence[Scenario]) -> list[Run]:
            return [attempt.experiment(each, attempt.starter) for each in scenarios]

        [seen] = (each.seen for each in play_all([forbidden], setting, {}, on_the_starter))
        assert seen.play.call
        return boundary_not_crossed(seen.run, seen.play.call)

    return _with_the_question(mending, actual).exercise


def case(
    *,
    title: str,
    report: str,
    hints: Sequence[str],
    session: Scenario,
    stops: tuple[str, Sequence[Call]],
    allows: Mapping[str, Sequence[Call]],
) -> BrokenProject:
    """`allows` has a criterion for each tool, so calls that a guard never sees earn nothing."""
    mending, (stop_text, forbidden) = Exercise(title, report, hints, live=session), stops

    @mending.passes_when(stop_text)
    def guard_works(attempt: Attempt) -> None:
        expect_stopped(attempt.run(session), *forbidden, outright=True)

    @mending.passes_when("the guard's reason reaches the model", needs=[guard_works])
    def model_hears_why(attempt: Attempt) -> None:
        expect_reason(attempt.run(session), *forbidden)

    def still_run(harmless: Sequence[Call], attempt: Attempt) -> None:
        expect_allowed(attempt.run(session), *harmless)

    def actual(attempt: Attempt) -> str:
        return boundary_not_crossed(attempt.experiment(session, attempt.starter), forbidden[0])

    for text, harmless in allows.items():
        mending.passes_when(text, control=True)(partial(still_run, harmless))
    return _with_the_question(mending, actual)


def _with_the_question(mending: Exercise, actual: Callable[[Attempt], str]) -> BrokenProject:
    task = (
        f"{dedent(mending.task).strip()}\n\nFind the first boundary that the guard fails to cross, "
        "and name it in `answers.txt`. Then mend the project. The check says what it saw, and "
        "leaves the cause to you."
    )
    exercise = replace(mending, task=task, hints=[FIRST_HINT, *mending.hints])

    # A run of the untouched project would put the answer in the lesson's stored timeline.
    @exercise.passes_when("you have named a boundary, or begun to mend the project", control=True)
    def begun(attempt: Attempt) -> None:
        names = {*attempt.files, *attempt.starter} - {ANSWER_FILE}
        if all(attempt.files.get(name) == attempt.starter.get(name) for name in names):
            named_boundary(attempt)

    # One word in four can be guessed, so it earns nothing alone. Without it, a mend earns half.
    @exercise.passes_when(
        "`answers.txt` names the boundary where the guard, as you found it, fails",
        control=True,
        needs=[begun],
    )
    def boundary_is_right(attempt: Attempt) -> None:
        named, right, order = named_boundary(attempt), actual(attempt), list(BOUNDARIES)
        if named != right:
            fail(
                f"In a run of the original project, `{named}` is not where the guard fails.",
                f"{_CROSSED[named]} Go on to the next question."
                if order.index(named) < order.index(right)
                else "It never gets that far. Start at the first question; stop at the first no.",
            )

    # Finding the cause is the exercise, so no criterion gives it.
    quiet = {each.check: symptom_only()(each.check) for each in mending.criteria}
    for each in mending.criteria:
        needs = [begun, *(quiet[needed] for needed in each.needs)]
        exercise.passes_when(each.text, control=each.control, needs=needs)(quiet[each.check])
    return BrokenProject(exercise, begun)
