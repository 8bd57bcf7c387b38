"""Widgets that make the learner think first: predictions, and hints one at a time."""

from collections.abc import Mapping
from typing import Any

import ipywidgets as widgets

from hookschool import catalog, workspace
from hookschool.notebook.display import Shown
from hookschool.render.html import prose, render


def _paragraph(html: str = "") -> Any:
    return widgets.HTML(_spaced(html))


def _spaced(html: str) -> str:
    return f'<div style="line-height:1.55">{html}</div>' if html else ""


def predict(question: str, options: Mapping[str, str], answer: int) -> Shown:
    """A question whose every option is explained. `answer` counts from 1."""
    right = list(options)[answer - 1]
    labels = [(option.replace("`", ""), option) for option in options]
    choices = widgets.RadioButtons(options=labels, value=None, layout={"width": "auto"})
    reply = _paragraph()

    def explain(change: Any) -> None:
        verdict = "✓ Right." if change.new == right else "✗ Not quite."
        reply.value = _spaced(f"<b>{verdict}</b> {prose(options[change.new])}")

    choices.observe(explain, "value")
    box = widgets.VBox(
        [_paragraph(f"<b>Predict.</b> {prose(question)}"), choices, reply],
        layout={"border_left": "5px solid #4a8fe0", "padding": "4px 12px"},
    )
    text = "\n".join([question, *(f"- {option}" for option in options)])
    page = render("question.html", question=question, options=options, answer=right)
    return Shown(text, page, widget=box)


def hints(name: str) -> Shown:
    """A button that gives an exercise's hints one at a time."""
    entry = catalog.find(name)
    all_hints = entry.exercise.hints
    given = widgets.VBox()
    button = widgets.Button(description="Show a hint")

    def reveal(_: object) -> None:
        count = len(given.children) + 1
        if here := workspace.Workspace.if_any():
            workspace.record_hint(here, entry, count)
        lines = [f"<b>Hint {count} of {len(all_hints)}.</b> {prose(all_hints[count - 1])}"]
        if count == len(all_hints):
            lines.append(prose(f'Still stuck? Run `solution("{name}")` in a new cell.'))
            button.layout.display = "none"
            button.disabled = True
        button.description = "Another hint"
        given.children += (_paragraph("<br>".join(lines)),)

    button.on_click(reveal)
    text = f"{len(all_hints)} hints for {name}"
    return Shown(text, render("hints.html", hints=all_hints), widget=widgets.VBox([given, button]))
