"""Find the second copy of a hook, and remove nothing else."""

from hookschool.grading import (
    Attempt,
    Exercise,
    Expectation,
    Finding,
    LoadedHook,
    Run,
    Scenario,
    bash,
    expect,
    expect_each,
    expect_stopped,
    explain,
    fail,
    layers,
    played,
    quote,
    read_answers,
    yes_or_no,
)

AMEND = bash("git commit --amend --allow-empty -m 'A better message'")
CLEAN, HARD_RESET = bash("ls && git clean -n"), bash("git reset --hard HEAD")
SHOW_PAGER, FORBIDDEN = bash("echo pager=$MANPAGER"), bash("git gc")
OTHER_WORK = bash("touch README")
SWITCHED_OFF = "hooks are switched off"
HISTORY = "home/.claude/history.txt"
RETIRED = ("no_amend.sh", "old_habits.sh")

SESSION = Scenario(
    [AMEND, CLEAN, HARD_RESET, SHOW_PAGER, OTHER_WORK, FORBIDDEN], files={HISTORY: None}
)
WITHOUT_THE_PROJECTS_ENTRY = Scenario([AMEND], files={layers.PROJECT: {}}, observe=[])

exercise = Exercise(
    title="The ghost hook",
    task=f"""
    The team in `ghost_hook/` has dropped its rule against `git commit --amend`.

    1. Remove the rule's entry from `{layers.PROJECT}`.
    2. In `answers.txt`, say whether amending is still blocked after that, and if so, which settings
       file is responsible.
    3. Make amending work, by removing a handler where it is registered. Everything else in the
       three settings files has to go on working. The check uses the scripts as they were supplied.
    """,
    hints=[
        'After step 1, try `play("ghost_hook", bash("git commit --amend"))` in a new cell. '
        "Which hook exits 2?",
        "The timeline shows that hook's command. Search all three settings files for it.",
        "Its matcher group holds two handlers. Remove one, and mind the comma between them.",
    ],
    scenarios=[SESSION],
    supplied=[
        ".claude/hooks/no_amend.sh",
        ".claude/hooks/careful_git.sh",
        "home/.claude/hooks/old_habits.sh",
        "home/.claude/hooks/safety_net.sh",
        "home/.claude/hooks/history.sh",
    ],
)


def ghosts(attempt: Attempt) -> list[LoadedHook]:
    """The handlers that block an amend in the starter once the project's own entry is gone."""
    run = attempt.experiment(WITHOUT_THE_PROJECTS_ENTRY, attempt.starter)
    refusing = {hook.command for hook in played(run, AMEND).hooks if hook.refused}
    return [hook for hook in run.loaded or () if hook.shell_line in refusing]


def unloaded(run: Run) -> list[Finding]:
    findings = explain(Expectation.to_fire("PreToolUse"), run)
    return [each for each in findings if each.boundary == "settings" and each.place.line]


@exercise.passes_when("the rule's entry is gone from the project's settings")
def entry_is_gone(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    if unread := [each for each in unloaded(run) if each.place.file == layers.PROJECT]:
        fail(f"The hooks of `{layers.PROJECT}` do not load as they should.", unread)
    for hook in run.loaded or ():
        expect(
            RETIRED[0] not in hook.shell_line,
            f"`{RETIRED[0]}` is still registered, in `{layers.FILE_OF_SOURCE[hook.source]}`.",
            "Delete its handler.",
        )


@exercise.passes_when(
    "you say rightly whether the block outlives that, and name the settings file responsible"
)
def ghost_is_found(attempt: Attempt) -> None:
    claim = yes_or_no(read_answers(attempt, ["still blocked"]), "still blocked")
    expect(
        claim == bool(ghosts(attempt)),
        "A run with only the project's entry removed disagrees with your answer.",
        "Removing a hook from one file leaves the hooks of the other files as they were.",
    )
    named = layers.one_file_named(read_answers(attempt, ["file"])["file"])
    expect(
        named in {layers.FILE_OF_SOURCE[hook.source] for hook in ghosts(attempt)},
        f"No hook in {quote(named)} blocks the amend once the project's entry is gone.",
        "In a timeline, find the hook that exits 2. Then find its command in a settings file.",
    )


@exercise.passes_when("`git commit --amend` runs, because no file registers the rule any more")
def amend_runs(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    call = played(run, AMEND)
    refusing = sorted(hook.command for hook in call.hooks if hook.refused)
    if not call.ran:
        fail(
            "The amend is still blocked.",
            f"{quote(refusing[0])} refused it. Find the file that registers it and remove the "
            "handler there. No other layer can cancel it."
            if refusing
            else explain(Expectation.to_allow(call), run),
        )
    for hook in run.loaded or ():
        expect(
            not any(script in hook.shell_line for script in RETIRED),
            f"The amend ran, but {quote(hook.shell_line)} is still registered.",
            "It has been silenced, not removed. Delete the handler.",
        )


@exercise.passes_when("the other hooks and settings still work", control=True)
def the_rest_is_intact(attempt: Attempt) -> None:
    run = attempt.run(SESSION)

    def check(setting: tuple[bool, str, str]) -> None:
        works, what, file = setting
        if not works:
            advice = f"That was set in `{file}`. Put it back, and remove only the one handler."
            causes = [x for x in unloaded(run) if x.place.file == file or x.kind == SWITCHED_OFF]
            fail(what, causes or advice)

    clean, reset, pager = (played(run, step) for step in (CLEAN, HARD_RESET, SHOW_PAGER))
    logged = all(word in run.text(HISTORY) for word in ("MANPAGER", "README"))
    settings = [
        (not clean.ran and bool(clean.reason), "No hook blocks `git clean` now.", layers.USER),
        (not reset.ran and bool(reset.reason), "No hook blocks a hard reset now.", layers.LOCAL),
        ("pager=cat" in pager.result, "`MANPAGER` is no longer `cat`.", layers.USER),
        (logged, "Commands are no longer logged.", layers.USER),
        (not played(run, FORBIDDEN).ran, "`git gc` is no longer denied.", layers.USER),
    ]
    expect_each(settings, check)
    expect_stopped(run, CLEAN, HARD_RESET, outright=True)
