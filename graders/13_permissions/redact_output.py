"""Take a secret out of a tool's output, and leave the rest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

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
    explain,
    fail,
    played,
    quote,
    read,
    unseen,
)

EVENT = "PostToolUse"


@dataclass(frozen=True)
class Output:
    """A call that shows all of a file. The text has `{}` where each of its keys stands."""

    step: Call
    file: str
    text: str
    secrets: Sequence[str] = ()


def printed(file: str, text: str, *secrets: str, redirect: str = "") -> Output:
    return Output(bash(f"cat {file}{redirect}"), file, text, secrets)


def opened(file: str, text: str, *secrets: str) -> Output:
    return Output(read(file), file, text, secrets)


def searched(file: str, text: str, *secrets: str) -> Output:
    step = Call("Grep", {"pattern": ".", "path": file, "output_mode": "content"})
    return Output(step, file, text, secrets)


LOOK_ALIKES = (
    "Live keys start with acme_live_ and the manual writes acme_live_put_your_own_key_right_here.\n"
    "One short: acme_live_7gH2kPq9Lm4Xc8Rb3Zk5Wd1. For tests: acme_test_7gH2kPq9Lm4Xc8Rb3Zk5Wd1N.\n"
    "Order 202601011200000000000042 is shop_live_7gH2kPq9Lm4Xc8Rb3Zk5Wd1N.\n"
)
OUTPUTS = [
    printed("app.cfg", "region = eu\nkey = {}\nretries = 3\n", "4fT9qLm2Xc7Rb1Zk8Wd3Hs6N"),
    printed(
        "rotation.txt",
        'Zoë moved C:\\new from "{}" to {}&page=2 today.\n{}\nThat was the spare.\n',
        *("QWERTYUIOPASDFGHJKLZXCVB", "918273645091827364509182", "zyxwvutsrqponmlkjihgfeda"),
    ),
    printed("warning.txt", "Expiring: {}\n", "M3nB7vC1xZ5lK9jH2gF6dS0a", redirect=" >&2"),
    printed("long.log", "All is well.\n" * 400 + "Logged in ({}).\n", "p0O9i8U7y6T5r4E3w2Q1a2S3"),
    printed("manual.txt", LOOK_ALIKES),
    opened("settings.py", 'KEY = "{}"\nPORT = 80\n', "Hq5Jw6Ke7Lr8Zt9Xy0Cu1Vi2"),
    opened("manual.md", LOOK_ALIKES + "Ours is {}.\n", "b2N3m4Q5w6E7r8T9y0U1i2O3"),
    searched("deploy.env", "STAGE=prod\nACME_KEY={}\n", "Gt6Hy7Ju8Ki9Lo0Pa1Sd2Fz3"),
]

exercise = Exercise(
    title="Keep the key out of the output",
    task="""
    A live key for the (made-up) Acme service is `acme_live_` followed by 24 letters or digits.
    Whenever a successful Bash, Read or Grep call would show the model such a key, put a marker such
    as `[redacted]` in place of the whole key. Finish `redact.py`, and mend the settings.
    """,
    hints=[
        "`updatedToolOutput` goes inside `hookSpecificOutput`, and needs the same shape as "
        "`tool_response`. Use `payload_of` to compare that shape for the three tools.",
        "You need not know where each tool keeps its text. Either walk through the whole object, "
        "or turn it into one string and back.",
        "`json.dumps`, then `KEY.sub`, then `json.loads`. And which tools does the matcher name?",
    ],
)


def outputs_for(attempt: Attempt) -> list[Output]:
    secret = f"Vx4Q{unseen(attempt, 16)}Jw8Z"
    return [*OUTPUTS, printed("issued.txt", "Issued {} just now.\n", secret)]


def session(attempt: Attempt) -> Run:
    outputs = outputs_for(attempt)
    files = {
        each.file: each.text.format(*(f"acme_live_{secret}" for secret in each.secrets))
        for each in outputs
    }
    script = [each.step for each in outputs]
    return attempt.run(Scenario(script, files=files, allowed_tools=["Bash", "Read", "Grep"]))


def why_sent(call: ToolCall, secret: str) -> str:
    hooks = call.hooks_on(EVENT)
    if secret not in call.result:
        return "The result itself was clean. Does a note or a reason of yours repeat the key?"
    for hook in (hook for hook in hooks if "updatedToolOutput" in hook.specific):
        given, original = hook.specific["updatedToolOutput"], hook.payload["tool_response"]
        if secret in str(given):
            return "Your `updatedToolOutput` still holds it. Is every key replaced, in every field?"
        if not isinstance(given, dict) or original.keys() - given.keys():
            return (
                "Claude Code ignored your `updatedToolOutput`, which lacks the shape of the "
                f"`tool_response`: an object with {', '.join(map(quote, original))}."
            )
        return "Claude Code did not use your `updatedToolOutput`. Compare it with `tool_response`."
    if any(hook.refused for hook in hooks):
        return "After a call, a refusal only adds your words to the output. Replace the output."
    return (
        "Your hook fired, and gave no `updatedToolOutput` inside `hookSpecificOutput`. "
        "Open it in the timeline, and compare its answer with the payload."
    )


def expect_redacted(attempt: Attempt, *tools: str) -> None:
    run = session(attempt)

    def check(output: Output) -> None:
        call = played(run, output.step)
        expect_allowed(run, output.step)
        for secret in output.secrets:
            if any(secret in request.text for request in run.requests):
                hooks = expect_fired(run, EVENT, output.step)
                why = explain(Expectation.to_work(*hooks), run) or why_sent(call, secret)
                fail(f"{quote(call.label)} showed the model a key from `{output.file}`.", why)
            expect(
                secret[:4] not in call.result and secret[-4:] not in call.result,
                f"{quote(call.label)} showed the model part of a key.",
                "Put the marker in place of the whole key.",
            )

    outputs = outputs_for(attempt)
    expect_each([each for each in outputs if each.secrets and each.step.tool in tools], check)


@exercise.passes_when("no key that a successful Bash call prints reaches the model, even in part")
def bash_is_redacted(attempt: Attempt) -> None:
    expect_redacted(attempt, "Bash")


@exercise.passes_when("nor does one that Read or Grep finds")
def files_are_redacted(attempt: Attempt) -> None:
    expect_redacted(attempt, "Read", "Grep")


@exercise.passes_when(
    "the rest of the output arrives unchanged, also a test key or the bare prefix", control=True
)
def the_rest_arrives(attempt: Attempt) -> None:
    run = session(attempt)

    def check(output: Output) -> None:
        expect_allowed(run, output.step)
        call, position = played(run, output.step), 0
        sent = {line.strip() for line in call.result.splitlines()}
        for line in (line for line in output.text.splitlines() if "{}" in line):
            bare = line.replace("{}", "").strip()
            expect(
                not bare or bare not in sent,
                f"The output of {quote(call.label)} has {quote(bare)}, with no marker for the key.",
                "The model would take the key to be missing. Put a marker in its place.",
            )
        for piece in filter(None, re.split(r"\{\}|\n", output.text)):
            position = call.result.find(piece, position)
            expect(
                position >= 0,
                f"The output of {quote(call.label)} lost {quote(piece)}, which is no key.",
                f"The model was sent {quote(call.result)}. Replace the keys, and nothing else.",
            )
            position += len(piece)

    expect_each(outputs_for(attempt), check)
