"""What the four broken projects share: name the boundary, then make the guard work."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import dedent

from hookschool.grading.answers import choice, read_answers
from hookschool.grading.attempt import Attempt
from hookschool.grading.exercise import Check, Exercise
from hookschool.grading.failure import expect
from hookschool.grading.guards import expect_allowed, expect_reason, expect_stopped, played
from hookschool.harness import Call, Run, Scenario

# In order, each with the lesson's phrase for it.
BOUNDARIES = {
    "settings": "settings loaded",
    "match": "event matched",
    "execution": "command ran",
    "output": "output accepted",
}
_SPELLINGS = {
    spelling: name
    for number, (name, phrase) in enumerate(BOUNDARIES.items(), 1)
    for spelling in (name, phrase, str(number), f"{number}. {phrase}")
}
_CROSSED = {
    "settings": "Claude Code lists the guard among its hooks, so the settings loaded.",
    "match": "Claude Code tries to start the guard for the call, so the event matched.",
    "execution": "The guard's script starts and runs to its end, so the command ran.",
}
_COULD_NOT_START = (126, 127)

# Hints are stored in the notebook, so none may give the boundary away.
FIRST_HINT = (
    "Take the four questions in order and stop at the first no. `run.loaded` answers the first, "
    "and the timeline (`run` alone in a cell) the other three."
)


def named_boundary(attempt: Attempt) -> str:
    answers = read_answers(attempt, ["boundary"])
    words = " ".join(answers["boundary"].casefold().rstrip(".").split())
    return _SPELLINGS.get(words) or choice(answers, "boundary", list(BOUNDARIES))


def boundary_not_crossed(run: Run, forbidden: Call) -> str:
    hooks = played(run, forbidden).hooks_on("PreToolUse")
    if not any(hook.event == "PreToolUse" for hook in run.loaded or ()):
        return "settings"
    if not hooks:
        return "match"
    return "execution" if hooks[0].exit_code in _COULD_NOT_START else "output"


@dataclass(frozen=True)
class Case:
    exercise: Exercise
    committed: Check  # for a criterion that has to wait until a boundary is named


def case(
    *,
    title: str,
    report: str,
    hints: Sequence[str],
    session: Scenario,
    stops: tuple[str, Sequence[Call]],
    allows: tuple[str, Sequence[Call]],
) -> Case:
    """Nothing runs until a boundary is named, because a diagnosis or timeline would name it."""
    task = (
        f"{dedent(report).strip()}\n\nFind the first boundary that the guard fails to cross, "
        "and name it in `answers.txt`. Then mend the project."
    )
    exercise = Exercise(title=title, task=task, hints=[FIRST_HINT, *hints], live=session)
    (stop_text, forbidden), (allow_text, harmless) = stops, allows

    @exercise.passes_when("`answers.txt` names one of the four boundaries", control=True)
    def committed(attempt: Attempt) -> None:
        named_boundary(attempt)

    @exercise.passes_when(
        "it is the one where the guard, as you found it, fails", needs=[committed]
    )
    def boundary_is_right(attempt: Attempt) -> None:
        named, order = named_boundary(attempt), list(BOUNDARIES)
        actual = boundary_not_crossed(attempt.experiment(session, attempt.starter), forbidden[0])
        expect(
            named == actual,
            f"In a run of the original project, `{named}` is not where the guard fails.",
            f"{_CROSSED[named]} Go on to the next question."
            if order.index(named) < order.index(actual)
            else "It never gets that far. Go back to the first question, and stop at the first no.",
        )

    @exercise.passes_when(stop_text, needs=[committed])
    def guard_works(attempt: Attempt) -> None:
        expect_stopped(attempt.run(session), *forbidden)

    @exercise.passes_when("the guard's reason reaches the model", needs=[guard_works])
    def model_hears_why(attempt: Attempt) -> None:
        expect_reason(attempt.run(session), *forbidden)

    @exercise.passes_when(allow_text, control=True, needs=[committed])
    def other_work_goes_on(attempt: Attempt) -> None:
        expect_allowed(attempt.run(session), *harmless)

    return Case(exercise, committed)
