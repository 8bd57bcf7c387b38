"""Capture one payload for every event that can be triggered offline, for the event explorer.

Usage: python tools/capture_payloads.py
"""

import json
from typing import Any

from hookschool.harness import (
    ApiError,
    Call,
    Changes,
    Prompt,
    Scenario,
    Step,
    bash,
    hook_settings,
    run,
    subagent,
)
from hookschool.knowledge.events import EVENTS
from hookschool.notebook.events import PAYLOADS

KEEP = 'cat >> "$HOME/payloads.jsonl"'
# The watchers report a change a little later, so the call waits for both of their payloads.
CHANGE_FILES = (
    "until grep -qs ConfigChange ~/payloads.jsonl && grep -qs FileChanged ~/payloads.jsonl; do "
    "echo >> .envrc; echo >> .claude/settings.json; sleep 2; done"
)
SCRIPT: list[Step] = [
    Prompt("Say hello."),
    bash("echo hello"),
    bash("ls missing"),
    Call("WebFetch", {"url": "http://127.0.0.1:1/", "prompt": "Never approved, so never fetched."}),
    subagent("Count the files.", bash("ls")),
    Call("TaskCreate", {"subject": "Write tests", "description": "For the parser."}),
    Call("TaskUpdate", {"taskId": "1", "status": "completed"}),
    bash("sh change.sh"),
    bash("mkdir src && cd src"),
    Prompt("/greet Ada"),
    Prompt("/compact"),
    Prompt("/model claude-haiku-4-5"),
    Prompt("Try again."),
    ApiError(),
]


def _project() -> Changes:
    hooks: dict[str, Any] = {}
    for event in EVENTS:
        matcher = ".envrc" if event == "FileChanged" else None
        hooks |= hook_settings(event, KEEP, matcher=matcher)["hooks"]
    return {
        ".claude/settings.json": {"hooks": hooks},
        ".claude/skills/greet/SKILL.md": "---\ndescription: Greet\n---\nGreet !`echo someone`.\n",
        ".envrc": "\n",
        "CLAUDE.md": "Be brief.\n",
        "change.sh": CHANGE_FILES,
    }


def capture() -> dict[str, dict[str, Any]]:
    tools = ["Bash", "Agent", "TaskCreate", "TaskUpdate"]
    env = {"CLAUDE_CODE_ENABLE_TASKS": "1"}
    scenario = Scenario(SCRIPT, allowed_tools=tools, flags=["--init"], env=env, observe=[])
    made = run(_project(), scenario)
    if made.trouble:
        raise RuntimeError(made.trouble)
    first: dict[str, dict[str, Any]] = {}
    for payload in map(json.loads, made.text("home/payloads.jsonl").splitlines()):
        first.setdefault(payload["hook_event_name"], payload)
    return {event: first[event] for event in EVENTS if event in first}


if __name__ == "__main__":
    payloads = capture()
    PAYLOADS.write_text(json.dumps(payloads, indent=1) + "\n", encoding="utf-8")
    print(f"Stored {len(payloads)} payloads. Now store the outputs of lessons 6 and 7.")
