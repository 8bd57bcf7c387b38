"""A workshop's live board. The learner's side is in `workspace.sharing`."""
