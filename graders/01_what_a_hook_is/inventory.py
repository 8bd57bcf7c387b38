"""Find every hook in a project and its home. Claude Code's own listing gives the truth."""

import re
from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from hookschool.grading import (
    EVENTS,
    Attempt,
    Exercise,
    Prompt,
    Scenario,
    answer_lines,
    expect,
    expect_each,
    layers,
    quote,
    without_remarks,
)

LISTING = Scenario([Prompt("Hello.")], observe=[])

NOT_HOOKS = {
    "run_tests": "`CLAUDE.md` asks the model to run it, and no settings file names it.",
    "scan_secrets": "Look at which file names it. Is that one of the three that are read?",
    "show_branch": "It is a command in a settings file, but is it under `hooks`?",
}


# As in `run_tests.sh is not a hook`, or a heading such as `Not hooks:`.
NOT = r"(?i)(\bnot|n['\N{RIGHT SINGLE QUOTATION MARK}]t|\bnon|\bnever|\bno)[ -]"
NO_HOOK = re.compile(rf"{NOT}(a )?(real )?hooks?\b")
NOT_IN_USE = re.compile(rf"{NOT}(registered|loaded|read|runs?)\b")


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


def said_in(line: str, find: Callable[[str], Collection[str]]) -> Collection[str]:
    """What a line names, leaving out what only a remark mentions."""
    return find(without_remarks(line, find))


def entries(attempt: Attempt) -> list[str]:
    """The answer's lines, each with the event or file that has run on to the lines below it."""
    joined: list[str] = []
    for line in answer_lines(attempt):
        above = joined[-1] if joined and scripts_in(attempt, joined[-1]) else ""
        completes = any(find(line) and not find(above) for find in (events_in, layers.files_named))
        if above and completes and not scripts_in(attempt, line):
            joined[-1] += f", {line}"
        else:
            joined.append(line)
    return joined


def claims(attempt: Attempt) -> list[tuple[str, str]]:
    """Each script that the answer calls a hook, with its line. Headings are passed over."""
    found, under_no_hooks = [], False
    for line in entries(attempt):
        scripts, events = said_in(line, partial(scripts_in, attempt)), events_in(line)
        ruled_out = bool(NO_HOOK.search(line) or (not events and NOT_IN_USE.search(line)))
        if not scripts:
            under_no_hooks = ruled_out
            expect(
                ".sh" not in line and not (events and layers.files_named(line)),
                f"{quote(line)} names none of the project's scripts.",
                "Check the spelling, and give each hook one line: script, event, file.",
            )
        about_another = events and len(scripts_in(attempt, line)) > len(scripts)
        if about_another or not (ruled_out or (under_no_hooks and not events)):
            found += [(script, line) for script in scripts]
    return found


@exercise.passes_when("you name every hook")
def none_is_missing(attempt: Attempt) -> None:
    named = {script for script, _ in claims(attempt)}
    hooks = real_hooks(attempt)
    expect(named, "`answers.txt` names no hook yet.", "Lines that start with `#` are not read.")
    lacking = len(hooks.keys() - named)
    expect_each(
        hooks,
        lambda script: expect(
            script in named,
            f"Claude Code loaded {len(hooks)} hooks, and your list lacks {lacking}.",
            f"Read `{hooks[script].file}` again, handler by handler.",
        ),
    )


@exercise.passes_when("you name nothing that is not a hook", control=True)
def none_is_extra(attempt: Attempt) -> None:
    named = {script for script, _ in claims(attempt)}
    every_script = scripts_in(attempt, " ".join(attempt.starter))
    expect_each(
        (script for script in every_script if script not in real_hooks(attempt)),
        lambda script: expect(
            script not in named,
            f"Claude Code does not load `{script}.sh` as a hook.",
            NOT_HOOKS.get(script, ""),
        ),
    )


@exercise.passes_when("each has the right event and settings file")
def details_are_right(attempt: Attempt) -> None:
    hooks, claimed = real_hooks(attempt), claims(attempt)

    def check(script: str) -> None:
        lines = [line for named, line in claimed if named == script]
        expect(lines, "A hook that is not on your list has no event or file yet.")
        for line in lines:
            expect(
                list(said_in(line, events_in)) == [hooks[script].event],
                f"{quote(line)} does not give the one event that `{script}.sh` runs on.",
                "The event is the key directly under `hooks`, above the matcher group.",
            )
            expect(
                layers.one_file_named(line) == hooks[script].file,
                f"`{script}.sh` is not registered in the file that you name.",
                "Give the settings file that holds the handler, wherever the script is kept.",
            )

    expect_each(sorted(hooks, key=lambda script: script not in dict(claimed)), check)
