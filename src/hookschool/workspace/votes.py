"""What a learner chose for each question."""

from contextlib import suppress

from hookschool.course import Question
from hookschool.workspace import journal
from hookschool.workspace.folder import Workspace


def record_vote(workspace: Workspace, question: Question, choice: int) -> None:
    with suppress(OSError):  # an option is still explained on a full disk
        journal.append(workspace, "vote", question=question.id, choice=choice)


def last_vote(workspace: Workspace, question: Question) -> int | None:
    """None too if the question has lost that option since."""
    choices = [
        event.get("choice")
        for event in journal.read(workspace)
        if event.get("kind") == "vote" and event.get("question") == question.id
    ]
    return choices[-1] if choices and choices[-1] in range(1, len(question.options) + 1) else None
