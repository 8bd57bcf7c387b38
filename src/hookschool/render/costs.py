"""What each hook costs, as text."""

import os
from collections.abc import Iterator

from hookschool.render.excerpts import gist
from hookschool.testing.costs import Cost, Costs


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def cost_lines(cost: Cost) -> Iterator[str]:
    # Inside a lesson's own run, what is printed has to be the same every time.
    timed = "HOOKSCHOOL_RUN" not in os.environ
    if cost.runs:
        time = [f"median {cost.median_ms:,} ms"] if timed and cost.median_ms is not None else []
        told = f"tells the model up to {counted(cost.characters_told, 'character')}"
        parts = [counted(cost.runs, "run"), *time]
        yield ", ".join([*parts, told if cost.characters_told else "tells the model nothing"])
    yield from (f"! {remark}" for remark in cost.remarks(timed))


def costs_text(costs: Costs) -> str:
    lines = []
    for cost in costs.hooks:
        if own := [f"      {line}" for line in cost_lines(cost)]:
            lines += [f"  {cost.handler.event}  {gist(cost.handler.command)}", *own]
    return "\n".join(["What the hooks cost:", *lines]) if lines else ""
