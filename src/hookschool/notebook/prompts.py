"""Widgets that make the learner think first: predictions, and hints one at a time."""

from collections.abc import Mapping
from itertools import starmap
from typing import Any

import ipywidgets as widgets

from hookschool import catalog, workspace
from hookschool.course import CourseError, Option, Question
from hookschool.notebook.display import Shown
from hookschool.render.html import prose, render


def _paragraph(html: str = "") -> Any:
    return widgets.HTML(_spaced(html))


def _spaced(html: str) -> str:
    return f'<div style="line-height:1.55">{html}</div>' if html else ""


def predict(question: str, options: Mapping[str, str] | None = None, answer: int = 0) -> Shown:
    """Ask one of the course's questions by its id, or one that is written out in the cell."""
    if options is None:
        return _ask(catalog.course().find_question(question), workspace.Workspace.if_any())
    if not 1 <= answer <= len(options):
        raise CourseError(f"`answer` has to be the right option's number, 1 to {len(options)}.")
    return _ask(Question("", question, tuple(starmap(Option, options.items())), answer), None)


def _ask(question: Question, here: workspace.Workspace | None) -> Shown:
    """With a workspace, it records each choice and begins at the last."""
    labels = [(each.text.replace("`", ""), n) for n, each in enumerate(question.options, 1)]
    earlier = workspace.last_vote(here, question) if here else None
    choices = widgets.RadioButtons(options=labels, value=earlier, layout={"width": "auto"})
    reply = _paragraph(_verdict(question, earlier) if earlier else "")

    def explain(change: Any) -> None:
        if here:
            workspace.record_vote(here, question, change.new)
        reply.value = _spaced(_verdict(question, change.new))

    choices.observe(explain, "value")
    box = widgets.VBox(
        [_paragraph(f"<b>Predict.</b> {prose(question.text)}"), choices, reply],
        layout={"border_left": "5px solid #4a8fe0", "padding": "4px 12px"},
    )
    text = "\n".join([question.text, *(f"- {option.text}" for option in question.options)])
    return Shown(text, render("question.html", question=question), widget=box)


def _verdict(question: Question, choice: int) -> str:
    verdict = "✓ Right." if choice == question.answer else "✗ Not quite."
    return f"<b>{verdict}</b> {prose(question.options[choice - 1].why)}"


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
