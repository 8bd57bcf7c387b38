"""Widgets that make the learner think first: predictions, and hints one at a time."""

from collections.abc import Mapping
from itertools import starmap
from typing import Any

import ipywidgets as widgets

from hookschool import catalog, workspace
from hookschool.course import CourseError, Homework, Option, Question
from hookschool.notebook.display import Shown, at_rest, keep_for_rest
from hookschool.render.html import prose, render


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
    reply = widgets.HTML(_verdict(question, earlier))
    box = widgets.VBox(
        [widgets.HTML(_spaced(f"<b>Predict.</b> {prose(question.text)}")), choices, reply],
        layout={"border_left": "5px solid #4a8fe0", "padding": "4px 12px"},
    )

    def resting() -> str:
        choice = choices.value
        page = render(
            "question_at_rest.html", question=question, choice=choice, verdict=reply.value
        )
        return at_rest("choose again" if choice else "answer", page)

    def explain(change: Any) -> None:
        if here:
            workspace.record_vote(here, question, change.new)
        reply.value = _verdict(question, change.new)
        keep_for_rest(box, resting())

    choices.observe(explain, "value")
    text = "\n".join([question.text, *(f"- {option.text}" for option in question.options)])
    return Shown(text, render("question.html", question=question), widget=box, resting=resting())


def _verdict(question: Question, choice: int | None) -> str:
    if choice is None:
        return ""
    verdict = "✓ Right." if choice == question.answer else "✗ Not quite."
    return _spaced(f"<b>{verdict}</b> {prose(question.options[choice - 1].why)}")


def hints(name: str) -> Shown:
    """A button that gives an exercise's hints one at a time, after those that were given before."""
    here, course = workspace.Workspace.if_any(), catalog.course()
    entry = course.find(name)
    all_hints = entry.exercise.hints
    total = len(all_hints)
    lines = [f"<b>Hint {n} of {total}.</b> {prose(hint)}" for n, hint in enumerate(all_hints, 1)]
    if lines and not isinstance(course, Homework):
        lines[-1] += "<br>" + str(prose(f'Still stuck? Run `solution("{name}")` in a new cell.'))
    given, button = widgets.VBox(), widgets.Button()
    box = widgets.VBox([given, button])

    def show(count: int) -> str:
        shown = [_spaced(line) for line in lines[:count]]
        given.children = [widgets.HTML(html) for html in shown]
        button.description = "Another hint" if count else "Show a hint"
        if count < total:
            return at_rest("get another hint" if count else "get a hint", "".join(shown))
        button.layout.display = "none"
        button.disabled = True
        return "".join(shown)

    def reveal(_: object) -> None:
        count = min(len(given.children) + 1, total)  # a double click may outrun the last hint
        if here:
            workspace.record_hint(here, entry, count)
        keep_for_rest(box, show(count))

    button.on_click(reveal)
    resting = show(workspace.hints_given(here, entry) if here else 0)
    page = render("hints.html", hints=all_hints)
    return Shown(f"{total} hints for {name}", page, widget=box, resting=resting)
