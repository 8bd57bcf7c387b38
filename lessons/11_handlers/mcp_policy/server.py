import json

from mcp.server import MCPServer

server = MCPServer("policy")


@server.tool()
def check_write(path: str) -> str:
    """Say whether the agent may write this file."""
    # Decide here. For now, every call gets "no objection".
    return json.dumps({})


server.run()
