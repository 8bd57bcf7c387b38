"""An answer for students who have no usable code. It solves no exercise, and gives none away."""

from hookschool.harness import Scenario, bash, hook_settings, overlay

_HOOK = """\
#!/usr/bin/env python3
import json
import sys

line = json.load(sys.stdin)["tool_input"]["command"]
words = line.split()

if "chmod" in words and "777" in words:
    print("Nobody else needs to write to that.", file=sys.stderr)
    sys.exit(2)
if "truncate" in words:
    print("That would empty a file.")
    sys.exit(1)
if "ln" in words and "-s" not in words:
    print("Make it a symbolic link.", file=sys.stderr)
    sys.exit(2)
if "mv" in words:
    answer = {"hookEventName": "PreToolUse", "permissionDecision": "ask"}
    print(json.dumps({"hookSpecificOutput": answer}))
"""
FILES = overlay(
    {},
    {
        ".claude/settings.json": hook_settings(
            "PreToolUse", '"$CLAUDE_PROJECT_DIR"/.claude/hooks/tidy.py', matcher="Bash"
        ),
        ".claude/hooks/tidy.py": _HOOK,
    },
)
SESSION = Scenario(
    [
        bash("chmod 777 notes.txt"),
        bash("chmod 644 notes.txt"),
        bash("truncate -s 0 notes.txt"),
        bash("ln notes.txt copy.txt"),
        bash("ln -s notes.txt link.txt"),
        bash("mv notes.txt old.txt"),
    ],
    files={"notes.txt": "text\n"},
)
