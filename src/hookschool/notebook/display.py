"""A cell's result in every form that a reader may need."""

from dataclasses import dataclass
from typing import Any

from hookschool.notebook.running_cell import is_watched
from hookschool.render.html import render

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


@dataclass(frozen=True, repr=False)
class Shown:
    """A live kernel shows the widget. GitHub and the tests see the HTML and the text.

    `resting` is the HTML that a learner's notebook keeps, for when the widget's kernel has gone.
    """

    text: str
    html: str | None = None
    markdown: str | None = None
    widget: Any = None
    resting: str | None = None

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        view = self.widget and self.widget._repr_mimebundle_()[WIDGET_VIEW]
        html = self.resting if self.resting and is_watched() else self.html
        forms = {"text/html": html, "text/markdown": self.markdown, WIDGET_VIEW: view}
        return {"text/plain": self.text} | {kind: form for kind, form in forms.items() if form}


def at_rest(purpose: str, html: str = "") -> str:
    """What a widget showed, and below it "Run this cell to" and the purpose."""
    return render("resting.html", html=html, purpose=purpose)


def keep_for_rest(widget: Any, resting: str) -> None:
    """Replace what a widget that is on show leaves behind. The course's Lab extension listens."""
    widget.send({"resting": resting})


def scroll_to(widget: Any) -> None:
    """Ask the course's Lab extension to bring the top of a widget's cell onto the screen."""
    widget.send({"scroll": True})
