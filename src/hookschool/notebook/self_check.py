"""The self-check's two forms, and what comes of each."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets

from hookschool.board.learner.joining import about_the_self_check
from hookschool.course import CourseError
from hookschool.course.self_check import FORMS, Form, Idea, in_order
from hookschool.notebook.display import Shown, at_rest, keep_for_rest, scroll_to
from hookschool.render.html import prose, render
from hookschool.workspace import Workspace
from hookschool.workspace.self_check import begin_again, choose, finish, sittings

NO_IDEA = "I do not know."


def self_check(form: Form) -> Shown:
    """`before` the lessons or `after` them. Each choice is kept at once, and judged at the end."""
    here = Workspace.find()
    if form not in FORMS:
        raise CourseError('The self-check has two forms: "before" and "after".')
    if not here.course.ideas:
        raise CourseError("This course has no self-check.")
    sheet = _Sheet(here, form)
    text = f"In JupyterLab, {len(here.course.ideas)} questions appear here."
    return Shown(text, widget=sheet.box, resting=sheet.draw())


class _Sheet:
    def __init__(self, here: Workspace, form: Form) -> None:
        self.box = widgets.VBox()
        self._here, self._form = here, form
        self._ideas = in_order(here.course.ideas, form)
        self._radios: dict[str, Any] = {}
        self._remark = widgets.HTML()

    def draw(self) -> str:
        """Gives what is to stay on the page once the kernel has gone."""
        both = sittings(self._here)
        self._remark.value = ""
        if (draft := both[self._form].draft) is None:
            course, orders = self._here.course, partial(in_order, self._here.course.ideas)
            page = render(
                "self_check_result.html", course=course, form=self._form, both=both, ideas=orders
            )
            again = self._button("Take it again", self._begin_again)
            self.box.children = [widgets.HTML(page), again, self._remark]
            return at_rest("take it again", page)
        questions = [
            self._question(number, idea, draft.get(idea.id))
            for number, idea in enumerate(self._ideas, 1)
        ]
        notice = widgets.HTML(prose(about_the_self_check(self._here)))
        done = self._button("Finish", self._finish)
        self.box.children = [*questions, notice, done, self._remark]
        return at_rest("see the questions, with your choices so far")

    def _question(self, number: int, idea: Idea, earlier: str | None) -> Any:
        puzzle = idea.puzzles[self._form]
        texts = [*(option.text for option in puzzle.options), NO_IDEA]
        radios = self._radios[idea.id] = widgets.RadioButtons(
            options=[(text.replace("`", ""), text) for text in texts],
            value=earlier if earlier in texts else None,
            layout={"width": "auto"},
        )
        keep = self._saying_errors(lambda: choose(self._here, self._form, idea.id, radios.value))
        radios.observe(keep, "value")
        page = render("self_check_question.html", number=number, puzzle=puzzle)
        edge = {"border_left": "5px solid #4a8fe0", "padding": "4px 12px", "margin": "0 0 16px 0"}
        return widgets.VBox([widgets.HTML(page), radios], layout=edge)

    def _finish(self) -> None:
        choices = {idea.id: self._radios[idea.id].value for idea in self._ideas}
        if missing := [str(n) for n, choice in enumerate(choices.values(), 1) if choice is None]:
            self._remark.value = f"Still open: {', '.join(missing)}. “{NO_IDEA}” is an answer too."
            return
        finish(self._here, self._form, choices)
        self._turn_page()

    def _begin_again(self) -> None:
        begin_again(self._here, self._form)
        self._turn_page()

    def _turn_page(self) -> None:
        scroll_to(self.box)  # the button is at the foot, which may be screens below the new page
        keep_for_rest(self.box, self.draw())

    def _button(self, text: str, act: Callable[[], None]) -> Any:
        button = widgets.Button(description=text)
        button.on_click(self._saying_errors(act))
        return button

    def _saying_errors(self, act: Callable[[], None]) -> Callable[[object], None]:
        def handler(_: object) -> None:
            try:
                act()
            except OSError as error:  # raised here, it would only reach the log console
                self._remark.value = prose(f"That could not be saved: {error}")

        return handler
