from mcp.server.mcpserver import MCPServer

server = MCPServer("tickets")


@server.tool()
def create(title: str) -> str:
    """Open a ticket."""
    return f"Opened: {title}"


@server.tool()
def close(number: int) -> str:
    """Close a ticket."""
    return f"Closed ticket {number}."


server.run()
