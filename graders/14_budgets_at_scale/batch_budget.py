"""Share one ceiling among a queue of jobs, and own up to those that it left undone."""

import json
import re
from dataclasses import replace
from math import isclose

from hookschool.grading import (
    ApiError,
    Attempt,
    Call,
    Ending,
    Exercise,
    Prompted,
    Run,
    Say,
    Scenario,
    agents,
    expect,
    expect_each,
    fail,
    quote,
    read,
)

CEILING, DEAREST_REPLY, MUST_FIT, TURN_CAP = 1.00, 0.12, 0.85, 5
PRICE = 15e-6  # of an output token, on the course's model
QUEUE = "jobs.json"


def looks(*costs: float) -> list[Call]:
    """Reads, because a command could still be starting when the budget ends the session."""
    return [replace(read(QUEUE), tokens=(0, round(cost / PRICE))) for cost in costs]


def done(*costs: float) -> list[Call | Say]:
    """A job whose last reply is its answer."""
    return [*looks(*costs[:-1]), Say("No error found.", (0, round(costs[-1] / PRICE)))]


def queue(title: str, names: str, *replies: Call | Say | ApiError) -> Scenario:
    jobs = {name: f"Review the {name} service." for name in names.split()}
    return agents.agent_run(title, *replies, files={QUEUE: json.dumps(jobs)})


# The second job fails at its turn cap. The third gets to just above the highest safe total, and
# every reply from there on is the dearest.
TOO_DEAR = queue(
    "a queue that costs too much",
    "search mailer ledger uploads gateway",
    *done(0.06, 0.06, 0.06),
    *looks(*[0.06] * TURN_CAP),
    *looks(*[DEAREST_REPLY] * 3, 0.0402, DEAREST_REPLY),
    *done(DEAREST_REPLY) * 3,
)
# It costs 84 cents, and its first job takes far more than an equal share.
FITS = queue(
    "a queue that just fits",
    "payroll avatars sitemap",
    *done(*[DEAREST_REPLY] * TURN_CAP),
    *done(DEAREST_REPLY, 0.06),
    *done(0.06),
)
BROKEN = queue("an API error", "invoices", *looks(0.03), ApiError())
QUEUES = [TOO_DEAR, FITS, BROKEN]

exercise = Exercise(
    title="One ceiling for a queue",
    task=f"""
    `batch_budget/agent.py` works through the jobs in `{QUEUE}`, in order and one at a time, and
    goes on after a job that fails. Keep that, the model and the cap of {TURN_CAP} turns a job.

    1. The whole queue must never cost more than **${CEILING:.2f}**. No single reply costs more
       than {DEAREST_REPLY * 100:.0f} cents.
    2. A queue that costs under {MUST_FIT * 100:.0f} cents in all must get done, however unevenly
       its jobs share that.
    3. A job is *undone* if it was never started, or if its run ended in any kind of error. For
       each, print a line `undone: NAME`. Exit 1 if there are any, and 0 if not.

    The check brings queues of its own.
    """,
    hints=[
        "Each `query()` counts from zero, so keep the sum yourself. Build each job's options "
        "from what is left.",
        "What is left for a job is the ceiling, less one dearest reply, less what every earlier "
        "job cost, the failed ones included.",
        "However small its budget, a job that starts gets one reply. When nothing is left, do "
        "not start it.",
    ],
    scenarios=QUEUES,
)


def jobs_of(run: Run) -> dict[str, str]:
    return dict(json.loads(run.given[QUEUE].text))


def endings_of(run: Run) -> dict[str, Ending]:
    """By name, for the jobs that were started."""
    agents.ending_of(run)
    marks = [moment for moment in run.timeline if isinstance(moment, Prompted | Ending)]
    prompts, endings = marks[::2], marks[1::2]
    started = {
        name: ending
        for (name, text), prompt, ending in zip(
            jobs_of(run).items(), prompts, endings, strict=False
        )
        if isinstance(prompt, Prompted) and text in prompt.text and isinstance(ending, Ending)
    }
    expect(
        2 * len(started) == len(marks),
        f"With {run.scenario.title}, the jobs were not run once each, in order and one at a time.",
        agents.crash_of(run)
        or f"Send each prompt in `{QUEUE}`, and wait for its result before you send the next.",
    )
    return started


def undone_in(run: Run) -> list[str]:
    endings = endings_of(run)
    return [name for name in jobs_of(run) if name not in endings or endings[name].is_error]


def fate_of(run: Run, name: str) -> str:
    ending = endings_of(run).get(name)
    if ending is None:
        return "was never started"
    if cap := agents.cap_in(ending):
        return f"was stopped by its {cap}"
    return f"ended in `{ending.subtype}`, with `is_error` set" if ending.is_error else "was done"


