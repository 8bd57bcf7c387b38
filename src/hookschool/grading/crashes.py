"""Describe a grader's crash: in a few words for a learner, and in full for its author."""

from pathlib import Path
from traceback import TracebackException

_PACKAGE = Path(__file__).parents[1]
_MOST_CHARACTERS = 200


def summary_of(error: BaseException) -> str:
    words = error.msg if isinstance(error, SyntaxError) else str(error)
    if isinstance(error, AssertionError) and not words:
        words = "an `assert` without a message failed"
    first_line = words.partition("\n")[0][:_MOST_CHARACTERS].rstrip(".")
    return f"{type(error).__name__}: {first_line}".removesuffix(": ")


def traceback_of(error: BaseException) -> str:
    """From the grader's own code on."""
    trace = TracebackException.from_exception(error)
    while trace.stack and Path(trace.stack[0].filename).parents[1:2] == (_PACKAGE,):
        del trace.stack[0]
    return "".join(trace.format()).rstrip()
