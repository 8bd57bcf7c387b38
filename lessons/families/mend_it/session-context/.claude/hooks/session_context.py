#!/usr/bin/env python3
"""Tell Claude where the work stands when a session starts, resumes, or is cleared or compacted.

Limits:
- It is a snapshot, and does not follow what happens later in the session.
- File names, commit subjects and notes go to the model as they are. Keep secrets out of the notes.
- Long lists and notes are cut. Rules that always hold belong in CLAUDE.md.
"""

import os
import subprocess
import sys
from pathlib import Path

NOTES = [".claude/notes.md"]  # files to pass on, if they exist
COMMITS = 5
MOST_LINES = 30
MOST_CHARACTERS = 2000

UNFINISHED = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisect",
}


def git(*arguments):
    """What git prints, or None if it cannot tell."""
    command = ["git", "--no-optional-locks", "-c", "color.status=never", *arguments]
    try:
        result = subprocess.run(command, capture_output=True, timeout=5, check=True)
    except (OSError, subprocess.SubprocessError):
        return None
    return result.stdout.decode(errors="replace").rstrip()


def section(title, text):
    kept = "\n".join(text.splitlines()[:MOST_LINES])[:MOST_CHARACTERS]
    more = "\n(and more)" if len(kept) < len("\n".join(text.splitlines())) else ""
    return f"{title}:\n{kept}{more}"


def git_facts():
    folder = git("rev-parse", "--git-dir")
    if folder is None:
        return
    yield f"Branch: {git('branch', '--show-current') or 'none (detached HEAD)'}"
    if counts := git("rev-list", "--left-right", "--count", "HEAD...@{upstream}"):
        ahead, behind = counts.split()
        yield f"Against its upstream, as last fetched: {ahead} ahead, {behind} behind."
    for sign, operation in UNFINISHED.items():
        if Path(folder, sign).exists():
            yield f"A {operation} is under way."
    changes = git("status", "--short", "--no-branch")
    if changes is not None:
        yield section("Uncommitted changes", changes or "none")
    if commits := git("log", f"-{COMMITS}", "--no-show-signature", "--format=%h %s"):
        yield section("Latest commits", commits)


def notes():
    for name in NOTES:
        if Path(name).is_file():
            yield section(f"From {name}", Path(name).read_text("utf-8-sig", "replace"))


if __name__ == "__main__":
    os.chdir(os.environ["CLAUDE_PROJECT_DIR"])
    sys.stdout.buffer.write("\n".join([*git_facts(), *notes()]).encode())
