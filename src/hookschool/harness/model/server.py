"""A Messages API on a free loopback port that sends whatever a function decides."""

import json
import socketserver
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from typing import Any

from hookschool.harness.script import ApiError, Call, Cut, Reply, Say, Stall
from hookschool.harness.system.ports import port_to_bind

MAX_REQUEST_BYTES = 8 * 2**20
_TOKEN_KINDS = (
    "input_tokens",
    "output_tokens",
    "cache_read_input_tokens",
    "cache_creation_input_tokens",
)

# From a request's body to the reply and, for a tool call, its id.
Answer = Callable[[dict[str, Any]], tuple[Reply, str]]


def _events(reply: Call | Say, call_id: str, model: str) -> bytes:
    block: dict[str, Any]
    if isinstance(reply, Call):
        block = {"type": "tool_use", "id": call_id, "name": reply.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.input)}
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": reply.text}
    usage = dict(zip(_TOKEN_KINDS, reply.tokens, strict=False))
    message = {
        "id": f"msg_{uuid.uuid4()}",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [],
        "usage": {**usage, "output_tokens": 0},
    }
    ending = {"stop_reason": "tool_use" if isinstance(reply, Call) else "end_turn"}
    events: list[dict[str, Any]] = [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": {"output_tokens": reply.tokens[1]}},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events).encode()


@contextmanager
def serve_model(answer: Answer) -> Iterator[str]:
    """Serve while the block runs, and give the value for ANTHROPIC_BASE_URL."""
    one_at_a_time = threading.Lock()

    class Endpoint(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            size = int(self.headers.get("content-length", 0))
            if size > MAX_REQUEST_BYTES:
                return self.refuse(413, "The request is too large for the scripted model.")
            body = self.rfile.read(size)
            if self.path.partition("?")[0] != "/v1/messages":
                return self.refuse(404, "The scripted model only serves /v1/messages.")
            request = json.loads(body)
            with one_at_a_time:
                reply, call_id = answer(request)
            if isinstance(reply, Cut | Stall):
                self.rfile.read()  # until Claude Code is gone
                return None
            if isinstance(reply, ApiError):
                return self.refuse(400, reply.message)
            return self.send(200, "text/event-stream", _events(reply, call_id, request["model"]))

        def refuse(self, status: int, message: str) -> None:
            error = {"type": "invalid_request_error", "message": message}
            body = json.dumps({"type": "error", "error": error}).encode()
            self.send(status, "application/json", body)

        def send(self, status: int, content_type: str, body: bytes) -> None:
            self.send_response(status)
            self.send_header("content-type", content_type)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            pass

    # Not HTTPServer, which looks its own name up in DNS and can stall offline.
    with socketserver.ThreadingTCPServer(("127.0.0.1", port_to_bind()), Endpoint) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
