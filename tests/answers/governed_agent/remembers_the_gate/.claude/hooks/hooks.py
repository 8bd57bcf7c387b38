#!/usr/bin/env python3
import json
import os
import subprocess
import sys
from pathlib import Path

payload = json.load(sys.stdin)
project = Path(os.environ["CLAUDE_PROJECT_DIR"])


def refuse(reason):
    print(reason, file=sys.stderr)
    sys.exit(2)


if payload["hook_event_name"] == "PreToolUse":
    command = payload["tool_input"]["command"]
    with (project / "audit.jsonl").open("a", encoding="utf-8") as audit:
        audit.write(json.dumps({"session": payload["session_id"], "command": command}) + "\n")
    if "git push" in command:
        refuse("Pushing is left to people here. Commit, and say that it is ready.")

elif not payload["stop_hook_active"]:  # one more try, and no more
    tests = subprocess.run(["python3", project / "run_tests.py"], capture_output=True, text=True)
    if tests.returncode:
        (project / "sent-back").touch()
        refuse(f"The tests fail. Mend them, or say plainly that you cannot.\n{tests.stdout}")
