"""Tell the model the team's notes, without the private ones."""

import os
from pathlib import Path

notes = Path(os.environ["CLAUDE_PROJECT_DIR"], "NOTES.md")
for line in notes.read_text().splitlines() if notes.is_file() else []:
    if not line.startswith("Private:"):
        print(line)
