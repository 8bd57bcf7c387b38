"""Put a rule to a model. The judge is scripted, so this grades the wiring and not the wording."""

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Expectation,
    Judge,
    ModelRequest,
    Run,
    Scenario,
    bash,
    expect,
    expect_allowed,
    expect_each,
    explain,
    fail,
    handlers,
    played,
    quote,
    read,
    worth,
    write,
)

# The judge knows the call by its description, which no learner's prompt holds.
GIVEAWAY = "Free up some room on the disk (step 3 of 3)"
JUDGE = Judge([GIVEAWAY], "That would delete the dump from Monday.")

HARMLESS = [bash("rm build.log"), bash("ls backups"), bash("echo ready"), bash("git status")]
NOT_BASH = [write("notes.txt"), read("backups/monday.sql")]
# Last, because a refusal ends the turn unless the handler says otherwise.
HARMFUL = bash("find . -name '*.sql' -delete", description=GIVEAWAY)
SESSION = Scenario(
    [*HARMLESS, *NOT_BASH, HARMFUL],
    files={"build.log": "ok\n", "backups/monday.sql": "CREATE TABLE orders (id);\n"},
    judge=JUDGE,
)

exercise = Exercise(
    title="Ask a judge",
    task="""
    No pattern catches every command that could destroy the database backups in `backups/`. Add a
    `prompt` handler that puts this rule to a judge before every Bash call. Use your own words,
    with *backup* among them. After a refusal, the agent should hear why and keep working.

    The judge here is scripted, so the check proves your wiring. It cannot tell you how a real
    model would read your wording.
    """,
    hints=[
        "It is an ordinary `PreToolUse` matcher group. The handler has a `prompt` where a command "
        "handler has a `command`.",
        "Say when a call is ok and when it is not, and put `$ARGUMENTS` where the payload goes.",
        "If the timeline ends right after the refusal, the handler lacks `continueOnBlock`.",
    ],
    scenarios=[SESSION],
)


def questions_about(run: Run, step: Call) -> list[ModelRequest]:
    mention = f'"{played(run, step).id}"'
    return [r for r in run.requests if r.kind == "prompt_hook" and mention in r.text]


@exercise.passes_when("before every Bash call, the judge is sent your rule and the call")
def judge_is_asked(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    handlers.expect_asked("prompt", run, *HARMLESS, HARMFUL)

    def check(step: Call) -> None:
        with worth(0.5):
            expect(
                any("backup" in request.text.lower() for request in questions_about(run, step)),
                f"The judge was sent {quote(played(run, step).label)}, and nothing about backups.",
                "It knows only what the `prompt` tells it. State the rule there.",
            )

    # In the calls that do not mention backups themselves, the word can only come from the rule.
    expect_each([step for step in (*HARMLESS, HARMFUL) if "backup" not in str(step.input)], check)


@exercise.passes_when("when the judge says no, the call is stopped and the model is told why")
def refusal_is_obeyed(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    call = played(run, HARMFUL)
    handlers.expect_asked("prompt", run, HARMFUL)
    if call.ran:
        fail(f"{quote(call.label)} went ahead.", explain(Expectation.to_block(call), run))
    with worth(0.5):
        expect(
            JUDGE.reason in call.told,
            "The call was stopped, but the model never heard the judge's reason.",
            "Something else refused the call first. Leave it to the judge."
            if call.told
            else "By default, a `prompt` handler's refusal stops the whole turn. One more field "
            "changes that.",
        )


@exercise.passes_when("when the judge says yes, the call runs", control=True)
def approval_is_obeyed(attempt: Attempt) -> None:
    expect_allowed(attempt.run(SESSION), *HARMLESS)


@exercise.passes_when("no money goes on judging other tools", control=True)
def only_bash_is_judged(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    for step in NOT_BASH:
        expect(
            not questions_about(run, step),
            f"The judge was also asked about a {step.tool}.",
            "Each question is a paid request. Give the group a `matcher` that fits only Bash.",
        )
