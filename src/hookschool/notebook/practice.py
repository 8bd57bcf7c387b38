"""The practice notebook's panel. Only a button adds a second variant, so Run All adds none."""

import re
import time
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
from hookschool.render.words import STATUS
from hookschool.workspace import Workspace
from hookschool.workspace.practice import add_variant, looking_ahead, neediest_family, why_chosen
from hookschool.workspace.progress import standing_of

_BY_MISTAKES = ""
_DOUBLE_CLICK_SECONDS = 1.0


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
        self._shown: str | None = None
        self._ignore_clicks_until = 0.0
        add = widgets.Button(description="New exercise")
        add.on_click(self._explaining(self._add_once))
        self._on_choice = self._explaining(self._show_chosen)
        self._chosen.observe(self._on_choice, "value")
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
        self._note.value = prose(f"Added `{variant.id}`. {why} {looking_ahead(here, variant)}")

    def _add_once(self) -> None:
        # Counted from the end, since a second click waits in the kernel's queue for the first.
        if time.monotonic() >= self._ignore_clicks_until:
            self.add()
            self._ignore_clicks_until = time.monotonic() + _DOUBLE_CLICK_SECONDS

    def show_newest(self) -> None:
        self._list_exercises(Workspace.find().course.practice[-1].id)

    def _list_exercises(self, chosen: str) -> None:
        """Newest first, each with its standing."""
        here = Workspace.find()
        options = []
        for variant in reversed(here.course.practice):
            mark, words = STATUS[standing_of(here, variant)]
            options.append((f"{mark} {variant.id}: {words}", variant.id))
        # New options choose their first, which would clear the verdict on the screen.
        self._chosen.unobserve(self._on_choice, "value")
        self._chosen.options = options
        self._chosen.value = chosen
        self._chosen.observe(self._on_choice, "value")
        if chosen != self._shown:
            self._show_chosen()

    def _show_chosen(self) -> None:
        self._work.children = ()
        self._note.value = ""
        self._shown = name = self._chosen.value
        if name is None:
            return
        self.text = _page(Workspace.find().course.find(name))
        # In an Output, unlike in an HTML widget, Lab opens a link to a file in its editor.
        shown = {"output_type": "display_data", "data": {"text/markdown": self.text}}
        page = widgets.Output(outputs=({**shown, "metadata": {}},))
        button, report = widgets.Button(description="Check"), widgets.HTML()
        button.on_click(redraw_with(report, lambda: verdict_html(check(name))))
        button.on_click(self._explaining(lambda: self._list_exercises(name)))
        self._work.children = (page, button, report, hints(name).widget)

    def _explaining(self, action: Callable[[], None]) -> Callable[[Any], None]:
        def handle(_: object) -> None:
            try:
                action()
            except (ExplainedError, OSError) as error:  # raised, it would reach only Lab's log
                self.text = str(error)
                self._note.value = prose(self.text)

        return handle
