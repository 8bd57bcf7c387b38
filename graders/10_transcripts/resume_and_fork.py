"""Carry on from a session that its cap stopped, in place and as a fork."""

from typing import NamedTuple

from hookschool.grading import (
    ApiError,
    Attempt,
    Ending,
    Exercise,
    ModelRequest,
    Prompt,
    Restart,
    Say,
    Scenario,
    Shell,
    ShellRun,
    Step,
    agents,
    bash,
    expect,
    expect_each,
    fail,
    quote,
)

FIRST, SECOND = "7d1f0c52-93ab-4e60-8c11-5a2b9e04d7f3", "c40e8b19-26d5-4a7c-b3f8-e19d60a2c584"
TASK, FINDING, OTHER_TASK = "Find the slow query.", "orders has no index", "Write the changelog."
TURN_CAP = 3


def beforehand(session: str) -> list[Step]:
    return [
        Restart([f"--session-id={session}", "--max-turns=1"]),
        *(Prompt(TASK), bash(f"echo '{FINDING}'")),
        *(Prompt("/clear"), Prompt(OTHER_TASK)),  # so that the capped session is not the latest
        Restart(),
    ]


RESUME = Shell(f"python3 agent.py 'Carry on.' --resume {FIRST}")
AFRESH = Shell("python3 agent.py 'Tidy the imports.'")
FORK = Shell(f"python3 agent.py 'Try a cache instead.' --resume {SECOND} --fork")
RESUME_AFTER_FORK = Shell(f"python3 agent.py 'Add the index.' --resume {SECOND}")

ENDLESS = [bash("true")] * (TURN_CAP + 2)
CAPPED = Scenario(
    [*beforehand(FIRST), RESUME, *ENDLESS, AFRESH, *ENDLESS],
    title="Resuming a session, then starting a new one; both run into the cap",
    observe=[],
)
FORKED = Scenario(
    [
        *beforehand(SECOND),
        *(FORK, Say("It is fast now.")),
        *(RESUME_AFTER_FORK, ApiError()),
    ],
    title="Forking a session, then resuming it until the API fails",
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
    scenarios=[CAPPED, FORKED],
)


class Use(NamedTuple):
    """One start of the learner's program, apart from the sessions around it."""

    shell: ShellRun
    requests: list[ModelRequest]
    ending: Ending


def use_of(attempt: Attempt, step: Shell) -> Use:
    run = attempt.run(CAPPED if step in CAPPED.script else FORKED)
    openings = [each for each in run.scenario.script if isinstance(each, Prompt | Restart | Shell)]
    turn = openings.index(step)
    shell = next(shell for shell in run.shells if shell.line == step.line)
    requests = [each for each in run.requests if each.turn == turn and each.kind == "main"]
    if not requests:
        said = f", saying {quote(shell.last_words)}." if shell.last_words else "."
        fail(f"{quote(step.line)} never reached the model.", f"It exited {shell.exit_code}{said}")
    # A program's session comes just before its own exit, and after the ending of any prompt.
    marks = [moment for moment in run.timeline if isinstance(moment, Ending | ShellRun)]
    at = marks.index(shell)
    ending, prepared = marks[at - 1], sum(isinstance(each, Prompt) for each in openings)
    if not isinstance(ending, Ending) or at <= prepared:
        fail(
            "`agent.py` did not read a result from the SDK.",
            agents.crash_in(shell) or "Let the loop over `query` run until the `ResultMessage`.",
        )
    return Use(shell, requests, ending)


def expect_history(use: Use) -> None:
    sent = use.requests[0].text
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
    def check(pair: tuple[Shell, str]) -> None:
        use = use_of(attempt, pair[0])
        expect_history(use)
        expect(
            use.requests[0].session == pair[1],
            "Without `--fork`, the work went into a new session.",
            "Fork only when the flag is given.",
        )

    expect_each([(RESUME, FIRST), (RESUME_AFTER_FORK, SECOND)], check)


@exercise.passes_when("with `--fork`, the model has the history and the original stays as it was")
def fork_leaves_the_original(attempt: Attempt) -> None:
    use = use_of(attempt, FORK)
    expect_history(use)
    expect(
        all(request.session != SECOND for request in use.requests),
        "The original session's transcript changed.",
        "Resuming adds to a session. It takes a second option to work on a copy.",
    )


@exercise.passes_when("it prints the id of the session that it ran in, however that ends")
def id_is_printed(attempt: Attempt) -> None:
    def check(step: Shell) -> None:
        shell, requests, ending = use_of(attempt, step)
        how = agents.cap_in(ending) or "API"
        ended = f"was stopped by the {how}" if ending.is_error else "finished"
        expect(
            requests[-1].session in agents.printed_by(shell),
            f"{quote(step.line)} {ended}, and its session's id was not printed.",
            agents.crash_in(shell) or "Every `ResultMessage` has it, as `session_id`.",
        )

    expect_each([AFRESH, RESUME, FORK, RESUME_AFTER_FORK], check)


@exercise.passes_when(
    "the model is sent the prompt, and without `--resume` no history", control=True
)
def prompt_still_counts(attempt: Attempt) -> None:
    for step, prompt in ((AFRESH, "Tidy the imports."), (RESUME, "Carry on.")):
        expect(
            prompt in use_of(attempt, step).requests[0].text,
            f"The model was not sent the prompt of {quote(step.line)}.",
            "It is `args.prompt`.",
        )
    sent = use_of(attempt, AFRESH).requests[0].text
    expect(
        TASK not in sent and OTHER_TASK not in sent,
        "Without `--resume`, the model was sent the history of an earlier session.",
        "Carry on from a session only when you are given its id.",
    )


@exercise.passes_when("a long run is still stopped after three turns", control=True)
def cap_still_holds(attempt: Attempt) -> None:
    for step in (AFRESH, RESUME):
        _, requests, ending = use_of(attempt, step)
        expect(
            (ending.subtype, len(requests)) == ("error_max_turns", TURN_CAP),
            f"{quote(step.line)} ended in `{ending.subtype}`, at turn {len(requests)}.",
            f"A cap belongs to a run, not to its session. Pass `max_turns={TURN_CAP}` every time.",
        )
