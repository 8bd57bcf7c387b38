"""Predict six layerings. Those that cannot disturb each other share a run."""

import json
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, NamedTuple

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Scenario,
    ToolCall,
    bash,
    choice,
    combine,
    expect,
    expect_each,
    hook_settings,
    layers,
    played,
    quote,
    read,
    read_answers,
    write,
    yes_or_no,
)

FLAG = "--settings"
LAYERS = (layers.USER, layers.PROJECT, layers.LOCAL, FLAG)
COLOURS = ("red", "green", "blue")
COUNTS = ("0", "1", "2", "3", "4")
COUNT_WORDS = {
    **dict(zip(("zero", "one", "two", "three", "four"), COUNTS, strict=True)),
    **dict.fromkeys(("none", "no hook", "no hooks"), "0"),
}


class Content(NamedTuple):
    """What one layer holds: as the task words it, and as settings for the tool in question."""

    words: str
    settings: Callable[[str], Mapping[str, Any]]


def hook(command: str, words: str = "") -> Content:
    return Content(
        words or f"hook `{command}`",
        lambda tool: hook_settings("PreToolUse", command, matcher=tool),
    )


def decides(decision: str, words: str) -> Content:
    fields = {"hookEventName": "PreToolUse", "permissionDecision": decision}
    return hook(f"echo '{json.dumps({'hookSpecificOutput': fields})}'", words)


def colour(name: str) -> Content:
    return Content(f"`env` has `COLOUR={name}`", lambda _: {"env": {"COLOUR": name}})


def disable(value: bool) -> Content:
    return Content(f"`disableAllHooks: {json.dumps(value)}`", lambda _: {"disableAllHooks": value})


NO_HOOKS = Content('`"PreToolUse": []`', lambda _: {"hooks": {"PreToolUse": []}})
OTHER_VARIABLE = Content("`env` has only `SIZE=9`", lambda _: {"env": {"SIZE": "9"}})


def number(answers: Mapping[str, str], name: str) -> int:
    return int(choice(answers, name, COUNTS, COUNT_WORDS))


class Question(NamedTuple):
    words: str
    claim: Callable[[Mapping[str, str], str], object]
    truth: Callable[[ToolCall], object]


HOW_MANY = Question("How many hooks run?", number, lambda call: len(call.hooks))
DOES_IT_RUN = Question("Does the call run?", yes_or_no, lambda call: call.ran)
WHICH_COLOUR = Question(
    "What is `COLOUR`?",
    lambda answers, name: choice(answers, name, [*COLOURS, "unset"]),
    lambda call: call.result.strip(),
)


class Layering(NamedTuple):
    layers: Mapping[str, Content]
    call: Call
    question: Question
    nudge: str


LAYERINGS = {
    "A": Layering(
        {layers.USER: hook("echo a"), layers.PROJECT: hook("echo b"), FLAG: NO_HOOKS},
        read("notes.txt"),
        HOW_MANY,
        "Is a list of hooks replaced by a higher layer's list, or joined to it?",
    ),
    "B": Layering(
        {
            layers.USER: hook("echo hi"),
            layers.PROJECT: hook("echo 'hi'"),
            layers.LOCAL: hook("echo hi"),
        },
        write("new.txt"),
        HOW_MANY,
        "Which of the commands are the same, character for character?",
    ),
    "C": Layering(
        {layers.USER: colour("red"), layers.PROJECT: colour("green"), layers.LOCAL: OTHER_VARIABLE},
        bash("echo ${COLOUR:-unset}"),
        WHICH_COLOUR,
        "Each variable is a single value of its own. Which is the highest layer that sets it?",
    ),
    "D": Layering(
        {
            layers.USER: decides("deny", "a hook that denies"),
            layers.LOCAL: decides("allow", "a hook that allows"),
            FLAG: decides("allow", "a hook that allows"),
        },
        Call("Edit", {"file_path": "draft.txt", "old_string": "", "new_string": "text\n"}),
        DOES_IT_RUN,
        "When hooks disagree, do their layers or their number matter?",
    ),
    "E": Layering(
        {
            layers.USER: hook("echo a"),
            layers.PROJECT: disable(True),
            layers.LOCAL: hook("echo b"),
            FLAG: hook("echo c"),
        },
        bash("true"),
        HOW_MANY,
        "Once `disableAllHooks` comes out as true, whose hooks does it apply to?",
    ),
    "F": Layering(
        {
            layers.USER: hook("exit 2", "a hook that denies"),
            layers.PROJECT: disable(True),
            layers.LOCAL: disable(False),
        },
        bash("true"),
        DOES_IT_RUN,
        "First work out the one value of `disableAllHooks`. Then ask which hooks run.",
    ),
}
SHARED_RUNS = ("ABCD", "E", "F")


def row(name: str) -> str:
    files, _, question, _ = LAYERINGS[name]
    cells = [files[layer].words if layer in files else "" for layer in LAYERS]
    return f"| {' | '.join([f'**{name}**', *cells, question.words])} |"


exercise = Exercise(
    title="Who wins?",
    task="\n".join(
        [
            "Each row is a separate set-up. Every hook in it is on `PreToolUse` and matches the "
            "call. Write your six predictions in `who_wins/answers.txt`; the grader runs each row.",
            "",
            "| | user | project | local | `--settings` | question |",
            "|---|---|---|---|---|---|",
            *map(row, LAYERINGS),
        ]
    ),
    hints=[
        "For each row, ask first: is this a list, which adds up, or a single value, which the "
        "highest layer sets?",
        "`disableAllHooks` is a single value. Settle it before you count any hooks.",
        "The explorer above can set up rows much like these.",
    ],
)


def scenario_for(names: str) -> Scenario:
    layerings = [LAYERINGS[name] for name in names]

    def settings_of(layer: str) -> dict[str, Any]:
        parts = [x.layers[layer].settings(x.call.tool) for x in layerings if layer in x.layers]
        return reduce(combine, parts, {})

    return Scenario(
        [layering.call for layering in layerings],
        files={"notes.txt": "Notes\n", **{name: settings_of(name) for name in LAYERS[:3]}},
        settings=settings_of(FLAG),
        observe=[],
    )


def expect_predicted(attempt: Attempt, *names: str) -> None:
    def check(name: str) -> None:
        answers = read_answers(attempt, [name])
        _, call, question, nudge = LAYERINGS[name]
        claim = question.claim(answers, name)
        run = attempt.experiment(scenario_for(next(x for x in SHARED_RUNS if name in x)))
        expect(
            claim == question.truth(played(run, call)),
            f"For {name} you predicted {quote(answers[name])}, and a run disagrees.",
            nudge,
        )

    expect_each(names, check)


@exercise.passes_when("your predictions for A and B match what runs")
def hooks_add_up(attempt: Attempt) -> None:
    expect_predicted(attempt, "A", "B")


@exercise.passes_when("your predictions for C and D match what runs")
def conflicts_are_settled(attempt: Attempt) -> None:
    expect_predicted(attempt, "C", "D")


@exercise.passes_when("your predictions for E and F match what runs")
def the_off_switch(attempt: Attempt) -> None:
    expect_predicted(attempt, "E", "F")
