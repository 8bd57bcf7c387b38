"""What goes wrong in a workspace."""

from hookschool.errors import ExplainedError


class WorkspaceError(ExplainedError):
    """Something that the learner can put right. The message says how."""
