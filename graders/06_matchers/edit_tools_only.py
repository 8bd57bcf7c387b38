"""Match two tools, and not a third whose name holds one of theirs."""

from hookschool.grading import (
    PROJECT,
    Attempt,
    Call,
    Exercise,
    Say,
    Scenario,
    bash,
    edit,
    matchers,
    read,
    subagent,
    write,
)

NOTEBOOK = {
    "cells": [{"cell_type": "markdown", "id": "intro", "metadata": {}, "source": "Draft"}],
    "metadata": {},
    "nbformat": 4,
    "nbformat_minor": 5,
}
FILES = ["plan.txt", "src/app.py", "Makefile"]
WRITES = [write(name, "draft\n") for name in FILES]
EDITS = [edit(name, "draft", "final") for name in FILES]
NOTEBOOK_EDIT = Call(
    "NotebookEdit",
    {"notebook_path": f"{PROJECT}/report.ipynb", "cell_id": "intro", "new_source": "Final"},
)
# Tools that succeed offline, since this event follows only those.
OTHERS = [
    read("report.ipynb"),
    bash("echo Edit Write"),
    subagent("Edit nothing.", Say("Nothing was edited.")),
    Call("TaskCreate", {"subject": "Write the plan", "description": "Then edit it."}),
    Call("TaskList", {}),
    Call("CronList", {}),
    Call("mcp__wiki__Write", {}),
    Call("mcp__wiki__EditPage", {}),
]

# By hand, because the MCP library takes longer to import than the whole run takes.
WIKI = """
import json, sys

tools = [{"name": name, "inputSchema": {"type": "object"}} for name in ("Write", "EditPage")]
for request in map(json.loads, sys.stdin):
    results = {
        "initialize": {
            "protocolVersion": request.get("params", {}).get("protocolVersion"),
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "wiki", "version": "1"},
        },
        "tools/list": {"tools": tools},
        "tools/call": {"content": [{"type": "text", "text": "The wiki has it."}]},
    }
    if "id" in request:
        reply = {"error": {"code": -32601, "message": "No such method."}}
        if request["method"] in results:
            reply = {"result": results[request["method"]]}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
"""
SESSION = Scenario(
    [*WRITES, *EDITS, *OTHERS, NOTEBOOK_EDIT],
    files={
        "report.ipynb": NOTEBOOK,
        "wiki.py": WIKI,
        ".mcp.json": {"mcpServers": {"wiki": {"command": "python3", "args": ["wiki.py"]}}},
    },
    allowed_tools=["Write", "Edit", "NotebookEdit", *(step.tool for step in OTHERS)],
)

exercise = Exercise(
    title="Edit and Write only",
    task="""
    The supplied `note.sh` stands in for a formatter, which should run after the agent changes a
    text file and must keep away from notebooks. Whoever wrote the matcher in
    `edit_tools_only/.claude/settings.json` took it for a file glob. Mend it.
    """,
    hints=[
        "Which of the three kinds of matcher is `Edit*`? What does `*` mean in that kind?",
        "A list of whole names needs no wildcard. If you prefer a regular expression, "
        "anchor both ends.",
    ],
    scenarios=[SESSION],
    supplied=[matchers.SCRIPT],
)


@exercise.passes_when("`note.sh` runs after Write")
def fires_for_write(attempt: Attempt) -> None:
    matchers.expect_noted(attempt.run(SESSION), "PostToolUse", *WRITES)


@exercise.passes_when("it runs after Edit, and no hook starts for NotebookEdit")
def fires_for_edit_alone(attempt: Attempt) -> None:
    matchers.expect_no_hook(attempt.run(SESSION), NOTEBOOK_EDIT)
    matchers.expect_noted(attempt.run(SESSION), "PostToolUse", *EDITS)


@exercise.passes_when(
    "no hook starts for Read or any other tool, an MCP server's included", control=True
)
def silent_for_the_rest(attempt: Attempt) -> None:
    matchers.expect_no_hook(attempt.run(SESSION), *OTHERS)
