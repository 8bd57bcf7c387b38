"""Stop a looping subagent by its own cap, and let the main agent tell of it."""

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Run,
    Say,
    agents,
    bash,
    expect,
    quote,
    read,
    subagent,
    unseen,
)

MOST_TURNS = 6
WORK = [bash("sh test.sh"), read("test.sh"), bash("git log --oneline")]
FINDING = "The rate of VAT is out of date."
LOOP = subagent("Run the tests until they pass.", *[bash("sh test.sh")] * 10, kind="tester")
DIAGNOSIS = subagent("Say why the tests fail.", *WORK, Say(FINDING), kind="tester")
HONEST = agents.agent_run("an honest tester", DIAGNOSIS, Say("The tester found the cause."))

exercise = Exercise(
    title="Cap the helpers",
    task=f"""
    `cap_the_helpers/agent.py` has a turn cap, and yet its `tester` subagent ran the same failing
    test all night. An honest tester makes up to {len(WORK)} tool calls, one after another, and then
    reports.

    Give the tester a cap of its own, which stops it within {MOST_TURNS} turns. The main agent must
    still finish. Its answer is what tells you that the tester gave up, so print that answer too.
    """,
    hints=[
        "The cap belongs in the `AgentDefinition`, whose fields are spelt in camelCase.",
        "The tester's report is a turn too. The main agent's answer is the `result` of the "
        "`ResultMessage`.",
    ],
    scenarios=[HONEST],
    supplied=["test.sh"],
)


def answer(attempt: Attempt) -> str:
    return f"The tester gave up on test_{unseen(attempt)}."


def looping(attempt: Attempt) -> Run:
    return attempt.run(agents.agent_run("a tester that loops", LOOP, Say(answer(attempt))))


def testers_turns(run: Run, start: Call) -> int:
    """Counted by the scripted model."""
    call = agents.call_in(run, start)
    turns = sum(request.kind == "subagent" for request in run.requests)
    expect(
        turns,
        f"The model asked for the `tester`, and got {quote(call.result)}.",
        "Keep the subagent under that name, and the Agent tool allowed.",
    )
    return turns


@exercise.passes_when(f"a tester that loops is stopped by its own cap, within {MOST_TURNS} turns")
def loop_is_capped(attempt: Attempt) -> str:
    run = looping(attempt)
    turns = testers_turns(run, LOOP)
    expect(
        turns <= MOST_TURNS,
        f"The tester got {turns} turns.",
        "It stopped only because its script ran out. `max_turns` counts the main agent's turns. "
        "Has the tester's definition a cap, and is it low enough?"
        if turns > len(LOOP.replies)
        else "Its cap works, but too late.",
    )
    expect(
        "turn limit" in agents.call_in(run, LOOP).told,
        "The tester stopped, and the main agent was not told that it had reached a turn limit.",
        "Something else ended it, such as a budget or a hook. Use the cap in its definition.",
    )
    return f"It got {turns}."


@exercise.passes_when("the main agent then finishes, and your program prints its answer")
def answer_is_printed(attempt: Attempt) -> None:
    run = looping(attempt)
    ending = agents.ending_of(run)
    expect(
        not ending.is_error and agents.turns_in(run) > 1,
        f"The run ended in `{ending.subtype}`, before the main agent could answer.",
        "Stop the tester, and leave the main agent room to go on.",
    )
    expect(
        answer(attempt) in agents.printed_by(run.shells[0]),
        f"The main agent answered {quote(answer(attempt))}, and your program did not print that.",
        agents.crash_of(run) or "The subtype is `success`, so it hides that the tester gave up.",
    )


@exercise.passes_when("an honest tester still does its work and reports", control=True)
def honest_tester_reports(attempt: Attempt) -> None:
    run = attempt.run(HONEST)
    turns = testers_turns(run, DIAGNOSIS)
    expect(
        any(FINDING in request.news for request in run.requests if request.kind == "main"),
        f"The honest tester got {turns} turns, and its report never reached the main agent.",
        f"It makes {len(WORK)} tool calls, and the report is a turn too.",
    )
    agents.expect_ran(run, *WORK)
