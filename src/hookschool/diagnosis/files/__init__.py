"""Faults that a project's files show."""
