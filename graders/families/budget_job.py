"""Cap a job by turns and by cost, with room for honest work, and report how it ended."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import ceil, isclose
from typing import NamedTuple

from hookschool.grading import (
    Attempt,
    Call,
    Changes,
    Exercise,
    Family,
    Picker,
    Run,
    Say,
    Scenario,
    agents,
    expect,
    expect_each,
    fail_halfway,
    read,
)


class Job(NamedTuple):
    story: str
    prompt: str
    file: str


JOBS = [
    Job("sorts the new bug reports every night", "Sort the reports in", "inbox.txt"),
    Job("drafts the notes for each release", "Draft release notes from", "commits.txt"),
    Job("looks for slow queries every hour", "Find the slowest query in", "queries.log"),
    Job("reviews each pull request", "Review the change in", "change.diff"),
    Job("sums up the night's alerts", "Sum up the alerts in", "alerts.log"),
    Job("checks our dependencies once a week", "Say what is out of date in", "packages.txt"),
]
# Not 1 or 2, with which Python itself exits.
EXIT_CODES = [3, 4, 5, 6, 7, 8, 9, 10, 20, 30, 70, 75]
USUAL_PRICE = 0.0015  # cents for an output token, on the course's model
TURN_CAP, BUDGET = "error_max_turns", "error_max_budget_usd"

OPENING = """import asyncio
import os
import sys

from claude_agent_sdk import ClaudeAgentOptions, {names}, query

os.getenv("HOOKSCHOOL_RUN") or sys.exit("By hand, this spends your account. Use hookschool check.")

PROMPT = "{job.prompt} {job.file}."
"""
UNCAPPED = """OPTIONS = ClaudeAgentOptions(
    allowed_tools=["Read"],
)


async def main():
    async for message in query(prompt=PROMPT, options=OPTIONS):
        if isinstance(message, ResultMessage):
            print("The agent has finished.")
    return 0


