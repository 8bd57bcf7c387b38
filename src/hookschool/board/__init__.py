"""A workshop's live board: the host's end, the learner's end, and the messages between them."""
