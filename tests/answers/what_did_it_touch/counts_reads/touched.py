"""Say what a session did. Usage: python3 touched.py TRANSCRIPT"""

import json
import sys
from pathlib import Path


def entries(path):
    with path.open(encoding="utf-8", errors="replace") as lines:
        for line in lines:
            try:
                yield json.loads(line)
            except ValueError:
                continue  # a session that is still running may be half-way through a line


def finished_calls(path):
    """Each call with its result, and the entry that holds the result."""
    calls = {}
    for entry in entries(path):
        # Other types of entry can hold copies of these messages, which would count twice.
        if entry.get("type") not in ("user", "assistant"):
            continue
        content = entry["message"]["content"]
        for block in content if isinstance(content, list) else []:  # a prompt is a plain string
            if block["type"] == "tool_use":
                calls[block["id"]] = block
            elif block["type"] == "tool_result" and block["tool_use_id"] in calls:
                yield calls[block["tool_use_id"]], block, entry


transcript = Path(sys.argv[1])
subagents = sorted((transcript.with_suffix("") / "subagents").glob("*.jsonl"))
report = {"changed": [], "ran": [], "blocked": []}

for path in [transcript, *subagents]:
    for call, result, entry in finished_calls(path):
        subject = call["input"].get("command") or call["input"].get("file_path") or call["name"]
        # `is_error` cannot tell a refusal from a command that ran and failed. The decision can.
        if entry.get("permissionDecision", {}).get("decision") == "reject":
            report["blocked"].append(subject)
        elif call["name"] == "Bash":
            report["ran"].append(subject)
        elif "file_path" in call["input"] and not result.get("is_error"):
            report["changed"].append(subject)

report["changed"] = sorted(set(report["changed"]))
print(json.dumps(report, indent=2))
