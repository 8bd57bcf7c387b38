"""A call that is derived from a case."""

from dataclasses import dataclass
from typing import Any

from hookschool.cases.case import CALLS, Case
from hookschool.testing.harder.kinds import Kind

_ABOUT_THE_CALL = (*CALLS, "content", "old", "new", "input", "really_run", "notification")


@dataclass(frozen=True)
class Variant:
    origin: Case
    kind: Kind
    call: str  # as a report shows it
    case: Case
    # For a look-alike, the same call without the likeness. A guard may forbid that on purpose.
    control: Case | None = None


def circumstances_of(case: Case) -> dict[str, Any]:
    """All that happens in a case but its call."""
    return {key: value for key, value in case.happening.items() if key not in _ABOUT_THE_CALL}
