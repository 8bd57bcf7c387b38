"""A cell's result in every form that a reader may need."""

from dataclasses import dataclass
from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


@dataclass(frozen=True, repr=False)
class Shown:
    """A live kernel shows the widget. GitHub and the tests see the HTML and the text."""

    text: str
    html: str | None = None
    markdown: str | None = None
    widget: Any = None

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        view = self.widget and self.widget._repr_mimebundle_()[WIDGET_VIEW]
        forms = {"text/html": self.html, "text/markdown": self.markdown, WIDGET_VIEW: view}
        return {"text/plain": self.text} | {kind: form for kind, form in forms.items() if form}
