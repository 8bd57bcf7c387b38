"""What goes wrong in a workspace."""


class WorkspaceError(Exception):
    """Something that the learner can put right. The message says how."""
