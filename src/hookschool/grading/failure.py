"""How a criterion says no: what happened, then why and where to look."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn, TypeVar

from hookschool.diagnosis import Finding

# An explanation in the grader's own words, or the diagnosis's findings with the root cause first.
Why = str | Sequence[Finding]
_Item = TypeVar("_Item")


class Failure(Exception):
    def __init__(self, what: str, why: Why = "") -> None:
        cause = why if isinstance(why, str) else next(iter(why), "")
        self.detail = f"{what}\n{cause}".strip()
        self.mistake = cause.kind if isinstance(cause, Finding) else ""
        self.share: float | None = None  # of the criterion's inputs that were right, if counted
        super().__init__(self.detail)


def fail(what: str, why: Why = "") -> NoReturn:
    raise Failure(what, why)


def expect(condition: object, what: str, why: Why = "") -> None:
    if not condition:
        fail(what, why)


@contextmanager
def asserts_as_failures() -> Iterator[None]:
    """An `assert` without a message stays a crash, since it has nothing to tell a learner."""
    try:
        yield
    except AssertionError as error:
        if not str(error):
            raise
        raise Failure(str(error)) from error


@contextmanager
def symptom_only() -> Iterator[None]:
    """The first line of a failure says what happened, and the rest would say why."""
    try:
        with asserts_as_failures():
            yield
    except Failure as failure:
        symptom = Failure(failure.detail.partition("\n")[0])
        symptom.share = failure.share
        raise symptom from None


def expect_each(items: Iterable[_Item], check: Callable[[_Item], object]) -> None:
    """Check every item. The first failure is the one shown, and the others earn their share."""
    failures, shares = [], []
    for item in items:
        try:
            with asserts_as_failures():
                check(item)
            shares.append(1.0)
        except Failure as failure:
            failures.append(failure)
            shares.append(failure.share or 0.0)
    if failures:
        failures[0].share = sum(shares) / len(shares)
        raise failures[0]
