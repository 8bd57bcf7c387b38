"""What a homework's notebook has in place of a lesson's."""

from hookschool import catalog
from hookschool.notebook.display import Shown
from hookschool.render.html import render


def hints(name: str) -> Shown:
    """Folded up, and with no offer of a solution after the last."""
    all_hints = catalog.find(name).exercise.hints
    return Shown(f"{len(all_hints)} hints for {name}", render("hints.html", hints=all_hints))
