"""Account for every token of a run, including those that `usage` leaves out."""

from dataclasses import replace
from typing import Any

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Run,
    Say,
    Scenario,
    agents,
    expect,
    expect_each,
    fail,
    json_object,
    quote,
    read,
    subagent,
    unseen,
)

BUDGET = 0.50
ROUNDING = 0.00005 + 1e-9  # to four decimal places
FILES = {"app.log": "Out of memory.\n"}

# Which of a reply's counts go into each figure: input, output, cache reads and cache writes.
FIGURES = {"sent": (0, 2, 3), "cached": (2,), "output": (1,)}


def look(*tokens: int) -> Call:
    return replace(read("app.log"), tokens=tokens)


def finished(extra: int) -> Scenario:
    searching = [look(3_100 + extra, 420, 0, 21_000), look(800, 950 + extra, 21_000, 4_300)]
    return agents.agent_run(
        "a finished run",
        look(1_200, 310, 0, 14_000 + extra),
        subagent("Search the logs.", *searching, Say("No memory."), model="haiku"),
        subagent("Check that.", look(2_700, 640, 9_000 + extra, 1_500), Say("It is so.")),
        Say("The server ran out of memory.", (450, 880 + extra, 14_000, 2_200)),
        files=FILES,
    )


def capped(extra: int) -> Scenario:
    thinking = look(1_900, 700 + extra, 6_000, 3_400)
    return agents.agent_run(
        "a run that the budget ends",
        subagent("Think it over.", thinking, Say("A leak."), model="opus"),
        look(5_200 + extra, 34_000, 17_000 + extra, 2_600),
        files=FILES,
    )


exercise = Exercise(
    title="Report the cost by model",
    task="""
    Your team wants to know where `cost_report/agent.py` spends its money. Fill in the report, which
    it prints as one JSON object and with nothing else on stdout:

    ```json
    {
      "models": {
        "claude-sonnet-4-6": {"sent": 5200, "cached": 4000, "output": 90, "cost": 0.0062}
      },
      "total": 0.0062
    }
    ```

    | key | holds |
    |---|---|
    | `models` | an entry for each model that the run used, a subagent's included |
    | `sent` | all the input tokens that the model was sent, whatever the cache did with them |
    | `cached` | those of them that were read from the cache |
    | `output` | the tokens that it wrote |
    | `cost`, `total` | dollars for that model and for the run, to four decimal places or finer |

    The report must be right when the budget ends the run, too. Leave that budget as it is.
    """,
    hints=[
        "The `ResultMessage` has two accounts of tokens. Only one of them knows about subagents.",
        "Loop over `result.model_usage.items()`. The keys inside each entry are in camelCase, and "
        "the lesson's first section prints them.",
        "Input is counted in three separate fields, and no token is in two of them.",
    ],
    live=finished(0),
)


def runs_of(attempt: Attempt) -> list[Run]:
    extra = int(unseen(attempt, 2), 16)
    return attempt.run_all([finished(extra), capped(extra)])


def report_in(run: Run) -> dict[str, Any]:
    agents.ending_of(run)
    printed = run.shells[0].stdout
    report = json_object(printed)
    if report is None:
        shown = f"{quote(printed)}, which is not one JSON object" if printed.strip() else "nothing"
        fail(
            f"With {run.scenario.title}, your program printed {shown}.",
            agents.crash_of(run) or "Print the report with `json.dumps`, and the rest to stderr.",
        )
    return report


def entries_in(run: Run) -> dict[str, dict[str, Any]]:
    entries = report_in(run).get("models")
    if not isinstance(entries, dict) or not all(isinstance(e, dict) for e in entries.values()):
        fail(
            f"With {run.scenario.title}, `models` is not an object with an object for each model.",
            "The task shows its shape.",
        )
    # A name such as `sonnet[1m]` is sent to the model without its suffix.
    entries = {name.partition("[")[0]: entry for name, entry in entries.items()}
    used = sorted({request.model for request in run.requests})
    listed = quote(", ".join(sorted(entries))) if entries else "no model"
    expect(
        sorted(entries) == used,
        f"With {run.scenario.title}, your report lists {listed}.",
        f"The run used `{'` and `'.join(used)}`. Which field of the result names them?",
    )
    return entries


def expect_tokens(run: Run) -> None:
    def check(pair: tuple[str, str]) -> None:
        model, figure = pair
        replies = [(*r.tokens, 0, 0) for r in run.requests if r.model == model]
        true = sum(tokens[kind] for tokens in replies for kind in FIGURES[figure])
        given = entries[model].get(figure)
        why = "Compare the task's table with the lesson's table of the four kinds of token."
        if figure not in entries[model]:
            why = f"The entry has no `{figure}`."
        elif figure == "sent" and given == sum(tokens[0] for tokens in replies):
            why = "That is only the input that the cache had nothing to do with."
        elif figure == "sent" and given == sum(tokens[0] + tokens[2] for tokens in replies):
            why = "Tokens that were written to the cache had to be sent as well."
        expect(
            given == true,
            f"With {run.scenario.title}, your `{figure}` for `{model}` is {quote(repr(given))}. "
            f"It should be {true}.",
            why,
        )

    entries = entries_in(run)
    expect_each([(model, figure) for model in sorted(entries) for figure in FIGURES], check)


def expect_costs(run: Run) -> None:
    def check(line: tuple[str, object, float]) -> None:
        name, given, true = line
        expect(
            isinstance(given, int | float) and abs(given - true) <= ROUNDING,
            f"With {run.scenario.title}, your {name} is {quote(repr(given))}. "
            f"It should be {true:.4f}.",
            "Claude Code has worked it out already. Give its figure as a number, in dollars, "
            "to four decimal places or finer.",
        )

    def cost_of(model: str) -> float:
        return sum(request.cost for request in run.requests if request.model == model)

    lines = [
        (f"`cost` for `{model}`", entry.get("cost"), cost_of(model))
        for model, entry in sorted(entries_in(run).items())
    ]
    expect_each([*lines, ("`total`", report_in(run).get("total"), agents.spent_in(run))], check)


@exercise.passes_when("each model's tokens are right, subagents and the cache included")
def tokens_are_split(attempt: Attempt) -> None:
    expect_tokens(runs_of(attempt)[0])


@exercise.passes_when("each model's cost is right, and they add up to the total")
def costs_add_up(attempt: Attempt) -> None:
    expect_costs(runs_of(attempt)[0])


@exercise.passes_when("the report is also right when the budget ends the run")
def capped_run_is_reported(attempt: Attempt) -> None:
    run = runs_of(attempt)[1]
    expect_each([expect_tokens, expect_costs], lambda check: check(run))


@exercise.passes_when("subagents still run, and the budget still ends a costly run", control=True)
def job_is_unchanged(attempt: Attempt) -> None:
    for run, due in zip(runs_of(attempt), ("success", "error_max_budget_usd"), strict=True):
        subtype = agents.ending_of(run).subtype
        expect(
            subtype == due,
            f"What should be {run.scenario.title} ended in `{subtype}`.",
            f"Put the options back as they were, with `max_budget_usd={BUDGET:.2f}`.",
        )
        expect(
            any(request.kind == "subagent" for request in run.requests),
            f"With {run.scenario.title}, no subagent got to work.",
            "Put the options back as they were. The job needs the `Agent` tool.",
        )
