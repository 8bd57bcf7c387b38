import json
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer

DENIAL = {
    "hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": "A hard reset loses uncommitted work. Use `git stash`.",
    }
}


class Policy(BaseHTTPRequestHandler):
    def do_POST(self):
        payload = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.log_message("denied %s", payload["tool_input"])

        self.reply(200, DENIAL)

    def reply(self, status, answer):
        body = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


TCPServer.allow_reuse_address = True
TCPServer(("127.0.0.1", 8765), Policy).serve_forever()
