"""The practice notebook's panel. Only a button adds a second variant, so Run All adds none."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import ipywidgets as widgets

from hookschool.course import Entry
from hookschool.errors import ExplainedError
from hookschool.notebook.display import Shown, at_rest
from hookschool.notebook.exercises import check, task
from hookschool.notebook.prompts import hints
from hookschool.notebook.rerun import redraw_with
from hookschool.notebook.stamped import verdict_html
from hookschool.render.html import prose
from hookschool.workspace import Workspace
from hookschool.workspace.practice import add_variant, neediest_family, why_chosen

_BY_MISTAKES = ""


def practice() -> Shown:
    """The newest variant, and buttons to check it and to add another."""
    panel = _Panel()
    if Workspace.find().course.practice:
        panel.show_newest()
    else:
        panel.add()
    return Shown(panel.text, widget=panel.box, resting=at_rest("go on with your newest exercise"))


def _literal(text: str) -> str:
    """For Markdown. In backticks, a link would not look like one."""
    return re.sub(r"[\\`*_\[\]<$]", lambda found: f"&#{ord(found[0])};", text)


def _page(entry: Entry) -> str:
    """Markdown, with links from the practice notebook to the files."""
    names = sorted(set(entry.starter) - set(entry.exercise.supplied))
    links = ", ".join(f"[{_literal(name)}]({quote(f'{entry.id}/{name}')})" for name in names)
    return (
        f"## {entry.exercise.title}\n\n{task(entry.id).text}\n\n"
        f"**Open, edit and save** {links}. They are in `{entry.folder}/`."
    )


class _Panel:
    def __init__(self) -> None:
        families = Workspace.find().course.families
        topics = [(f"{each.id}: {each.family.title}", each.id) for each in families]
        wide = {"width": "32em", "max_width": "100%"}
        self._topic = widgets.Dropdown(
            description="Topic",
            options=[("Where I have made the most mistakes", _BY_MISTAKES), *topics],
            layout=wide,
        )
        self._chosen = widgets.Dropdown(description="Exercise", layout=wide)
        self._note = widgets.HTML()
        self._work = widgets.VBox()
        self.text = ""
        add = widgets.Button(description="New exercise")
        add.on_click(self._explaining(self.add))
        self._chosen.observe(self._explaining(self._show_chosen), "value")
        adding = widgets.HBox([self._topic, add], layout={"flex_flow": "row wrap"})
        self.box = widgets.VBox([adding, self._chosen, self._note, self._work])

    def add(self) -> None:
        here = Workspace.find()
        if self._topic.value == _BY_MISTAKES:
            family, mistakes = neediest_family(here)
            why = why_chosen(mistakes)
        else:
            family, why = here.course.find_family(self._topic.value), ""
        variant = add_variant(here, family)
        self.show_newest()
        self._note.value = prose(f"Added `{variant.id}`. {why}")

    def show_newest(self) -> None:
        names = [variant.id for variant in reversed(Workspace.find().course.practice)]
        self._chosen.options = names
        self._chosen.value = names[0]

    def _show_chosen(self) -> None:
        self._work.children = ()
        self._note.value = ""
        name = self._chosen.value
        if name is None:
            return
        self.text = _page(Workspace.find().course.find(name))
        # In an Output, unlike in an HTML widget, Lab opens a link to a file in its editor.
        shown = {"output_type": "display_data", "data": {"text/markdown": self.text}}
        page = widgets.Output(outputs=({**shown, "metadata": {}},))
        button, report = widgets.Button(description="Check"), widgets.HTML()
        button.on_click(redraw_with(report, lambda: verdict_html(check(name))))
        self._work.children = (page, button, report, hints(name).widget)

    def _explaining(self, action: Callable[[], None]) -> Callable[[Any], None]:
        def handle(_: object) -> None:
            try:
                action()
            except (ExplainedError, OSError) as error:  # raised, it would reach only Lab's log
                self.text = str(error)
                self._note.value = prose(self.text)

        return handle
