"""The kind of error that is shown without a traceback."""


class ExplainedError(Exception):
    """Its message says all that a user needs to know."""
