import json

from mcp.server import MCPServer

server = MCPServer("policy")


@server.tool()
def check_write(path: str) -> str:
    """Say whether the agent may write this file."""
    # `path` is the key under "input" in the settings. The tool sees nothing else of the payload.
    if not path.endswith(".lock"):
        return json.dumps({})
    # Return the denial. Raising would be an error, and an error lets the call through.
    decision = {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": "Lock files are generated. Run the package manager instead.",
    }
    return json.dumps({"hookSpecificOutput": decision})


server.run()
