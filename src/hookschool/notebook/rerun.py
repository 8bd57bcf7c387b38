"""What the widgets that make real runs share."""

from collections.abc import Callable
from typing import Any

from hookschool.errors import ExplainedError
from hookschool.render.html import prose


def redraw_with(picture: Any, draw: Callable[[], str]) -> Callable[[object], None]:
    """A handler that dims an HTML widget while `draw` runs, and then shows what it returns."""

    def redraw(_: object) -> None:
        picture.value = f'<div style="opacity:0.35">{picture.value or "Running…"}</div>'
        try:
            picture.value = draw()
        except (ExplainedError, OSError) as error:
            picture.value = prose(str(error))  # raised here, it would only reach the log console

    return redraw
