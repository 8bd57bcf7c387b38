"""Put each hook in the layer that reaches the right people and projects."""

from dataclasses import replace

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Run,
    Scenario,
    bash,
    diagnosis,
    expect_allowed,
    expect_stopped,
    fail,
    layers,
    played,
    quote,
    write,
)

TAG, COMMAND, PAGE = bash("git tag v1.0"), bash("echo working"), write("page.md")
HISTORY, PREVIEW = "home/.claude/history.txt", "home/preview.txt"

YOU = Scenario([TAG, COMMAND, PAGE], "You, in this project", files={HISTORY: None, PREVIEW: None})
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


def in_another_project(attempt: Attempt) -> Run:
    left_behind = dict.fromkeys(name for name in attempt.files if not name.startswith("home/"))
    files = {**YOU.files, **left_behind}
    return attempt.run(replace(YOU, title="You, in another project", files=files))


def expect_working(run: Run, step: Call, event: str, works: object, what: str, why: str) -> None:
    """A fault in a file or a script explains more than advice about layers would."""
    if works:
        return
    hooks = played(run, step).hooks_on(event)
    for loaded in (hook for hook in run.loaded or () if script_for(step) in hook.label):
        why = (
            f"`{script_for(step)}` is loaded, on `{loaded.event}` for {quote(loaded.matcher)}. "
            f"It belongs on `{event}` for `{step.tool}`: move the whole matcher group."
        )
    unread = [
        finding
        for finding in diagnosis.why_silent(run, event, step.tool)
        if finding.boundary == "settings" and finding.place.line
    ]
    fail(f"{run.scenario.title}: {what}", unread or diagnosis.faults_in(run, *hooks) or why)


def expect_absent(run: Run, step: Call, event: str, why: str) -> None:
    # Another of the three scripts has its own criterion. Anything else may be this one in disguise.
    others = [script_for(other) for other in (TAG, COMMAND, PAGE) if other is not step]
    if hooks := [
        hook
        for hook in played(run, step).hooks_on(event)
        if script_for(step) in hook.command or not any(name in hook.command for name in others)
    ]:
        command = min(hook.command for hook in hooks)
        fail(f"{run.scenario.title}: {quote(command)} was started.", why)


@exercise.passes_when("the team's rule holds for you and a teammate, and in no other project")
def rule_is_shared(attempt: Attempt) -> None:
    for run in attempt.run_all([YOU, TEAMMATE]):
        why = "Everyone needs this hook, and only one of the three files comes with a clone."
        expect_working(run, TAG, "PreToolUse", not played(run, TAG).ran, "`git tag` ran.", why)
        expect_stopped(run, TAG)
    why = "Your user settings apply to every project. Take the team's rule out of them."
    expect_absent(in_another_project(attempt), TAG, "PreToolUse", why)


@exercise.passes_when("your log follows you to another project, and is not forced on a teammate")
def logger_follows_you(attempt: Attempt) -> None:
    for run in (attempt.run(YOU), in_another_project(attempt)):
        logged = "echo working" in run.text(HISTORY)
        why = "The logger has to be in the one file that is read whichever project you are in."
        expect_working(run, COMMAND, "PostToolUse", logged, "nothing was logged.", why)
    why = "The project's `settings.json` is shared, and this script is only in your home."
    expect_absent(attempt.run(TEAMMATE), COMMAND, "PostToolUse", why)


@exercise.passes_when("the preview hook runs for you in this project, and nowhere else")
def preview_stays_here(attempt: Attempt) -> None:
    run = attempt.run(YOU)
    why = "One file is for you alone, in this project alone."
    expect_working(run, PAGE, "PostToolUse", PREVIEW in run.files, "no preview was made.", why)
    expect_absent(attempt.run(TEAMMATE), PAGE, "PostToolUse", why)
    expect_absent(in_another_project(attempt), PAGE, "PostToolUse", why)


@exercise.passes_when("other calls still run", control=True)
def other_work_goes_on(attempt: Attempt) -> None:
    for run in attempt.run_all([YOU, TEAMMATE]):
        expect_allowed(run, COMMAND, PAGE)
