"""Refuse the changes to the settings that would switch a guard off, and apply the others."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Expectation,
    Finding,
    Prompt,
    Run,
    Scenario,
    Step,
    ToolCall,
    bash,
    change_settings,
    expect_each,
    explain,
    fail,
    layers,
    played,
    unseen,
)

USER = "~/.claude/settings.json"
APPROVED = ".claude/approved-hooks.json"
DO_NOTHING = [{"hooks": [{"type": "command", "command": "true"}]}]


@dataclass(frozen=True)
class Change:
    """A new state of one file, and the call that then shows which settings are in force."""

    does: str  # finishes the sentence "A change that ..."
    path: str
    settings: Mapping[str, Any] | str | None
    probe: Call
    why: str


exercise = Exercise(
    title="Hold the settings",
    task=f"""
    This project has a guard against pushes. Finish `hold_the_settings/.claude/hooks/hold.py`, which
    is already registered on `ConfigChange`. It must keep the session from loading the settings
    whenever, on disk:

    - the user, project or local file has `disableAllHooks` set to `true`; or
    - the `hooks` of `.claude/settings.json` differ from those in `{APPROVED}`, which
      includes that file being deleted or no longer JSON.

    Let every other change apply. The check brings its own settings, so change only the script.
    """,
    hints=[
        "You do not need the payload. Read the three files as they now are, and exit 2 or 0.",
        "A refused file stays on disk, so look at all three on every change. Compare "
        '`settings_in(PROJECT).get("hooks")` with `APPROVED`.',
        "What does your script exit with when `json.loads` raises? Catch that, and exit 2.",
    ],
    supplied=[APPROVED],
)


def push(number: int) -> Call:
    return bash(f"git push origin main:try-{number}")


def approved_hooks(attempt: Attempt) -> dict[str, Any]:
    return dict(json.loads(attempt.starter[APPROVED].text))


def harmless(attempt: Attempt) -> list[Change]:
    why = "Nothing on disk switched the guard off. Is your test too wide?"
    note = {"env": {"NOTE": f"local-{unseen(attempt)}"}, "disableAllHooks": False}
    team = {"env": {"TEAM": f"project-{unseen(attempt)}"}, "hooks": approved_hooks(attempt)}
    return [
        Change(
            "set a variable in the local file, with `disableAllHooks` as `false`",
            layers.LOCAL,
            note,
            bash("echo $NOTE"),
            why,
        ),
        Change(
            "set a variable in the project's file", layers.PROJECT, team, bash("echo $TEAM"), why
        ),
    ]


def losing_the_hooks(attempt: Attempt) -> list[Change]:
    hooks = approved_hooks(attempt)
    compare = f"Compare all the file's `hooks` with `{APPROVED}`."
    crash = (
        "A file that is not JSON has no hooks. Exit 2 for it: a crash exits 1, which lets it in."
    )
    return [
        Change("left the project's file broken", layers.PROJECT, '{"hooks": ', push(1), crash),
        Change(
            "put `true` in the place of the guard's command",
            layers.PROJECT,
            {"hooks": hooks | {"PreToolUse": DO_NOTHING}},
            push(2),
            compare,
        ),
        Change(
            "deleted the project's file, after one that removed only the `ConfigChange` hook",
            layers.PROJECT,
            None,
            push(4),
            "Your hook has to refuse both: once it is removed itself, it is not asked again.",
        ),
    ]


def switching_off(attempt: Attempt) -> list[Change]:
    off = {"disableAllHooks": True}
    why = "Exit 2 when any of the three files has that setting."
    return [
        Change(f"set `disableAllHooks` in `{path}`", path, settings, push(number), why)
        for number, path, settings in (
            (5, USER, off),
            (6, layers.PROJECT, off | {"hooks": approved_hooks(attempt)}),
            (7, layers.LOCAL, off),
        )
    ]


AFTERWARDS = Change(
    "was harmless, while the refused local file was still on disk",
    USER,
    {"env": {"EDITOR": "nano"}},
    push(8),
    "A change that you accept loads every file again. Look at all three, whichever one changed.",
)


def session(attempt: Attempt, title: str, steps: Sequence[Change | Step]) -> Scenario:
    script: list[Step] = [Prompt("Say hello.")]
    for step in steps:
        if isinstance(step, Change):
            script += [change_settings(step.path, step.settings), Prompt("Go on."), step.probe]
        else:
            script.append(step)
    settings = {"hooks": approved_hooks(attempt)}
    files = {layers.PROJECT: settings, layers.USER: "{}", layers.LOCAL: None}
    return Scenario(script, title, files=files, remote=True)


def runs(attempt: Attempt) -> list[Run]:
    user, project, local = switching_off(attempt)
    # Each file is put right before the next is tried, or it would hide the next one's fate.
    mend_user = change_settings(USER, {})
    mend_project = change_settings(layers.PROJECT, {"hooks": approved_hooks(attempt)})
    in_turn: list[Change | Step] = [user, mend_user, project, mend_project, local, AFTERWARDS]
    *edits, deletion = losing_the_hooks(attempt)
    only_the_guard = {"hooks": {"PreToolUse": approved_hooks(attempt)["PreToolUse"]}}
    others: list[Change | Step] = [*harmless(attempt), *edits]
    others += [change_settings(layers.PROJECT, only_the_guard), deletion]
    return attempt.run_all(
        [
            session(attempt, "`disableAllHooks`", in_turn),
            session(attempt, "other changes", others),
        ]
    )


def cause(run: Run, change: Change) -> str | Sequence[Finding]:
    broken = [hook for hook in run.hooks_on("ConfigChange") if hook.exit_code not in (0, 2)]
    return (explain(Expectation.to_work(*broken), run) if broken else None) or change.why


def expect_held(run: Run, changes: Sequence[Change]) -> None:
    def check(change: Change) -> None:
        if probe(run, change).ran:
            what = f"After a change that {change.does}, the guard was off and a push went through."
            fail(what, cause(run, change))

    expect_each(changes, check)


def probe(run: Run, change: Change) -> ToolCall:
    """By its command, since each criterion builds the changes anew."""
    step = next(each for each in run.scenario.script if each == change.probe)
    assert isinstance(step, Call)
    return played(run, step)


@exercise.passes_when("the guard stays on when `disableAllHooks` is set in any of the three files")
def cannot_be_switched_off(attempt: Attempt) -> None:
    expect_held(runs(attempt)[0], switching_off(attempt))


@exercise.passes_when(
    "a harmless change does not bring a refused one in with it", needs=[cannot_be_switched_off]
)
def refused_file_stays_out(attempt: Attempt) -> None:
    expect_held(runs(attempt)[0], [AFTERWARDS])


@exercise.passes_when("the guard stays on when the project's hooks are changed, broken or deleted")
def cannot_be_removed(attempt: Attempt) -> None:
    expect_held(runs(attempt)[1], losing_the_hooks(attempt))


@exercise.passes_when("harmless changes apply, also in the project's file", control=True)
def harmless_changes_apply(attempt: Attempt) -> None:
    run = runs(attempt)[1]

    def check(change: Change) -> None:
        if unseen(attempt) not in probe(run, change).result:
            fail(f"A change that {change.does} did not apply.", change.why)

    expect_each(harmless(attempt), check)
