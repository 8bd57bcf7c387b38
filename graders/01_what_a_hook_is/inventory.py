"""Find every hook in a project and its home. Claude Code's own listing gives the truth."""

import re
from typing import NamedTuple

from hookschool.grading import (
    EVENTS,
    Attempt,
    Exercise,
    Prompt,
    Scenario,
    answer_lines,
    expect,
    fail,
    layers,
    quote,
)

LISTING = Scenario([Prompt("Hello.")], observe=[])

NOT_HOOKS = {
    "run_tests": "`CLAUDE.md` asks the model to run it, and no settings file names it.",
    "scan_secrets": "Look at which file names it. Is that one of the three that are read?",
    "show_branch": "It is a command in a settings file, but is it under `hooks`?",
}


class Hook(NamedTuple):
    event: str
    file: str


exercise = Exercise(
    title="Take an inventory",
    task="""
    You have inherited the project in `inventory/`, and `inventory/home/` is the pretend home that
    goes with it. Which of its scripts will Claude Code run as hooks?

    Write one line for each in `inventory/answers.txt`: the script, its event, and the settings
    file that registers it.
    """,
    hints=[
        "Start from the settings files, not from the scripts. Hooks come from three files here.",
        "Count handlers, not matcher groups: one group can hold several. "
        "Only what stands under the `hooks` key counts.",
        "In a terminal, run `hookschool live inventory` and type `/hooks`.",
    ],
)


def scripts_in(attempt: Attempt, text: str) -> list[str]:
    stems = [name.split("/")[-1][:-3] for name in attempt.starter if name.endswith(".sh")]
    return [stem for stem in stems if re.search(stem.replace("_", "[_ -]"), text, re.IGNORECASE)]


def events_in(text: str) -> list[str]:
    return [event for event in EVENTS if re.search(rf"\b{event}\b", text, re.IGNORECASE)]


def real_hooks(attempt: Attempt) -> dict[str, Hook]:
    return {
        script: Hook(hook.event, layers.FILE_OF_SOURCE[hook.source])
        for hook in attempt.experiment(LISTING, attempt.starter).loaded or ()
        for script in scripts_in(attempt, hook.shell_line)
    }


def claims(attempt: Attempt) -> list[tuple[str, str]]:
    """Each script that the answer names, with its line. Titles and headings are passed over."""
    found = []
    for line in answer_lines(attempt):
        scripts = scripts_in(attempt, line)
        expect(
            scripts or not (events_in(line) or ".sh" in line),
            f"{quote(line)} names none of the project's scripts.",
            "Check the spelling, and give each hook one line: script, event, file.",
        )
        found += [(script, line) for script in scripts]
    return found


@exercise.passes_when("you name every hook")
def none_is_missing(attempt: Attempt) -> None:
    named = {script for script, _ in claims(attempt)}
    hooks = real_hooks(attempt)
    missing = [hook for script, hook in hooks.items() if script not in named]
    expect(named, "`answers.txt` names no hook yet.", "Lines that start with `#` are not read.")
    if missing:
        fail(
            f"Claude Code loaded {len(hooks)} hooks, and your list lacks {len(missing)}.",
            f"Read `{missing[0].file}` again, handler by handler.",
        )


@exercise.passes_when("you name nothing that is not a hook", control=True)
def none_is_extra(attempt: Attempt) -> None:
    for script, _ in claims(attempt):
        expect(
            script in real_hooks(attempt),
            f"Claude Code does not load `{script}.sh` as a hook.",
            NOT_HOOKS.get(script, ""),
        )


@exercise.passes_when("each has the right event and settings file", needs=[none_is_missing])
def details_are_right(attempt: Attempt) -> None:
    hooks = real_hooks(attempt)
    for script, line in claims(attempt):
        if script not in hooks:
            continue
        expect(
            events_in(line) == [hooks[script].event],
            f"{quote(line)} does not give the one event that `{script}.sh` runs on.",
            "The event is the key directly under `hooks`, above the matcher group.",
        )
        expect(
            layers.one_file_named(line) == hooks[script].file,
            f"`{script}.sh` is not registered in the file that you name.",
            "Give the settings file that holds the handler, wherever the script itself is kept.",
        )
