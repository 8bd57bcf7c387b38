"""Put each hook in the layer that reaches the right people and projects."""

from dataclasses import replace

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Expectation,
    LoadedHook,
    Run,
    Scenario,
    bash,
    expect,
    expect_allowed,
    expect_reason,
    expect_stopped,
    explain,
    fail,
    layers,
    played,
    quote,
    write,
)

TAG, COMMAND, PAGE = bash("git tag v1.0"), bash("echo working"), write("page.md")
ANNOTATED_TAG, OTHER_COMMAND = bash("git tag -a next -m Next"), bash("git status")
HISTORY, PREVIEW = "home/.claude/history.txt", "home/preview.txt"

YOU = Scenario(
    [TAG, ANNOTATED_TAG, COMMAND, OTHER_COMMAND, PAGE],
    "You, in this project",
    files={HISTORY: None, PREVIEW: None},
)
TEAMMATE = replace(
    YOU, title="A teammate's clone", files={layers.LOCAL: None}, home_folder="teammate-home/"
)

exercise = Exercise(
    title="The right layer",
    task="""
    All three hooks in `right_layer/` work for you, here, and each is registered in the wrong file.
    Move the entries, and leave the scripts where they are.

    | script | should run for |
    |---|---|
    | `no_tags.sh`, the team's rule against `git tag` | everyone who clones this project |
    | `history.sh`, your own command log | you, in every project |
    | `refresh_preview.sh`, which pokes a viewer on your machine | you, in this project |

    The check plays three sessions: yours, a teammate's (another home, and no local file), and
    yours in another project.
    """,
    hints=[
        "Ask two things of each file: does it travel with the repository, and does it apply to "
        "other projects?",
        "Each file ends up with exactly one hook. Move whole matcher groups, with their event, and "
        "delete them where they were.",
    ],
    scenarios=[YOU, TEAMMATE],
    supplied=[
        ".claude/hooks/no_tags.sh",
        "home/.claude/hooks/history.sh",
        "home/.claude/hooks/refresh_preview.sh",
    ],
)


def script_for(step: Call) -> str:
    return (
        "no_tags.sh" if step is TAG else "history.sh" if step is COMMAND else "refresh_preview.sh"
    )


def entries_for(run: Run, step: Call) -> list[LoadedHook]:
    return [hook for hook in run.loaded or () if script_for(step) in hook.label]


def misplaced(hook: LoadedHook, step: Call, event: str) -> str:
    if (hook.event, hook.matcher) == (event, step.tool):
        return ""
    return (
        f"In `{layers.FILE_OF_SOURCE[hook.source]}`, `{script_for(step)}` is on `{hook.event}` "
        f"for {quote(hook.matcher or '*')}. It belongs on `{event}` for `{step.tool}`: move the "
        "whole matcher group."
    )


def in_another_project(attempt: Attempt) -> Run:
    left_behind = dict.fromkeys(name for name in attempt.files if not name.startswith("home/"))
    files = {**YOU.files, **left_behind}
    return attempt.run(replace(YOU, title="You, in another project", files=files))


def expect_working(run: Run, step: Call, event: str, works: object, what: str, why: str) -> None:
    """A fault in a file or a script explains more than advice about layers would."""
    if works:
        return
    hooks = played(run, step).hooks_on(event)
    for loaded in entries_for(run, step):
        why = misplaced(loaded, step, event) or (
            f"`{script_for(step)}` is loaded, from `{layers.FILE_OF_SOURCE[loaded.source]}`. "
            "Compare its handler with the one that you were given."
        )
    unread = [
        finding
        for finding in explain(Expectation.to_fire(event, step.tool), run)
        if finding.boundary == "settings" and finding.place.line
    ]
    fail(
        f"{run.scenario.title}: {what}", unread or explain(Expectation.to_work(*hooks), run) or why
    )


def started(run: Run, step: Call, event: str) -> list[str]:
    """The commands that fired for a step and may be its script, perhaps behind a wrapper."""
    others = [script_for(other) for other in (TAG, COMMAND, PAGE) if other is not step]
    return [
        hook.command
        for hook in played(run, step).hooks_on(event)
        if script_for(step) in hook.command or not any(name in hook.command for name in others)
    ]


def expect_absent(run: Run, step: Call, event: str, why: str) -> None:
    if commands := started(run, step, event):
        fail(f"{run.scenario.title}: {quote(min(commands))} was started.", why)


@exercise.passes_when("the team's rule holds for you and a teammate, and in no other project")
def rule_is_shared(attempt: Attempt) -> None:
    for run in attempt.run_all([YOU, TEAMMATE]):
        why = "Everyone needs this hook, and only one of the three files comes with a clone."
        stopped = not any(played(run, step).ran for step in (TAG, ANNOTATED_TAG))
        expect_working(run, TAG, "PreToolUse", stopped, "`git tag` ran.", why)
        expect_stopped(run, TAG, outright=True)
        expect_reason(run, TAG)
    why = "Your user settings apply to every project. Take the team's rule out of them."
    expect_absent(in_another_project(attempt), TAG, "PreToolUse", why)


@exercise.passes_when("your log follows you to another project, and is not forced on a teammate")
def logger_follows_you(attempt: Attempt) -> None:
    for run in (attempt.run(YOU), in_another_project(attempt)):
        logged = all(x.input["command"] in run.text(HISTORY) for x in (COMMAND, OTHER_COMMAND))
        why = "The logger has to be in the one file that is read whichever project you are in."
        expect_working(run, COMMAND, "PostToolUse", logged, "a command was not logged.", why)
    why = "The project's `settings.json` is shared, and this script is only in your home."
    expect_absent(attempt.run(TEAMMATE), COMMAND, "PostToolUse", why)


@exercise.passes_when("the preview hook runs for you in this project, and nowhere else")
def preview_stays_here(attempt: Attempt) -> None:
    run = attempt.run(YOU)
    why = "One file is for you alone, in this project alone."
    made = PREVIEW in run.files and started(run, PAGE, "PostToolUse")
    expect_working(run, PAGE, "PostToolUse", made, "no preview followed a Write.", why)
    expect_absent(attempt.run(TEAMMATE), PAGE, "PostToolUse", why)
    expect_absent(in_another_project(attempt), PAGE, "PostToolUse", why)


@exercise.passes_when("each hook is in one file, and keeps its event and its tool", control=True)
def entries_are_moved_whole(attempt: Attempt) -> None:
    run = attempt.run(YOU)
    for step, event in ((TAG, "PreToolUse"), (COMMAND, "PostToolUse"), (PAGE, "PostToolUse")):
        script, entries = script_for(step), entries_for(run, step)
        for hook in (hook for hook in run.hooks if script in hook.command):
            expect(
                (hook.event, hook.subject) == (event, step.tool),
                f"`{script}` ran on `{hook.event}` for {quote(hook.subject)}.",
                max((misplaced(entry, step, event) for entry in entries), default=""),
            )
        files = sorted({f"`{layers.FILE_OF_SOURCE[entry.source]}`" for entry in entries})
        expect(
            len(files) <= 1,
            f"`{script}` is registered in {' and '.join(files)}.",
            "To move an entry is also to delete it where it was.",
        )


@exercise.passes_when("other calls still run", control=True)
def other_work_goes_on(attempt: Attempt) -> None:
    for run in attempt.run_all([YOU, TEAMMATE]):
        expect_allowed(run, COMMAND, OTHER_COMMAND, PAGE)
