"""What tools leave among a person's files, and is nobody's work."""

import re

# The ending of a file that `write_whole` has not put in place yet.
UNFINISHED = ".hookschool-part"

_OF_SYSTEMS = (".DS_Store", "__MACOSX", "Icon\r", "Thumbs.db", "desktop.ini")
_OF_TOOLS = (".git", ".idea", ".ipynb_checkpoints")
_CACHES = (".mypy_cache", ".pytest_cache", ".ruff_cache", "__pycache__")
_PACKAGES = ("node_modules", ".venv")
_ENVIRONMENTS = ("venv", ".tox", ".nox", ".direnv", ".pixi")

# Passed over wherever they lie, without a word.
CLUTTER = frozenset((*_OF_SYSTEMS, *_OF_TOOLS, *_CACHES, *_PACKAGES))
# Big folders that a tool fills. They hold no credentials, but many files with such names.
INSTALLED = (*_PACKAGES, *_ENVIRONMENTS, "target", "site-packages")
# What `python -m venv .` puts beside a person's own files.
PARTS_OF_A_VENV = ("pyvenv.cfg", "lib64", "bin/", "include/", "lib/", "share/", "Lib/", "Scripts/")
# What Claude Code keeps in ~/.claude about past sessions, and writes in every new one.
CLAUDE_RECORDS = (
    *(".credentials.json", ".claude.json", ".last-cleanup", "history.jsonl", "backups", "cache"),
    *("debug", "downloads", "file-history", "ide", "local", "paste-cache", "plans", "projects"),
    *("rm-guard", "session-env", "sessions", "shell-snapshots", "statsig", "tasks", "teams"),
    *("telemetry", "todos"),
)

# The locks, swap files and backups of Emacs, Vim, Kate and Jupyter, and what a file system adds.
_OF_EDITORS = re.compile(
    r"\.[#~_].*|#.*#|.*~|\..*\.(sw[a-p]|kate-swp)|\.nfs[0-9a-f]+|.*:Zone\.Identifier", re.DOTALL
)
_BY_PRODUCT = re.compile(
    r"\.(log(\.\d+)?(\.gz)?|jsonl|ndjson|tmp|bak|orig|swp|pyc)$"
    r"|(^|/)(nohup\.out|core(\.\d+)?|([^/]*[._-])?(log|debug)\.txt)$"
    r"|^\.claude/(archive|reports)/|^home/\.(cache|npm)/"
    rf"|^home/\.claude/(\.|history\.|({'|'.join(map(re.escape, CLAUDE_RECORDS))})/)",
    re.IGNORECASE,
)
_IN_AN_ENVIRONMENT = re.compile(rf"(^|/)({'|'.join(map(re.escape, _ENVIRONMENTS))})(/|$)")


def is_clutter(name: str) -> bool:
    """Whether a file or folder of this name is passed over wherever it lies."""
    return name in CLUTTER or name.endswith(UNFINISHED) or bool(_OF_EDITORS.fullmatch(name))


def is_by_product(path: str) -> bool:
    """Whether running or editing an answer left it, in the answer or in its pretend home."""
    return bool(_BY_PRODUCT.search(path))


def environment_around(path: str) -> str:
    """The folder that it lies in, if that is named as a virtual environment."""
    found = _IN_AN_ENVIRONMENT.search(path)
    return path[: found.end()] if found else ""
