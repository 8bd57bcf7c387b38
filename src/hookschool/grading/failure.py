"""How a criterion says no: what happened, then why and where to look."""

from collections.abc import Sequence
from typing import NoReturn

from hookschool.diagnosis import Finding

# An explanation in the grader's own words, or the diagnosis's findings with the root cause first.
Why = str | Sequence[Finding]


class Failure(Exception):
    def __init__(self, what: str, why: Why = "") -> None:
        cause = why if isinstance(why, str) else next(iter(why), "")
        self.detail = f"{what}\n{cause}".strip()
        self.mistake = cause.kind if isinstance(cause, Finding) else ""
        super().__init__(self.detail)


def fail(what: str, why: Why = "") -> NoReturn:
    raise Failure(what, why)


def expect(condition: object, what: str, why: Why = "") -> None:
    if not condition:
        fail(what, why)
