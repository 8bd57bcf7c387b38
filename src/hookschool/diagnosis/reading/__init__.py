"""Read a project: its files, the handlers in them, and what Claude Code accepts of them."""
