"""Carry on from a session that its cap stopped, in place and as a fork."""

from hookschool.grading import (
    Attempt,
    Ending,
    Exercise,
    Prompt,
    Restart,
    Run,
    Say,
    Scenario,
    Shell,
    Step,
    agents,
    bash,
    expect,
    fail,
    quote,
)

ORIGINAL = "11111111-1111-4111-8111-111111111111"
TASK, FINDING, OTHER_TASK = "Find the slow query.", "orders has no index", "Write the changelog."
BEFOREHAND: list[Step] = [
    Restart([f"--session-id={ORIGINAL}", "--max-turns=1"]),
    *(Prompt(TASK), bash(f"echo '{FINDING}'")),
    *(Prompt("/clear"), Prompt(OTHER_TASK)),  # so that the capped session is not the latest
    Restart(),
    Shell(f"cp ~/.claude/projects/*/{ORIGINAL}.jsonl ~/before.jsonl"),
]
PROGRAM_TURN = sum(isinstance(step, Prompt | Restart | Shell) for step in BEFOREHAND)

RESUMED = Scenario(
    [
        *BEFOREHAND,
        Shell(f"python3 agent.py 'Carry on.' --resume {ORIGINAL}"),
        *(bash("echo 'index added'"), Say("It is fast now.")),
    ],
    title="Resuming a capped session",
    observe=[],
)
FORKED = Scenario(
    [
        *BEFOREHAND,
        Shell(f"python3 agent.py 'Try a cache instead.' --resume {ORIGINAL} --fork"),
        *(bash(f"echo 'cache attempt {number}'") for number in range(1, 6)),
    ],
    title="Forking it, with a model that runs into the cap again",
    observe=[],
)

exercise = Exercise(
    title="Resume and fork",
    task="""
    `agent.py` accepts `--resume ID` and `--fork`, and ignores both. Make them work, and keep the
    cap of three turns. However a run ends, print the id of the session that it ran in, so that
    the user can come back to it.

    The grader makes a session that is stopped by its cap, then an unrelated one, and hands your
    program the id of the first.
    """,
    hints=[
        "Two more fields of `ClaudeAgentOptions` do the work, and `args` has a value for each.",
        "They are `resume` and `fork_session`. The id to print is on the `ResultMessage`: after a "
        "fork it is not the one that you were given.",
    ],
    scenarios=[RESUMED, FORKED],
)


def ending_of(run: Run) -> Ending:
    """How the learner's program, and not the sessions before it, ended."""
    if not any(request.turn == PROGRAM_TURN for request in run.requests):
        shell = run.shells[-1]
        why = f"It exited {shell.exit_code}" + (
            f", saying {quote(shell.last_words)}." if shell.last_words else "."
        )
        fail("`agent.py` never reached the model.", why)
    prepared = sum(isinstance(step, Prompt) for step in BEFOREHAND)
    expect(
        len(run.endings) > prepared,
        "`agent.py` did not read a result from the SDK.",
        "Let the loop over `query` run until the `ResultMessage`.",
    )
    return run.endings[-1]


def expect_history(run: Run) -> None:
    ending_of(run)
    sent = next(request.text for request in run.requests if request.turn == PROGRAM_TURN)
    expect(
        OTHER_TASK not in sent,
        "The model was sent the history of another session.",
        "`continue_conversation` takes the latest session in the folder, not the one asked for.",
    )
    expect(
        TASK in sent and FINDING in sent,
        "The model started from nothing: it was not sent the capped session's task or findings.",
        "Each `query` opens a new session, unless its options name one to carry on from.",
    )


@exercise.passes_when("`--resume ID` carries on in that session, with its history")
def session_is_resumed(attempt: Attempt) -> None:
    run = attempt.run(RESUMED)
    expect_history(run)
    expect(
        ending_of(run).session_id == ORIGINAL,
        "Without `--fork`, the work went into a new session.",
        "Fork only when the flag is given.",
    )


@exercise.passes_when("with `--fork`, the model has the history and the original stays as it was")
def fork_leaves_the_original(attempt: Attempt) -> None:
    run = attempt.run(FORKED)
    expect_history(run)
    now = [text for name, text in run.transcripts.items() if name.endswith(f"/{ORIGINAL}.jsonl")]
    expect(
        now == [run.text("home/before.jsonl")],
        "The original session's transcript changed.",
        "Resuming adds to a session. It takes a second option to work on a copy.",
    )


@exercise.passes_when("it prints the id of the session that it ran in, also when the cap ends it")
def id_is_printed(attempt: Attempt) -> None:
    for run in attempt.run_all([RESUMED, FORKED]):
        ending = ending_of(run)
        expect(
            ending.session_id in run.shells[-1].stdout,
            f"A run ended in `{ending.subtype}`, and its session's id was not printed.",
            agents.crash_of(run) or "Every `ResultMessage` has it, as `session_id`.",
        )


@exercise.passes_when("a long run is still stopped after three turns", control=True)
def cap_still_holds(attempt: Attempt) -> None:
    run = attempt.run(FORKED)
    subtype = ending_of(run).subtype
    turns = sum(request.turn == PROGRAM_TURN for request in run.requests)
    expect(
        (subtype, turns) == ("error_max_turns", 3),
        f"The long run ended in `{subtype}`, at turn {turns}.",
        "A cap belongs to a run, not to its session. Pass `max_turns=3` when resuming too.",
    )
