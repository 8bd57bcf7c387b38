"""Inputs that an answer cannot have copied from its grader."""

import hashlib

from hookschool.grading.attempt import Attempt


def unseen(attempt: Attempt, length: int = 6) -> str:
    """Hex digits that are the same for the same answer, and change when they are put into it."""
    contents = b"".join(file.data for _, file in sorted(attempt.files.items()))
    return hashlib.sha256(contents).hexdigest()[:length]
