"""A course's own faults."""

from pathlib import Path

from hookschool.errors import ExplainedError


class CourseError(ExplainedError):
    """A manifest or a grader is broken. The message names its file and line."""

    traceback = ""  # of a grader that crashed, for its author


def fault_at(path: Path, line: int, message: str) -> CourseError:
    return CourseError(f"{path}:{line}: {message}")
