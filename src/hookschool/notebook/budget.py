"""A chart of what a retry loop costs, turn by turn, under caps that the learner sets."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import ipywidgets as widgets

from hookschool.harness import HarnessError, Prompt, Say, read
from hookschool.notebook.display import Shown, at_rest
from hookschool.notebook.rerun import redraw_with
from hookschool.notebook.runs import play
from hookschool.render.html import render

# Each attempt leaves its output in the conversation, and each request sends all of it again.
LOOP_TOKENS = [(8_000 * turn, 400) for turn in range(1, 13)]

_TEXT_WIDTH = 30
_ENDED_BY = {
    "error_max_turns": "The turn cap ended the run",
    "error_max_budget_usd": "The budget ended the run",
    "success": "No cap was reached, and the script ran out",
}


@dataclass(frozen=True)
class Turn:
    number: int
    context: int
    cost: float
    total: float


@dataclass(frozen=True)
class Chart:
    turns: tuple[Turn, ...]  # of the whole loop, also those that a cap prevented
    budget: float
    sent: int
    spent: float
    subtype: str

    @property
    def scale(self) -> float:
        return max(self.turns[-1].total, self.budget)

    @property
    def summary(self) -> str:
        over = self.spent - self.budget
        overshoot = f", which is `${over:.3f}` over the budget" if self.budget and over > 0 else ""
        return (
            f"{_ENDED_BY[self.subtype]} after turn {self.sent}: `{self.subtype}`. "
            f"It cost `${self.spent:.3f}`{overshoot}."
        )


@cache
def _priced_turns() -> tuple[Turn, ...]:
    """Claude Code reports its total once a prompt, so each turn is priced as a prompt."""
    script = [step for tokens in LOOP_TOKENS for step in (Prompt("Again."), Say("No.", tokens))]
    totals = [0.0, *(ending.cost for ending in play({}, *script).endings)]
    return tuple(
        Turn(number, context, totals[number] - totals[number - 1], totals[number])
        for number, (context, _) in enumerate(LOOP_TOKENS, start=1)
    )


@cache
def _chart(max_turns: int, budget: float) -> Chart:
    *attempts, last = LOOP_TOKENS
    flags = [f"--max-turns={max_turns}", *([f"--max-budget-usd={budget}"] if budget else [])]
    # Reads, because a command could still be starting when the budget ends the session.
    script = [replace(read("test.log"), tokens=tokens) for tokens in attempts]
    run = play({"test.log": "1 failed\n"}, *script, Say("I give up.", last), flags=flags)
    if run.trouble:
        raise HarnessError(run.trouble)
    ending = run.endings[-1]
    return Chart(_priced_turns(), budget, len(run.requests), ending.cost, ending.subtype)


def _text(chart: Chart) -> str:
    lines = [chart.summary.replace("`", ""), "turn  context    reply    total"]
    for turn in chart.turns:
        sent = turn.number <= chart.sent
        bar = ("█" if sent else "·") * max(round(_TEXT_WIDTH * turn.total / chart.scale), 1)
        figures = f"{turn.number:4} {turn.context:8,}   ${turn.cost:.3f}   ${turn.total:.3f}"
        lines.append(f"{figures}  {bar}{'' if sent else ' never sent'}")
    return "\n".join(lines)


def _slider(kind: Any, name: str, value: float, **limits: Any) -> Any:
    return kind(
        value=value,
        min=0,
        description=name,
        continuous_update=False,  # each new value is a real run
        style={"description_width": "9em"},
        layout={"width": "34em", "max_width": "95%"},
        **limits,
    )


def budget_chart(max_turns: int = 0, max_budget_usd: float = 0) -> Shown:
    """Each move of a slider plays the loop on Claude Code under those caps. 0 is no cap."""
    turns = _slider(widgets.IntSlider, "max_turns", max_turns, max=len(LOOP_TOKENS))
    budget = _slider(widgets.FloatSlider, "max_budget_usd", max_budget_usd, max=2, step=0.05)

    def current() -> Chart:
        return _chart(turns.value, round(budget.value, 2))

    chart = current()
    picture = widgets.HTML(render("budget.html", chart=chart))
    redraw = redraw_with(picture, lambda: render("budget.html", chart=current()))
    turns.observe(redraw, "value")
    budget.observe(redraw, "value")
    box = widgets.VBox([turns, budget, widgets.Label("A slider at 0 sets no cap."), picture])
    resting = at_rest("get the sliders", picture.value)
    return Shown(_text(chart), picture.value, widget=box, resting=resting)
