"""What Gradescope says of a submission: whose it is, whether it is late, and earlier scores."""

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from hookschool.classroom.intake.members import ClassroomError
from hookschool.course.assignment import plain_id


@dataclass(frozen=True)
class Metadata:
    late: bool = False
    on_time_score: float | None = None  # of the last one that was graded, before the deadline
    ids: frozenset[str] = frozenset()  # by which its students go


def read_metadata(root: Path) -> Metadata:
    path = root / "submission_metadata.json"
    if not path.is_file():
        return Metadata()
    try:
        return _parse(json.loads(path.read_bytes()))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ClassroomError(f"Gradescope's {path.name} cannot be read: {error!r}.") from error


def _parse(about: dict[str, Any]) -> Metadata:
    users = about.get("users") or []
    emails = [user.get("email") or "" for user in users]
    ids = [*emails, *(email.partition("@")[0] for email in emails)]
    ids += [str(user.get("sid") or "") for user in users]
    known = frozenset(map(plain_id, ids)) - {""}
    # A student with an extension has a deadline of their own.
    own = [(user.get("assignment") or {}).get("due_date") for user in users]
    dates = [*filter(None, own)] or [*filter(None, [about.get("assignment", {}).get("due_date")])]
    due = max(map(datetime.fromisoformat, dates), default=None)
    earlier = [
        (datetime.fromisoformat(each["submission_time"]), float(each["score"]))
        for each in about.get("previous_submissions") or []
        if each.get("score") is not None and not each.get("autograder_error")
    ]
    on_time = sorted(each for each in earlier if due is None or each[0] <= due)
    late = due is not None and datetime.fromisoformat(about["created_at"]) > due
    return Metadata(late, on_time[-1][1] if on_time else None, known)
