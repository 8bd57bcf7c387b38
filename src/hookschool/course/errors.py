"""A course's own faults."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from hookschool.errors import ExplainedError


class CourseError(ExplainedError):
    """A manifest or a grader is broken. The message names its file and line."""

    traceback = ""  # of a grader that crashed, for its author


def fault_at(path: Path, line: int, message: str) -> CourseError:
    return CourseError(f"{path}:{line}: {message}")


def suggestion(word: str, known: Iterable[str], otherwise: str) -> str:
    close = get_close_matches(word.lower(), list(known), n=1, cutoff=0.7)
    return f"Did you mean `{close[0]}`?" if close else otherwise
