"""The harness's own failure."""

from hookschool.errors import ExplainedError


class HarnessError(ExplainedError):
    """A run could not be made or trusted, through no fault of the files under test."""


class Starved(HarnessError):
    """The machine, and not the files under test, may have decided how a run went."""
