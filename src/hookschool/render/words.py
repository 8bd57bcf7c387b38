"""The marks and phrases that text and HTML share. A mark always stands beside a word."""

import re

from hookschool.grading import Report, Verdict

STATUS = {
    "passed": ("✓", "passed"),
    "failed": ("✗", "not yet"),
    "unchecked": ("◐", "edited, not checked"),
    "not_started": ("○", "not started"),
    "error": ("!", "could not be graded"),
}
WAITING = "Waiting for other checks on this machine to finish…"

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """Spell out control characters, which could otherwise drive a terminal or hide text."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def mark(verdict: Verdict) -> str:
    return "✓" if verdict.passed else "·" if verdict.skipped else "✗"


def detail_of(verdict: Verdict, report: Report) -> str:
    """Its detail, without advice that the failure just above has given.

    Different faults can get the same advice, so this never says that they have one cause.
    """
    what, _, why = verdict.detail.partition("\n")
    earlier = report.criteria[: report.criteria.index(verdict)]
    above = [each for each in earlier if not (each.passed or each.skipped)][-1:]
    repeated = why and any(each.detail.partition("\n")[2] == why for each in above)
    return f"{what} The advice above applies here too." if repeated else verdict.detail


def was_run(report: Report) -> bool:
    return not all(verdict.skipped for verdict in report.criteria)


def headline(report: Report) -> str:
    symbol, words = STATUS[report.status]
    if report.status == "failed":
        met = sum(verdict.passed for verdict in report.criteria)
        words += f" ({met} of {len(report.criteria)} criteria)"
    elif report.status == "not_started" and was_run(report):
        words += ". The starter's results:"
    elif report.status == "error":
        words += ", through no fault of yours"
    return f"{symbol} {report.id}: {words}"
