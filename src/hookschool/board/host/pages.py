"""A board's pages as HTML. A live page is a shell, and sections that its script fetches."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from hookschool.board.host.room import SELF_CHECK
from hookschool.board.host.views import View
from hookschool.render.html import prose


def _minutes(seconds: float) -> str:
    hours, minutes = divmod(int(seconds // 60), 60)
    if hours:
        return f"{hours} h {minutes} min"
    return f"{minutes} min" if minutes else "<1 min"


def _people(number: int) -> str:
    return "1 person" if number == 1 else f"{number} people"


_templates = Environment(
    loader=PackageLoader("hookschool.board.host"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(prose=prose, minutes=_minutes, people=_people)
_templates.globals.update(SELF_CHECK=SELF_CHECK)


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(**values)


def sections(template: str, view: View, **values: Any) -> dict[str, str]:
    """Each block of the template, by the id of the element that it fills."""
    page = _templates.get_template(template)
    context = page.new_context({"view": view, **values})
    return {name: "".join(block(context)) for name, block in page.blocks.items()}
