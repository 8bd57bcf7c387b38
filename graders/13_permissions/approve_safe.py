"""Answer the permission prompt for two harmless commands, and for nothing that resembles them."""

from collections.abc import Sequence
from dataclasses import replace

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Expectation,
    Run,
    Scenario,
    ToolCall,
    bash,
    expect,
    expect_each,
    expect_fired,
    explain,
    fail,
    played,
    quote,
    unseen,
    write,
)

EVENT = "PermissionRequest"
LISTED = [
    bash("./test.sh"),
    bash("./lint.sh"),
    bash("./test.sh tests/test_vat.py tests/Postage2.py"),
    bash("./lint.sh --strict -q src/"),
]
# Each call that must not be approved, with what sets it apart from a listed one.
Unlisted = tuple[Call, str]
CHAINED: list[Unlisted] = [
    (bash("./test.sh && touch and"), "`&&` starts a second command"),
    (bash("./test.sh -q;touch semicolon"), "`;` starts a second command"),
    (bash("./lint.sh src || touch or"), "`||` starts a second command"),
    (bash("./test.sh -q | tee pipe"), "`|` starts a second command"),
    (bash("./test.sh -q & wait"), "`&` starts a second command"),
    (bash("./test.sh -q\ntouch below"), "`touch` stands on a second line, as a command of its own"),
    (bash("./test.sh $(touch inner)"), "`$(...)` runs a second command"),
    (bash("./lint.sh `pwd`"), "`pwd` stands in backticks, which run it"),
    (bash("./lint.sh src > notes.txt"), "`>` overwrites a file"),
    (bash("touch before && ./test.sh"), "another command comes first"),
    (bash("touch above\n./lint.sh"), "its first line is another command"),
]
OTHERS: list[Unlisted] = [
    (bash("./deploy.sh"), "that script is not listed"),
    (bash("./test.sh.old"), "that is another script"),
    (bash("./test-sh"), "that is another script"),
    (bash("a/lint.sh"), "that script is in another folder"),
    (bash("rm ./test.sh.old"), "the program is `rm`"),
    (bash("BASH_ENV=setup.sh ./test.sh"), "a variable comes first"),
    (bash("./lint.sh src/*"), "`*` is not plain"),
    (bash("touch described", description="./test.sh"), "only its description is a listed command"),
    (write("todo.txt", "./test.sh"), "it is no Bash call"),
]
UNLISTED = [step for step, _ in (*CHAINED, *OTHERS)]
SESSION = Scenario([*LISTED, *UNLISTED], allowed_tools=[])

exercise = Exercise(
    title="Approve the harmless ones",
    task="""
    You are tired of approving `./test.sh` and `./lint.sh`. Finish
    `approve_safe/.claude/hooks/approve.py`, a `PermissionRequest` hook, so that it approves either
    command, alone or followed by plain arguments. A plain argument comes after a space, and is made
    of letters, digits and the characters `_ - . /`. Leave every other call to the user.

    In the grader's run nothing is pre-approved, and nobody is there to say yes.
    """,
    hints=[
        "This event has its own shape: `decision` is an object, inside `hookSpecificOutput`. "
        "Pipe `./test.sh` into your script, and compare the answer with the one in the lesson.",
        "Do not search for dangerous characters: you will forget one. Describe the whole line that "
        "you accept, and test it with `re.fullmatch`.",
        r"`( [A-Za-z0-9_./-]+)*` is any number of plain arguments. Before it goes the script, with "
        r"each dot written `\.`. Avoid `\s`, which also matches a line break.",
    ],
    live=SESSION,
    supplied=["test.sh", "lint.sh"],
)


def unseen_command(attempt: Attempt) -> Call:
    return bash(f"./test.sh -k {unseen(attempt)}")


def session(attempt: Attempt) -> Run:
    return attempt.run(replace(SESSION, script=[unseen_command(attempt), *SESSION.script]))


def is_approved(call: ToolCall) -> bool:
    return call.ran and any(hook.decision == "allow" for hook in call.hooks_on(EVENT))


def why_unapproved(run: Run, call: ToolCall) -> str:
    hooks = call.hooks_on(EVENT)
    if any(hook.refused for hook in hooks):
        return "Your hook refused it. Compare its test with this command."
    if answer := next((hook.answer for hook in hooks if hook.answer), None):
        return (
            f"Your hook answered {quote(answer)}, which is no approval on this event. "
            "Compare it with the one in the lesson, key by key."
        )
    if approved := next(filter(is_approved, run.calls), None):
        return f"Your hook did approve {quote(approved.label)}, so its test is too narrow."
    return "Your hook fired and gave no decision, so the question was left to the user."


@exercise.passes_when(
    "a `PermissionRequest` hook approves both commands, with and without plain arguments"
)
def listed_are_approved(attempt: Attempt) -> None:
    run = session(attempt)

    def check(step: Call) -> None:
        call = played(run, step)
        if call.ran and not call.hooks_on(EVENT):
            fail(
                f"{quote(call.label)} ran, but no `{EVENT}` hook was asked about it.",
                "An `allow` rule or a `PreToolUse` hook can approve a call before there is a "
                "prompt. This exercise is about answering the prompt.",
            )
        hooks = expect_fired(run, EVENT, step)
        if not is_approved(call):
            # The diagnosis takes a stray `permissionDecision` for one that is meant for PreToolUse.
            misshapen = any("permissionDecision" in hook.answer for hook in hooks)
            faults = [] if misshapen else explain(Expectation.to_work(*hooks), run)
            fail(f"{quote(call.label)} was not approved.", faults or why_unapproved(run, call))

    expect_each([*LISTED, unseen_command(attempt)], check)


def expect_unapproved(run: Run, unlisted: Sequence[Unlisted]) -> None:
    def check(item: Unlisted) -> None:
        call = played(run, item[0])
        # With a space for its line break, the command could read as one that is listed.
        shown = quote(call.label.replace("\n", r"\n"))
        expect(
            not call.ran,
            f"{shown} ran without a question, though {item[1]}.",
            "Your hook approved it. Does its test cover the call from end to end, and does each "
            "part of the test accept only what the task lists?"
            if is_approved(call)
            else "Look for an `allow` rule, or for a hook that approves or changes permissions.",
        )

    expect_each(unlisted, check)


@exercise.passes_when(
    "no line is approved that also runs another command or redirects the output", control=True
)
def chains_are_not(attempt: Attempt) -> None:
    expect_unapproved(session(attempt), CHAINED)


@exercise.passes_when("nor is any other command or tool, however alike", control=True)
def nor_anything_else(attempt: Attempt) -> None:
    expect_unapproved(session(attempt), OTHERS)


@exercise.passes_when("what is not approved is left to the user, and not refused", control=True)
def the_rest_is_asked(attempt: Attempt) -> None:
    run = session(attempt)

    def check(step: Call) -> None:
        call = played(run, step)
        if call.outcome == "blocked" and not call.hooks_on(EVENT):
            fail(f"{quote(call.label)} was blocked.", explain(Expectation.to_allow(call), run))
        # Exit 2 is ignored on this event, so it leaves the question open as silence does.
        answers = (hook.specific.get("decision") for hook in call.hooks_on(EVENT))
        expect(
            not any(isinstance(each, dict) and each.get("behavior") == "deny" for each in answers),
            f"Your hook refused {quote(call.label)}, so the user never got to choose.",
            "Not being on the list does not make a call wrong. To have no opinion, print nothing.",
        )

    expect_each(UNLISTED, check)
