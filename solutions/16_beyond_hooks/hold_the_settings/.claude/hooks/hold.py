#!/usr/bin/env python3
import json
import os
import sys
from pathlib import Path

FOLDER = Path(os.environ["CLAUDE_PROJECT_DIR"], ".claude")
USER = Path.home() / ".claude/settings.json"
PROJECT = FOLDER / "settings.json"
LOCAL = FOLDER / "settings.local.json"
APPROVED = json.loads((FOLDER / "approved-hooks.json").read_text())


def settings_in(path):
    return json.loads(path.read_text()) if path.exists() else {}


def is_safe():
    # Every file, and not only the one that changed: a refused file is still on disk.
    if any(settings_in(path).get("disableAllHooks") for path in (USER, PROJECT, LOCAL)):
        return False
    # All the hooks, or this one could be removed first and the guard next.
    return settings_in(PROJECT).get("hooks") == APPROVED


try:
    sys.exit(0 if is_safe() else 2)
except Exception:
    # A crash exits 1, which would let a broken file in, and that file's hooks would be gone.
    sys.exit(2)
