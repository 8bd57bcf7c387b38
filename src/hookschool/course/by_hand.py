"""A task that is answered in words, and marked by a person."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from hookschool.course.entry import Entry
from hookschool.harness import File, Files

ANSWER_FILE = "answer.md"
TASK_NAME = r"[a-z][a-z0-9_]{0,49}"  # it names a folder and a column
_PLACEHOLDER = "Replace this line with your answer."  # a `%%save` cell cannot be empty


@dataclass(frozen=True)
class ByHand:
    task: str
    rubric: Mapping[str, float]  # the points, by what earns them

    @property
    def points(self) -> float:
        return sum(self.rubric.values())


class WrittenEntry(Entry):
    """Such a task's folder in a workspace. It has no grader and no solution."""

    @cached_property
    def starter(self) -> Files:
        return {ANSWER_FILE: File(f"{_PLACEHOLDER}\n".encode())}


def written_text(files: Files) -> str:
    """What the student wrote. Empty if it is nothing."""
    text = files[ANSWER_FILE].text if ANSWER_FILE in files else ""
    return "\n".join(line for line in text.splitlines() if line.strip() != _PLACEHOLDER).strip()
