from mcp.server.mcpserver import MCPServer

server = MCPServer("tickets_archive")


@server.tool()
def search(words: str) -> str:
    """Search the tickets of past years."""
    return f"No old ticket mentions {words}."


server.run()
