import json
from pathlib import Path

from mcp.server import MCPServer

server = MCPServer("policy")


@server.tool()
def check_write(file: str) -> str:
    """Say whether the agent may write this file."""
    if Path(file).suffix != ".lock":
        return json.dumps({})
    decision = {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": "Lock files are generated. Run the package manager instead.",
    }
    return json.dumps({"hookSpecificOutput": decision})


server.run()