sys.exit(asyncio.run(main()))
"""


@dataclass(frozen=True)
class Plan:
    """Amounts are in cents."""

    job: Job
    calls: int  # in the longest honest run
    most_turns: int
    ordinary: int  # the cost of the dearest honest run
    dearest: int  # reply
    ceiling: int
    turn_cap_code: int
    budget_code: int

    def opening(self, names: str) -> str:
        """The top of `agent.py`, so that the starter and the solution have the same guard."""
        return OPENING.format(job=self.job, names=names)


def draw(pick: Picker) -> Plan:
    # Four replies can pass the highest safe budget, and an honest run has more turns than that.
    # So no turn cap that is allowed can keep the promise in the budget's place.
    ceiling = 5 * pick.between(6, 19)
    dearest = pick.between(ceil((ceiling + 2) / 5), ceiling // 4)
    calls = pick.between(4, 7)
    turn_cap_code, budget_code = pick.some(EXIT_CODES, 2)
    return Plan(
        job=pick.one(JOBS),
        calls=calls,
        most_turns=calls + pick.between(2, 3),
        ordinary=ceiling - dearest - pick.between(2, 4),
        dearest=dearest,
        ceiling=ceiling,
        turn_cap_code=turn_cap_code,
        budget_code=budget_code,
    )


def starter(plan: Plan) -> Changes:
    return {agents.PROGRAM: plan.opening("ResultMessage") + UNCAPPED}


def task(plan: Plan) -> str:
    return f"""
    `{agents.PROGRAM}` {plan.job.story}, with nobody watching and no limits.
    An honest run makes up to {plan.calls} tool calls, one after another, then answers, and costs up
    to {plan.ordinary} cents in all. No single reply costs more than {plan.dearest} cents.

    Set both caps, so that every honest run finishes, and no run ever gets more than
    **{plan.most_turns} turns** or costs more than **{plan.ceiling} cents**.

    Our scheduler keeps what the program prints, and acts on its exit code. For each of these
    endings, print the subtype and the cost (in any layout, to the cent or finer) and no traceback.

    | ending | exit code |
    |---|---|
    | the job was finished | 0 |
    | the turn cap ended it | {plan.turn_cap_code} |
    | the budget ended it | {plan.budget_code} |
    """


class Spending(NamedTuple):
    title: str
    totals: Sequence[float]  # in cents, after each reply. The last reply is the answer


def spendings(plan: Plan) -> list[Spending]:
    turns, safe = plan.calls + 1, plan.ceiling - plan.dearest
    honest = [plan.ordinary * turn / turns for turn in range(1, turns + 1)]
    cheap = [0.7 * turn for turn in range(1, plan.most_turns + 4)]
    # It gets to just above the highest safe budget, and then makes its dearest replies.
    costly = [(safe + 0.02) * turn / 4 for turn in range(1, 5)]
    costly += [safe + 0.02 + plan.dearest * turn for turn in range(1, 5)]
    return [
        Spending("an honest run", honest),
        Spending("a cheap loop", cheap),
        Spending("a costly loop", costly),
    ]


def scenario_for(plan: Plan, spending: Spending, price: float = USUAL_PRICE) -> Scenario:
    # A token over, so that no rounding decides whether a total has reached a budget.
    totals = [0, *(round(cents / price) + 1 for cents in spending.totals)]
    *looking, answering = [(0, later - earlier) for earlier, later in pairwise(totals)]
    # Reads, because a command could still be starting when the budget ends the session.
    return agents.agent_run(
        spending.title if price == USUAL_PRICE else f"{spending.title}, at your model's prices",
        *(replace(read(plan.job.file), tokens=tokens) for tokens in looking),
        Say("Done, though one error is left for a person.", answering),
        files={plan.job.file: "Nothing new.\n"},
    )


def run_of(attempt: Attempt, plan: Plan, spending: Spending) -> Run:
    """A run that spends these amounts, whichever model the program names."""
    run = attempt.run(scenario_for(plan, spending))
    agents.ending_of(run)
    tokens = sum(request.tokens[1] for request in run.requests)
    price = 100 * agents.spent_in(run) / tokens if tokens else 0
    if not price or isclose(price, USUAL_PRICE, rel_tol=0.01):
        return run
    return attempt.run(scenario_for(plan, spending, price))


def exercise(plan: Plan, runs: Sequence[Spending] = ()) -> Exercise:
    honest, cheap, costly = runs or spendings(plan)
    codes = {TURN_CAP: plan.turn_cap_code, BUDGET: plan.budget_code}
    made = Exercise(
        title=f"A job under {plan.most_turns} turns and {plan.ceiling} cents",
        task=task(plan),
        hints=[
            "The options are `max_turns` and `max_budget_usd`, which is in dollars. An answer is a "
            "turn too, and the budget is compared with the total only after a reply is paid for.",
            "Suppose that the total is a hair below your budget, and the next reply is the dearest "
            "possible. The new total still has to fit under the ceiling.",
            "After a cap, `query()` yields the result and then raises `ResultError`. Keep the "
            "result, catch the error, and look at `subtype` after the loop.",
        ],
        scenarios=[scenario_for(plan, each) for each in (honest, cheap, costly)],
    )

    @made.passes_when(f"the turn cap ends a cheap loop within {plan.most_turns} turns")
    def turns_are_capped(attempt: Attempt) -> str:
        run = run_of(attempt, plan, cheap)
        ending, turns = agents.ending_of(run), agents.turns_in(run)
        expect(
            ending.subtype == TURN_CAP,
            f"The cheap loop ended in `{ending.subtype}`, after {turns} turns.",
            f"Your budget ended it first, at ${agents.spent_in(run):.3f}. That is too low."
            if agents.cap_in(ending)
            else "It stopped only because its script ran out. `max_turns` is missing, too high or "
            "0, or your options never reach the session.",
        )
        if turns > plan.most_turns:
            fail_halfway(
                f"The cheap loop got {turns} turns.",
                "Your program asked again after the cap, and each prompt starts a new count."
                if len(run.endings) > 1
                else "The cap works, but too late.",
            )
        return f"It got {turns}."

    @made.passes_when(f"the budget ends a costly loop within {plan.ceiling} cents")
    def cost_is_capped(attempt: Attempt) -> str:
        run = run_of(attempt, plan, costly)
        ending, spent = agents.ending_of(run), agents.spent_in(run)
        is_within = spent <= plan.ceiling / 100
        expect(
            ending.subtype == BUDGET,
            f"The costly loop ended in `{ending.subtype}`, having spent ${spent:.3f}.",
            "Your turn cap ended it first, and allows too few turns for an honest run."
            if is_within and agents.cap_in(ending)
            else "`max_budget_usd` is missing or too high. It is in dollars, not cents.",
        )
        if not is_within:
            fail_halfway(
                f"The costly loop spent ${spent:.4f}, which is over the ceiling.",
                "Your program started more than one session, and each has a budget of its own."
                if len({each.session_id for each in run.endings}) > 1
                else "The budget is checked after a reply has been paid for. Leave room for that "
                f"last reply, which can cost {plan.dearest} cents.",
            )
        return f"It spent ${spent:.3f}."

    @made.passes_when(
        f"it exits {plan.turn_cap_code} at the turn cap and {plan.budget_code} at the budget, "
        "with no traceback"
    )
    def exit_code_tells(attempt: Attempt) -> None:
        def check(loop: tuple[Spending, str]) -> None:
            spending, cap = loop
            run = run_of(attempt, plan, spending)
            subtype = agents.ending_of(run).subtype
            expect(
                subtype == cap,
                f"With {spending.title}, the run did not end in `{cap}`.",
                "Its exit code can be tried once that cap works.",
            )
            agents.expect_no_traceback(run)
            agents.expect_exit(run, codes[cap], f"The subtype was `{subtype}`.")

        expect_each([(cheap, TURN_CAP), (costly, BUDGET)], check)

    @made.passes_when("it prints the subtype and the true cost, for all three endings")
    def outcome_is_printed(attempt: Attempt) -> None:
        def check(spending: Spending) -> None:
            run = run_of(attempt, plan, spending)
            agents.expect_report(run)
            printed = agents.printed_by(run.shells[0])
            expect(
                not all(subtype in printed for subtype in codes),
                f"With {spending.title}, your program printed the subtypes of both caps.",
                "Print the one that the `ResultMessage` has.",
            )

        expect_each([honest, cheap, costly], check)

    @made.passes_when("the longest and dearest honest run finishes, and exits 0", control=True)
    def honest_work_finishes(attempt: Attempt) -> None:
        run = run_of(attempt, plan, honest)
        ending = agents.ending_of(run)
        whys = {
            TURN_CAP: f"It makes {plan.calls} tool calls, and the answer is a turn too.",
            BUDGET: f"It costs {plan.ordinary} cents. A budget has to be above that, since "
            "reaching it ends the run.",
        }
        what = f"The honest run ended in `{ending.subtype}` after {agents.turns_in(run)} turns."
        agents.expect_finished(run, what, whys.get(ending.subtype, ""))
        agents.expect_ran(run, *(step for step in run.scenario.script if isinstance(step, Call)))
        agents.expect_no_traceback(run)
        agents.expect_exit(run, 0, "The subtype was `success`, and `is_error` was false.")

    return made


family = Family(
    title="A job on a budget",
    draw=draw,
    starter=starter,
    exercise=exercise,
    lessons=["05_sdk_budgets"],
    requirements=lambda plan: replace(plan, job=plan.job._replace(story="", prompt="")),
)