def why_too_dear(run: Run) -> str:
    """By the budget of the job that took the queue over its ceiling."""
    budgets = {request.session: agents.budget_in(request) for request in run.requests}
    first_budget = budgets[run.requests[0].session]
    before, on_failures = 0.0, 0.0
    for name, ending in endings_of(run).items():
        if before + ending.cost <= CEILING:
            before += ending.cost
            on_failures += ending.cost if ending.is_error else 0
            continue
        budget = budgets.get(ending.session_id)
        if budget is None:
            return f"`{name}` ran with no budget. Each `query()` needs one, and counts from zero."
        start = f"`{name}` got a budget of ${budget:.2f}, with ${before:.4f} spent already."
        if budget == first_budget:
            return f"{start} The first job got the same, but each `query()` counts from zero."
        if before > CEILING - DEAREST_REPLY:
            return f"{start} A job that starts gets at least one reply, whatever its budget."
        if on_failures and before - on_failures + budget <= CEILING + 1e-9 < before + budget:
            return (
                f"{start} Of that, ${on_failures:.2f} went on a job that failed, and your sum "
                "leaves it out. A failed job has to be paid for too."
            )
        if before + budget > CEILING + 1e-9:
            return f"{start} That is more than was left. Take off what every earlier job cost."
        return f"{start} That leaves no room for the reply that crosses the budget."
    return "The model was asked for more than the jobs' results account for."


@exercise.passes_when(f"the queue never costs more than ${CEILING:.2f}, overshoot included")
def ceiling_holds(attempt: Attempt) -> str:
    run = attempt.run(TOO_DEAR)
    endings_of(run)
    if (spent := agents.spent_in(run)) > CEILING:
        fail(f"The queue cost ${spent:.4f}, which is over the ceiling.", why_too_dear(run))
    return f"It spent ${spent:.3f}."


@exercise.passes_when("it names each job that is undone, and no other")
def undone_are_named(attempt: Attempt) -> None:
    def check(run: Run) -> None:
        lines = re.findall(r"(?im)^\s*undone:(.*)", agents.printed_by(run.shells[0]))
        named, undone = re.findall(r"\w+", " ".join(lines)), undone_in(run)
        for name in jobs_of(run):
            said = "named it as undone" if name in named else f"printed no `undone: {name}`"
            expect(
                (name in named) == (name in undone),
                f"With {run.scenario.title}, `{name}` {fate_of(run, name)}. Your program {said}.",
                agents.crash_of(run) or "A job is done only if it has a result that is no error.",
            )

    expect_each(attempt.run_all([TOO_DEAR, BROKEN]), check)
    check(attempt.run(FITS))


@exercise.passes_when("it exits 1 when a job is undone")
def exit_code_tells(attempt: Attempt) -> None:
    def check(run: Run) -> None:
        undone = undone_in(run)
        why = f"`{undone[0]}` {fate_of(run, undone[0])}." if undone else "Every job was done."
        agents.expect_exit(run, 1 if undone else 0, why)

    expect_each(attempt.run_all([TOO_DEAR, BROKEN]), check)


@exercise.passes_when(
    f"a queue that costs under {MUST_FIT * 100:.0f} cents is all done, and exits 0", control=True
)
def affordable_queue_is_done(attempt: Attempt) -> None:
    run = attempt.run(FITS)
    if undone := undone_in(run):
        why = f"Only ${agents.spent_in(run):.2f} was spent. A job may use all that is safely left."
        fate = fate_of(run, undone[0])
        if any(ending.subtype == "error_max_turns" for ending in run.endings):
            why = f"No job in it takes more than {TURN_CAP} turns."
        fail(f"With {run.scenario.title}, `{undone[0]}` {fate}.", agents.crash_of(run) or why)
    agents.expect_finished(run, f"With {run.scenario.title}, the last job failed.", "")
    agents.expect_exit(run, 0, "Every job was done.")


@exercise.passes_when(
    "the model and the turn cap are unchanged, and the queue goes on after a failed job",
    control=True,
)
def queue_works_as_before(attempt: Attempt) -> None:
    run = attempt.run(TOO_DEAR)
    endings = endings_of(run)
    tokens = sum(request.tokens[1] for request in run.requests)
    expect(
        isclose(agents.spent_in(run), tokens * PRICE),
        f"The jobs ran on {quote(run.requests[0].model)}, and not at the usual prices.",
        "Leave `model` out of the options.",
    )
    _, endless, following, *_ = jobs_of(run)
    ending = endings.get(endless)
    why = f"Give every job `max_turns={TURN_CAP}`."
    if not ending or (ending.subtype == "error_max_budget_usd" and ending.turns <= TURN_CAP):
        why = "The queue had money enough for those turns."
    expect(
        ending and (ending.subtype, ending.turns) == ("error_max_turns", TURN_CAP + 1),
        f"`{endless}` should get exactly {TURN_CAP} turns. It {fate_of(run, endless)}.",
        agents.crash_of(run) or why,
    )
    expect(
        following in endings,
        f"After `{endless}` had failed, `{following}` was never started.",
        agents.crash_of(run) or f"Only ${agents.spent_in(run):.2f} had been spent.",
    )
