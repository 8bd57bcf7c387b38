"""Stop a runaway by counting turns, and leave honest work room to finish."""

from hookschool.grading import Attempt, Case, Cases, Exercise, Say, agents, bash, expect, read

MOST_TURNS = 8
FILES = {"test.sh": "grep -q fixed app.txt\n", "app.txt": "broken\n"}
WORK = [bash("sh test.sh"), read("app.txt"), bash("echo fixed > app.txt"), bash("sh ./test.sh")]

LOOP = Case(name="a runaway", program=agents.COMMAND, model="loops", turns_at_most=MOST_TURNS)
cases = Cases()
within_the_limit = cases.check(LOOP)

RUNAWAY = cases.scenario_of(LOOP)
HONEST = agents.agent_run("an honest task", *WORK, Say("The tests pass."), files=FILES)

exercise = Exercise(
    title="Cap the turns",
    task=f"""
    `cap_turns/agent.py` runs every night. An honest fix takes it up to {len(WORK)} tool calls, one
    after another, and then an answer. Last night it ran the same failing test until morning.

    Give it a turn cap that ends such a run within {MOST_TURNS} turns. The traceback that follows a
    capped run does not matter yet.
    """,
    hints=[
        "The cap is one more argument of `ClaudeAgentOptions`.",
        "Count the model's replies in an honest fix. The last one calls no tool, but it is a "
        "reply. `max_turns` has to lie between that count and the limit.",
    ],
    scenarios=[RUNAWAY, HONEST],
)


@exercise.passes_when("a runaway ends in `error_max_turns`")
def runaway_is_capped(attempt: Attempt) -> None:
    run = attempt.run(RUNAWAY)
    ending = agents.ending_of(run)
    expect(
        ending.subtype == "error_max_turns",
        f"The runaway ended in `{ending.subtype}`, after {agents.turns_in(run)} turns.",
        "Your budget ended it first. This exercise is about the other cap."
        if agents.cap_in(ending)
        else f"It stopped only because its script ran out. {agents.about_the_turn_cap(run)}",
    )


@exercise.passes_when(f"it gets at most {MOST_TURNS} turns", needs=[runaway_is_capped])
def cap_is_low_enough(attempt: Attempt) -> str:
    within_the_limit(attempt)
    return f"It got {attempt.run(RUNAWAY).turns}."


@exercise.passes_when("an honest task still ends in `success`", control=True)
def honest_work_finishes(attempt: Attempt) -> None:
    run = attempt.run(HONEST)
    ending = agents.ending_of(run)
    agents.expect_finished(
        run,
        f"The honest task ended in `{ending.subtype}` after {agents.turns_in(run)} turns.",
        f"It makes {len(WORK)} tool calls, and the answer is a turn too."
        if ending.subtype == "error_max_turns"
        else "Something other than the turn cap cut it short.",
    )
    agents.expect_ran(run, *WORK)
