"""The site's templates, and what pages and slides both show."""

import re
from textwrap import dedent

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from hookschool.course import Entry


def fenced(text: str, language: str = "text") -> str:
    """With a fence that nothing in the text can close."""
    fence = "`" * max([2, *map(len, re.findall(r"`+", text))]) + "`"
    return f"{fence}{language}\n{text}\n{fence}"


def literal(text: str) -> str:
    """Plain words, such as a title, for use in Markdown."""
    return re.sub(r"([\\*_\[\]<>|&])", r"\\\1", " ".join(text.split()))


def task_of(entry: Entry) -> str:
    return dedent(entry.exercise.task).strip()


templates = Environment(
    loader=PackageLoader("hookschool.authoring.site"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters.update(literal=literal, task_of=task_of)
