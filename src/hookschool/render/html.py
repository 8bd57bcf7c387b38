"""Reports and timelines as HTML fragments.

Styles are inline, since JupyterLab drops <style> from an untrusted notebook. Text keeps the page's
own colour and tints are translucent, so one fragment suits both the light and the dark theme.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from hookschool.grading import Report
from hookschool.harness import Prompted, Run
from hookschool.render import words
from hookschool.render.excerpts import gist
from hookschool.render.text import timeline_text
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


def _folds_of(runs: Sequence[Run]) -> list[tuple[str, Run]]:
    """Each with its title. Runs that share a title are told apart, or shown once if they match."""
    uses = Counter(run.scenario.title for run in runs)
    folds: dict[str, tuple[str, Run]] = {}
    for run in runs:
        if uses[title := run.scenario.title] == 1:
            folds[title] = title, run
            continue
        steps = [call.label for call in run.calls]
        steps = steps or [each.text for each in run.timeline if isinstance(each, Prompted)]
        start = f"starting with {gist(steps[0])}" if steps else ""
        folds.setdefault(timeline_text(run), (", ".join(filter(None, (title, start))), run))
    return list(folds.values())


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
_templates.globals.update(style=_STYLES, colour=_COLOURS, words=words, folds_of=_folds_of)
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
