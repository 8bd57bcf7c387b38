"""Partial credit for a near miss that no count of inputs can measure."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from hookschool.grading.failure import Failure, Why, asserts_as_failures, fail


@contextmanager
def worth(share: float) -> Iterator[None]:
    """A failure in this block still earns this share of its criterion, for the work before it."""
    try:
        with asserts_as_failures():
            yield
    except Failure as failure:
        failure.share = max(failure.share or 0.0, share)
        raise


def fail_halfway(what: str, why: Why = "") -> NoReturn:
    """Fail an input for which the hook did much of its job. It earns half its credit."""
    with worth(0.5):
        fail(what, why)
