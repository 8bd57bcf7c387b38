"""Partial credit for a near miss that no count of inputs can measure."""

from collections.abc import Iterator
from contextlib import contextmanager

from hookschool.grading.failure import Failure


@contextmanager
def worth(share: float) -> Iterator[None]:
    """A failure in this block still earns this share of its criterion, for the work before it."""
    try:
        yield
    except Failure as failure:
        failure.share = max(failure.share or 0.0, share)
        raise
