"""Know which events exit 2 can stop. One run, in which every event is refused, gives the truth."""

from collections.abc import Callable
from typing import NamedTuple

from hookschool.grading import (
    Attempt,
    Exercise,
    Failure,
    Prompt,
    Run,
    Say,
    Scenario,
    bash,
    choice,
    expect,
    expect_each,
    fail_halfway,
    played,
    quote,
    read_answers,
    subagent,
    write,
    yes_or_no,
)

BEFORE, AFTER, FAILING = bash("touch refuse-before"), bash("touch after"), bash("false")
NEEDS_APPROVAL = write("approved.txt")
IN_SUBAGENT = bash("touch in-subagent")

REFUSE = "echo no >&2; exit 2"
APPROVE = (
    """echo '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", """
    """"decision": {"behavior": "allow"}}}'"""
)


def refuse_if(words: str) -> str:
    return f"if grep -q '{words}'; then {REFUSE}; fi"


class Trial(NamedTuple):
    commands: list[str]
    stopped: Callable[[Run], bool]
    action: str


def sent_back(run: Run, who: str, last_words: str) -> bool:
    return any(
        request.kind == who and last_words in request.text
        for request in run.requests
        if request.turn == 0
    )


TRIALS = {
    "SessionStart": Trial([REFUSE], lambda run: not run.requests, "the session starting"),
    "UserPromptSubmit": Trial(
        [refuse_if("refuse-prompt")],
        lambda run: all(request.turn != 1 for request in run.requests),
        "the prompt being sent to the model",
    ),
    "PreToolUse": Trial(
        [refuse_if("refuse-before")], lambda run: not played(run, BEFORE).ran, "the tool running"
    ),
    "PostToolUse": Trial([REFUSE], lambda run: "after" not in run.files, "the tool's work"),
    "Stop": Trial(
        [refuse_if("first ending")],
        lambda run: sent_back(run, "main", "first ending"),
        "the agent finishing",
    ),
    "PreCompact": Trial(
        [REFUSE],
        lambda run: all(request.kind != "compaction" for request in run.requests),
        "the conversation being compacted",
    ),
    # Nobody is there to approve the call, so a second hook plays the person who says yes.
    "PermissionRequest": Trial(
        [REFUSE, APPROVE], lambda run: not played(run, NEEDS_APPROVAL).ran, "the call"
    ),
    "SubagentStart": Trial(
        [REFUSE], lambda run: "in-subagent" not in run.files, "the subagent starting"
    ),
    "SubagentStop": Trial(
        [refuse_if("first report")],
        lambda run: sent_back(run, "subagent", "first report"),
        "the subagent finishing",
    ),
    "PostToolUseFailure": Trial([REFUSE], lambda run: not played(run, FAILING).ran, "the call"),
}
ASKED = list(TRIALS)[:6]

EVERYTHING_REFUSED = Scenario(
    [
        Prompt("Get to work."),
        *(BEFORE, AFTER, FAILING, NEEDS_APPROVAL),
        subagent("Look around.", IN_SUBAGENT, Say("first report"), Say("second report")),
        *(Say("first ending"), Say("second ending")),
        Prompt("refuse-prompt"),
        Prompt("/compact"),
    ],
    allowed_tools=["Bash", "Agent"],
    settings={
        "hooks": {
            event: [{"hooks": [{"type": "command", "command": line} for line in trial.commands]}]
            for event, trial in TRIALS.items()
        }
    },
    observe=[],
)

exercise = Exercise(
    title="Can it block?",
    task=f"""
    For each event in `can_it_block/answers.txt`, say whether a hook that exits 2 stops the action
    that the event is about. The grader finds out by running each one.

    Then name an event that sounds as if exit 2 should stop it, but does not. Choose from the six
    in the file and {", ".join(f"`{event}`" for event in list(TRIALS)[6:])}. Try it in a
    run, as the lesson does. After `quote:`, put the line of the timeline that shows it, or say what
    you saw. That is kept for your instructor and not verified.
    """,
    hints=[
        "For each event, ask whether the action is still in the future when the hook runs.",
        "For `Stop`, the action is the agent finishing. What would stopping that mean?",
        "The rule of thumb has an exception: one event fires before a call, is all about whether "
        "it may run, and ignores exit 2.",
    ],
)


def stops(attempt: Attempt, event: str) -> bool:
    return TRIALS[event].stopped(attempt.experiment(EVERYTHING_REFUSED))


@exercise.passes_when("you say rightly, for all six events, whether exit 2 stops the action")
def verdicts_are_right(attempt: Attempt) -> None:
    words_used = set()

    def check(event: str) -> None:
        claim = yes_or_no(read_answers(attempt, [event]), event)
        words_used.add(claim)
        expect(
            claim == stops(attempt, event),
            f"A run with a `{event}` hook that exits 2 disagrees with your answer.",
            f"The action in question is {TRIALS[event].action}. "
            "When the hook runs, has that happened yet?",
        )

    try:
        expect_each(ASKED, check)
    except Failure as failure:
        # One word down the whole column would get most of them right.
        if len(words_used) < 2:
            failure.share = 0.0
        raise


@exercise.passes_when("you name an event that exit 2 does not stop, and give your evidence")
def surprise_is_real(attempt: Attempt) -> str:
    event = choice(read_answers(attempt, ["surprise"]), "surprise", list(TRIALS))
    expect(
        not stops(attempt, event),
        f"In a run, exit 2 on `{event}` did stop {TRIALS[event].action}.",
        "Look for an event whose name promises a veto that it does not have.",
    )
    try:
        sentence = read_answers(attempt, ["quote"])["quote"]
    except Failure as failure:
        fail_halfway(failure.detail)
    if len(sentence.split()) < 2 and len(sentence) < 10:
        fail_halfway(
            f"{quote(sentence)} is not a sentence.",
            "After `quote:`, put a line from the timeline of your run, or say what you saw.",
        )
    return f"On `{event}`, you quoted: {quote(sentence, limit=400)}"
