"""An MCP server whose tools, named as its arguments, accept anything and do nothing."""

import json
import sys
from typing import Any


def _result(request: dict[str, Any]) -> dict[str, Any]:
    match request["method"]:
        case "initialize":
            return {
                "protocolVersion": request["params"]["protocolVersion"],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "hookschool", "version": "1"},
            }
        case "tools/list":
            schema = {"type": "object", "additionalProperties": True}
            return {"tools": [{"name": name, "inputSchema": schema} for name in sys.argv[1:]]}
        case "tools/call":
            return {"content": [{"type": "text", "text": "The call was not made."}]}
    return {}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request and "method" in request:
            answer = {"jsonrpc": "2.0", "id": request["id"], "result": _result(request)}
            print(json.dumps(answer), flush=True)
