"""Stamp a verdict or a zip with its files, so that Lab can mark it as old once they change."""

from dataclasses import dataclass
from html import escape
from typing import Literal

from hookschool.grading import Report
from hookschool.render.html import report_html


@dataclass(frozen=True)
class StampedReport(Report):
    stamp: str = ""


def stamped(html: str, stamp: str, kind: Literal["verdict", "zip"]) -> str:
    """A class and a text, because Lab strips other attributes from a notebook that it reopens."""
    return (
        f'<div class="hookschool-stamped hookschool-{kind}"><span class="hookschool-stamp" '
        f'style="display:none">{escape(stamp)}</span><div>{html}</div></div>'
    )


def verdict_html(report: Report) -> str:
    html = report_html(report)
    return stamped(html, report.stamp, "verdict") if isinstance(report, StampedReport) else html
