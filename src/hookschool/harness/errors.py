"""The harness's own failure."""


class HarnessError(Exception):
    """A run could not be made or trusted, through no fault of the files under test."""
