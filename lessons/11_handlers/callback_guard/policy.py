"""The team's rule for shell commands."""

import shlex
from pathlib import Path


def objection(command):
    """Why this command must not run, or None if it may."""
    forbidden = Path(__file__).with_name("forbidden.txt").read_text().split()
    for word in shlex.split(command):
        if word in forbidden:
            return f"`{word}` destroys data. List the files, and leave the rest to a person."
    return None
