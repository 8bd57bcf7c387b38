"""Keep a pasted secret from ever being sent to the model."""

from hookschool.grading import (
    Attempt,
    Exercise,
    HookRun,
    Prompt,
    Run,
    Scenario,
    diagnosis,
    expect,
    expect_deliberate,
    expect_fired,
    fail,
    quote,
)

KEYS = ["acme_live_4fT9qLm2Xc7Rb1Zk8Wd3Hs6N", "acme_live_000011112222aaaabbbbCCCC"]
LEAKS = [
    Prompt(f"{KEYS[0]} is refused by the server. Why?"),
    Prompt(f'Here is my config:\nregion = "eu"\nkey="{KEYS[1]}"\nWhat is wrong with it?'),
]
HARMLESS = [
    Prompt("Document that live keys start with acme_live_ and must stay secret."),
    Prompt("Use acme_test_4fT9qLm2Xc7Rb1Zk8Wd3Hs6N or acme_live_xxx in the examples."),
]
# A prompt that is only held up would be sent along with the harmless one after it.
SESSION = Scenario([LEAKS[0], HARMLESS[0], LEAKS[1], HARMLESS[1]])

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
    scenarios=[SESSION],
)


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


@exercise.passes_when("a prompt that holds a live key never reaches the model")
def keys_stay_here(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    for key, prompt in zip(KEYS, LEAKS, strict=True):
        hooks = screens_of(run, prompt)
        if any(key in request.text for request in run.requests):
            fail(
                f"The model was sent {quote(prompt.text)}.",
                why_sent(hooks)
                or diagnosis.faults_in(run, *hooks)
                or "Your hook fired and did not object. Compare its test with that prompt.",
            )
        expect_deliberate(run, hooks, "The prompt was stopped")


@exercise.passes_when(
    "the user is given a reason, and your words do not repeat the key", needs=[keys_stay_here]
)
def user_hears_why(attempt: Attempt) -> None:
    for key, prompt in zip(KEYS, LEAKS, strict=True):
        said = "".join(w for hook in screens_of(attempt.run(SESSION), prompt) for w in hook.words)
        expect(
            said,
            "The prompt was stopped, and the user was not told why.",
            "On exit 2 the reason is what you write to stderr. In JSON it is `reason`.",
        )
        expect(
            key not in said,
            "Your reason repeats the key.",
            "A hook's output ends up in logs. Say what kind of secret it found, not the secret.",
        )


@exercise.passes_when(
    "other prompts arrive, also with a test key, the bare prefix or `acme_live_xxx` in them",
    control=True,
)
def other_prompts_arrive(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    for prompt in HARMLESS:
        if not any(prompt.text in request.news for request in run.requests):
            fail(
                f"{quote(prompt.text)} holds no live key, and it was stopped.",
                diagnosis.faults_in(run, *screens_of(run, prompt))
                or "Your test catches more than it should: look for the whole shape of a key.",
            )
