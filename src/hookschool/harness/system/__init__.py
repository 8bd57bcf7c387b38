"""Processes, limits and the sandbox."""
