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


# Exit 2 if the settings that are now on disk must not be loaded.
sys.exit(0)
