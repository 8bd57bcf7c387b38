"""A course on Claude Code hooks and Agent SDK budgets, graded on the real Claude Code."""

__version__ = "0.3.0"
