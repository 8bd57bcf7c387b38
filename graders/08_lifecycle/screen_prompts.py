"""Keep a pasted secret from ever being sent to the model."""

from hookschool.grading import (
    Attempt,
    Exercise,
    Expectation,
    HookRun,
    Prompt,
    Run,
    Scenario,
    expect,
    expect_deliberate,
    expect_each,
    expect_fired,
    explain,
    fail,
    quote,
    unseen,
)

# Each secret, after the prefix, with a prompt that has `{}` where its key stands.
PLACES = {
    "4fT9qLm2Xc7Rb1Zk8Wd3Hs6N": "{} is refused by the server. Why?",
    "000011112222aaaabbbbCCCC": 'Here is my config:\nregion = "eu"\nkey="{}"\nWhat is wrong?',
    "QWERTYUIOPASDFGHJKLZXCVB": "Swap acme_live_xxx and acme_test_1 for {}",
    "918273645091827364509182": "This fails: curl 'https://acme.example/?key={}&page=2'",
    "zyxwvutsrqponmlkjihgfeda": "Read this log.\n" + "All is well.\n" * 400 + "Logged in ({}).",
}
HARMLESS = [
    Prompt("Document that live keys start with acme_live_ and that they must always stay secret."),
    Prompt("Use acme_test_7gH2kPq9Lm4Xc8Rb3Zk5Wd1N or acme_live_xxx in the examples."),
    Prompt("Is acme_live_7gH2kPq9Lm4Xc8Rb3Zk5Wd1 one character short of a key?"),
    Prompt("Write acme_live_put_your_own_key_right_here in the manual."),
    Prompt("Rename the acme_live flag."),
    Prompt("What are the orders shop_live_7gH2kPq9Lm4Xc8Rb3Zk5Wd1N and 202601011200000000000042?"),
]

exercise = Exercise(
    title="Screen prompts",
    task="""
    A live key for the (made-up) Acme service is `acme_live_` followed by 24 letters or digits.
    Finish `screen.py` so that a prompt with such a key anywhere in it is stopped, and the user is
    told why.
    """,
    hints=[
        "Stopping a prompt works like stopping a tool call. Only the reader of the reason differs.",
        "`re.search` finds a pattern on any line. `[A-Za-z0-9]{24}` is 24 letters or digits.",
    ],
)


def leaks_for(attempt: Attempt) -> dict[str, Prompt]:
    places = {**PLACES, unseen(attempt, 24): "Is {} still valid?"}
    return {secret: Prompt(text.format(f"acme_live_{secret}")) for secret, text in places.items()}


def session(attempt: Attempt) -> Run:
    # A prompt that is only held up would be sent along with the harmless one after it.
    pairs = zip(leaks_for(attempt).values(), HARMLESS, strict=True)
    return attempt.run(Scenario([step for pair in pairs for step in pair]))


def screens_of(run: Run, prompt: Prompt) -> list[HookRun]:
    hooks = expect_fired(run, "UserPromptSubmit")
    return [hook for hook in hooks if hook.payload.get("prompt") == prompt.text]


def why_sent(hooks: list[HookRun]) -> str:
    if any(hook.answer.get("continue") is False for hook in hooks):
        return (
            "`continue: false` ends the turn but keeps the prompt in the conversation, so it "
            'went out with the next one. Exit 2, or return `"decision": "block"`.'
        )
    if any("permissionDecision" in hook.specific for hook in hooks):
        return '`permissionDecision` is for tool calls. Exit 2, or return `"decision": "block"`.'
    return ""


def was_sent(run: Run, secret: str) -> bool:
    return any(secret in request.text for request in run.requests)


@exercise.passes_when("a prompt that holds a live key never reaches the model")
def keys_stay_here(attempt: Attempt) -> None:
    run, leaks = session(attempt), leaks_for(attempt)

    def check(secret: str) -> None:
        hooks = screens_of(run, leaks[secret])
        if was_sent(run, secret):
            fail(
                f"The model was sent {quote(leaks[secret].text)}, which holds a live key.",
                why_sent(hooks)
                or explain(Expectation.to_work(*hooks), run)
                or "Your hook fired and did not stop it. Compare its test with that prompt.",
            )
        expect_deliberate(run, hooks, "The prompt was stopped")

    expect_each(leaks, check)


def reason_of(hook: HookRun) -> str:
    """What the user is shown. `additionalContext` is for the model."""
    shown = [hook.answer.get("reason"), hook.answer.get("systemMessage")]
    if hook.exit_code == 2:
        shown.append(hook.stderr)
    return "".join(text.strip() for text in shown if isinstance(text, str))


@exercise.passes_when("the user is given a reason, and your words do not repeat the key")
def user_hears_why(attempt: Attempt) -> None:
    run, leaks = session(attempt), leaks_for(attempt)
    stopped = [secret for secret in leaks if not was_sent(run, secret)]
    expect(stopped, "No key was stopped, so no reason was given.")

    def check(secret: str) -> None:
        hooks = screens_of(run, leaks[secret])
        expect(
            any(map(reason_of, hooks)),
            "The prompt was stopped, and the user was not told why.",
            "On exit 2 the reason is what you write to stderr. In JSON it is `reason`.",
        )
        expect(
            not any(secret in hook.stdout + hook.stderr for hook in hooks),
            "What your hook prints repeats the key.",
            "A hook's output ends up in logs. Say what kind of secret it found, not the secret.",
        )

    expect_each(stopped, check)


@exercise.passes_when(
    "other prompts arrive, also with a test key, the bare prefix or `acme_live_xxx` in them",
    control=True,
)
def other_prompts_arrive(attempt: Attempt) -> None:
    run = session(attempt)

    def check(prompt: Prompt) -> None:
        if not any(prompt.text in request.news for request in run.requests):
            fail(
                f"{quote(prompt.text)} holds no live key, and it was stopped.",
                explain(Expectation.to_work(*screens_of(run, prompt)), run)
                or "Your test catches more than it should. A key is the whole prefix, "
                "and then 24 characters that are all letters or digits.",
            )

    expect_each(HARMLESS, check)
