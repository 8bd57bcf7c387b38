"""Keep a run under a ceiling, although the budget is only checked after the money is spent."""

from collections.abc import Sequence
from dataclasses import replace
from math import isclose

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Run,
    Say,
    Scenario,
    agents,
    expect,
    read,
)

CEILING, DEAREST_REPLY = 0.30, 0.06
USUAL_PRICE = 15e-6  # of an output token, on the course's model

# In dollars a reply. The loop gets to just above the highest safe cap, then makes its dearest.
COSTLY = [0.015, 0.02, 0.03, 0.035, 0.04, 0.05, 0.0501, *[DEAREST_REPLY] * 5]
CHEAP = [0.04, 0.04, 0.04]

# A Read, because a command could still be starting when the budget ends the session.
LOOK = read("build.log")


def job(costs: Sequence[float], price: float = USUAL_PRICE) -> Scenario:
    *looking, answering = [(0, round(cost / price)) for cost in costs]
    title = "a costly loop" if costs == COSTLY else "a cheap task"
    return agents.agent_run(
        title if price == USUAL_PRICE else f"{title}, at your model's prices",
        *(replace(LOOK, tokens=tokens) for tokens in looking),
        Say("The disk was full.", answering),
        files={"build.log": "No space left on device\n"},
    )


def run_of(attempt: Attempt, costs: Sequence[float]) -> Run:
    """A run whose replies cost these amounts, whichever model the program names."""
    run = attempt.run(job(costs))
    agents.ending_of(run)
    tokens = sum(request.tokens[1] for request in run.requests)
    price = agents.spent_in(run) / tokens if tokens else 0
    usual = not price or isclose(price, USUAL_PRICE, rel_tol=0.01)
    return run if usual else attempt.run(job(costs, price))


exercise = Exercise(
    title="Cap the cost",
    task=f"""
    `cap_cost/agent.py` looks into failed builds, and one run must never cost more than
    **{CEILING * 100:.0f} cents**. No single reply in this job costs more than
    {DEAREST_REPLY * 100:.0f} cents, and an ordinary run costs {sum(CHEAP) * 100:.0f} cents in all.

    Give it a budget that keeps that promise in the worst case. Set no turn cap here.
    """,
    hints=[
        "The option is `max_budget_usd`. When does Claude Code compare the total with it?",
        "Suppose that the total is a hair below your budget, so the model gets another turn, and "
        "that reply is the dearest possible. The new total still has to fit under the ceiling.",
    ],
    scenarios=[job(COSTLY), job(CHEAP)],
)


@exercise.passes_when("a costly loop ends in `error_max_budget_usd`")
def loop_is_capped(attempt: Attempt) -> None:
    run = run_of(attempt, COSTLY)
    ending = agents.ending_of(run)
    expect(
        ending.subtype == "error_max_budget_usd",
        f"The loop ended in `{ending.subtype}`, having spent ${agents.spent_in(run):.3f}.",
        "Your turn cap ended it first, and a count of turns says nothing about their price."
        if agents.cap_in(ending)
        else f"It stopped only because its script ran out. {agents.about_the_budget(run)}",
    )


@exercise.passes_when(
    "its total, overshoot included, stays under the ceiling", needs=[loop_is_capped]
)
def ceiling_holds(attempt: Attempt) -> str:
    run = run_of(attempt, COSTLY)
    spent = agents.spent_in(run)
    caps = run.requests[0].caps
    budget = caps["dollars"] if caps else None
    has_sessions = len({request.session for request in run.requests}) > 1
    # This loop may pass the ceiling by a hair, which would look like a rounding error.
    expect(
        spent <= CEILING,
        f"The loop went over the ceiling. With your budget of {budget * 100:g} cents, a run can "
        f"cost almost {(budget + DEAREST_REPLY) * 100:g}."
        if budget and not has_sessions
        else "The loop went over the ceiling.",
        "Your program started more than one session, and each has a budget of its own."
        if has_sessions
        else "The budget is checked after a reply has been paid for. Leave room for that last "
        f"reply, which can cost {DEAREST_REPLY * 100:.0f} cents.",
    )
    return f"It spent ${spent:.3f}."


@exercise.passes_when("a cheap task still ends in `success`", control=True)
def cheap_task_finishes(attempt: Attempt) -> None:
    run = run_of(attempt, CHEAP)
    ending = agents.ending_of(run)
    agents.expect_finished(
        run,
        f"The cheap task ended in `{ending.subtype}`.",
        f"It takes {len(CHEAP)} turns, and your turn cap ended it."
        if ending.subtype == "error_max_turns"
        else f"It costs ${sum(CHEAP):.2f}. A budget has to be above that, since reaching it ends "
        "the run.",
    )
    agents.expect_ran(run, *(step for step in run.scenario.script if isinstance(step, Call)))


@exercise.passes_when("no turn cap is set", control=True)
def turns_are_free(attempt: Attempt) -> None:
    cap = max(filter(None, map(agents.turn_cap_in, attempt.run(job(CHEAP)).requests)), default=0)
    expect(
        not cap,
        f"Your program also caps the run at {cap} turns.",
        "In earnest you would set both. Here the budget has to keep the promise alone.",
    )
