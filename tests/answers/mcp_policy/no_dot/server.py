import json

from mcp.server import MCPServer

server = MCPServer("policy")


@server.tool()
def check_write(path: str) -> str:
    """Say whether the agent may write this file."""
    if not path.endswith("lock"):
        return json.dumps({})
    decision = {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": "Lock files are generated. Run the package manager instead.",
    }
    return json.dumps({"hookSpecificOutput": decision})


server.run()
