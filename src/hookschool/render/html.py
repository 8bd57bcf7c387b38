"""Reports and timelines as HTML fragments.

Styles are inline, since JupyterLab drops <style> from an untrusted notebook. Text keeps the page's
own colour and tints are translucent, so one fragment suits both the light and the dark theme.
"""

import html
import re
from collections.abc import Iterator
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from hookschool.grading import Report
from hookschool.harness import Run
from hookschool.render import words
from hookschool.render.timeline.layout import picture_of
from hookschool.render.timeline.sequence import timeline_of

_MONO = "font-family:monospace;font-size:0.95em"
_TINT = "background-color:rgba(128,128,128,0.13)"
_STYLES = {
    "code": f"{_MONO};{_TINT};padding:0 3px;border-radius:3px;white-space:pre-wrap",
    "block": f"{_MONO};{_TINT};padding:6px 8px;margin:2px 0 6px 0;white-space:pre-wrap",
}
_COLOURS = {"plain": "#8a8a8a", "good": "#2e9e55", "stop": "#e0524a", "warn": "#d18f00"}


def prose(text: str) -> Markup:
    """Escape a message, keep its line breaks, and set what is in backticks as code."""
    escaped = str(escape(words.visible(text))).replace("\n", "<br>")
    return Markup(re.sub(r"`([^`]+)`", rf'<code style="{_STYLES["code"]}">\1</code>', escaped))


def as_text(text: str) -> Markup:
    """For between tags only. Quotes stay as they are, which makes a payload a third smaller."""
    return Markup(html.escape(words.visible(text), quote=False))


def _shown(value: object) -> object:
    return value if isinstance(value, Markup) else words.visible(str(value))


_templates = Environment(
    loader=PackageLoader("hookschool.render"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=_shown,
)
_templates.filters.update(prose=prose, as_text=as_text)
_templates.globals.update(style=_STYLES, colour=_COLOURS, words=words)
_templates.globals["picture_of"] = lambda run: picture_of(timeline_of(run))


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(**values)


def render_in_parts(template: str, **values: Any) -> Iterator[str]:
    """For a page that grows with the class."""
    return _templates.get_template(template).generate(**values)


def report_html(report: Report) -> str:
    return render("report.html", report=report)


def timeline_html(run: Run) -> str:
    return render("timeline.html", run=run, is_asked_for=False)
