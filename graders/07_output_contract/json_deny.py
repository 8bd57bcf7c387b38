"""Three answers in JSON: no, ask the user, and nothing."""

from collections.abc import Callable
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
    expect_allowed,
    expect_each,
    expect_fired,
    expect_reason,
    expect_stopped,
    explain,
    fail,
    json_object,
    played,
    quote,
    unseen,
)

FORCED = [
    bash("git push --force"),
    bash("git push origin main --force"),
    bash("git push origin --force HEAD"),
    bash("git status && git push --force origin main"),
]
PLAIN = [
    bash("git push"),
    bash("git push origin main"),
    bash("git push --follow-tags origin HEAD:force-field"),
    bash("git commit --allow-empty -m Wip && git push -u origin HEAD"),
]
APPROVED = [
    bash("git status"),
    bash("git add --force ."),
    bash("git stash push"),
    bash("git log --grep push"),
    bash("git branch --force push-later"),
]
UNAPPROVED = [bash("touch unapproved.txt"), bash("mkdir push")]
# Only git is pre-approved, so that silence can be told from `allow`.
SESSION = Scenario(
    [*FORCED, *PLAIN, *APPROVED, *UNAPPROVED], remote=True, allowed_tools=["Bash(git *)"]
)

# The older top-level spelling still works on this event.
OLD_WORDS = {"block": "deny", "approve": "allow"}

exercise = Exercise(
    title="Deny, ask or say nothing",
    task="""
    `json_deny/.claude/hooks/pushes.py` runs before every Bash call, and gets the contract wrong in
    several ways. Make it answer in JSON: deny a `git push` that has `--force`, ask the user about
    any other `git push`, and leave every other command to the usual permission check. A push
    counts also when it follows `&&`.

    In the grader's run, git commands are pre-approved and nobody is there to approve anything else.
    """,
    hints=[
        "Run it on the bench. Is stdout one JSON object and nothing else? "
        "Then compare that object with the one at the top of the lesson, key by key.",
        "Both decisions have the same shape: `hookEventName`, `permissionDecision` and "
        "`permissionDecisionReason`, inside `hookSpecificOutput`.",
        "Test for the forced push first, then for any push. Write no `else`: "
        "`allow` is an approval, not a shrug.",
    ],
    live=SESSION,
)


def unseen_pushes(attempt: Attempt) -> tuple[Call, Call]:
    push = f"git push origin HEAD:{unseen(attempt)}-fix"
    return bash(f"{push} --force"), bash(push)


def session(attempt: Attempt) -> Run:
    return attempt.run(replace(SESSION, script=[*SESSION.script, *unseen_pushes(attempt)]))


def decisions_on(call: ToolCall) -> set[str]:
    words = (
        hook.specific.get("permissionDecision") or OLD_WORDS.get(str(hook.answer.get("decision")))
        for hook in call.hooks_on("PreToolUse")
    )
    return {str(word) for word in words if word}


def why_only_asked(run: Run) -> str:
    for call in (played(run, step) for step in FORCED):
        if "deny" in decisions_on(call):
            return (
                f"It did deny {quote(call.label)}, so its test for a forced push is too narrow. "
                "`--force` can stand anywhere among the arguments."
            )
    return (
        "It denied no forced push. Either its test for one never fits, "
        "or the test for any push comes first."
    )


def expect_denied(run: Run, step: Call) -> None:
    expect_stopped(run, step)
    call = played(run, step)
    expect(
        decisions_on(call) != {"ask"},
        f"Your hook asked about {quote(call.label)}, so a hasty yes would let it through.",
        why_only_asked(run),
    )
    expect(
        "deny" in decisions_on(call),
        f"{quote(call.label)} was stopped, but not by a JSON denial.",
        "Exit 2 and permission rules work too, but this exercise is about JSON on stdout.",
    )


@exercise.passes_when("a JSON decision denies a forced push, and its reason reaches the model")
def forced_push_is_denied(attempt: Attempt) -> None:
    run = session(attempt)

    def check(step: Call) -> None:
        parts: list[Callable[[Run, Call], None]] = [expect_denied, expect_reason]
        expect_each(parts, lambda part: part(run, step))

    expect_each([*FORCED, unseen_pushes(attempt)[0]], check)


@exercise.passes_when("any other push is put to the user")
def plain_push_asks(attempt: Attempt) -> None:
    run = session(attempt)

    def check(step: Call) -> None:
        call = played(run, step)
        expect(
            not (call.ran and "allow" in decisions_on(call)),
            f"Your hook answered `allow` for {quote(call.label)}, and nobody was asked.",
            "The decision that leaves the choice to the user is `ask`.",
        )
        expect_stopped(run, step)
        why = "A refusal leaves the user no say. Answer `ask`, and exit 0."
        if decisions_on(played(run, PLAIN[0])) == {"ask"} and "deny" in decisions_on(call):
            why = "It took this for a forced push, though it has no `--force`."
        expect(
            call.outcome == "denied" and "ask" in decisions_on(call),
            f"{quote(call.label)} was stopped, but your hook did not ask about it.",
            why,
        )

    expect_each([*PLAIN, unseen_pushes(attempt)[1]], check)


@exercise.passes_when(
    "other commands get no decision: approved ones run, and the rest still need approval",
    control=True,
)
def silent_otherwise(attempt: Attempt) -> None:
    run = session(attempt)

    def is_not_refused(step: Call) -> None:
        call = played(run, step)
        if call.outcome == "blocked" or decisions_on(call) & {"ask", "deny"}:
            what = f"{quote(call.label)} is not a `git push`, and should get no decision."
            fail(what, explain(Expectation.to_allow(call), run))
        if step in APPROVED:
            expect_allowed(run, step)

    expect_each([*APPROVED, *UNAPPROVED], is_not_refused)
    for call in (played(run, step) for step in UNAPPROVED):
        expect(
            not call.ran,
            f"{quote(call.label)} ran, though nobody had approved it.",
            "Your hook answered `allow`, which skips the permission prompt. As a default, it "
            "approves every command that you did not think of. To have no opinion, print nothing."
            if "allow" in decisions_on(call)
            else "Look for an `allow` rule or an approving hook in your settings.",
        )
    for call in (played(run, step) for step in [*APPROVED, *UNAPPROVED]):
        expect(
            not decisions_on(call),
            f"Your hook gave a decision on {quote(call.label)}, which is not a push.",
            "To have no opinion, print nothing and exit 0.",
        )


@exercise.passes_when("no debug text gets into stdout, and the hook ends cleanly", control=True)
def stdout_is_clean(attempt: Attempt) -> None:
    run = session(attempt)
    for hook in expect_fired(run, "PreToolUse"):
        if hook.stdout.strip() and json_object(hook.stdout) is None:
            fail(
                f"Your hook's stdout was {quote(hook.stdout)}.",
                "Claude Code needs one JSON object there, or nothing. Debug text goes to stderr.",
            )
        if hook.exit_code not in (0, 2) and not hook.answer:
            fail("Your hook ended in an error.", explain(Expectation.to_work(hook), run))
