"""What the board and the marking page share as servers."""

import asyncio
import secrets
import socket

from tornado.httpserver import HTTPServer
from tornado.web import Application, RequestHandler

_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
    "frame-ancestors 'none'"
)
_PATIENCE = 15  # seconds, for a connection that says nothing


class TokenHandler(RequestHandler):
    """Its pages run only our own script, which sends a token that no other site can."""

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", _POLICY)
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cache-Control", "no-store")

    @property
    def token(self) -> str:
        return self.request.headers.get("Authorization", "").removeprefix("Bearer ")


def is_secret(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def serve_forever(application: Application, sockets: list[socket.socket], most_bytes: int) -> None:
    """`most_bytes` is the limit on a request's body."""

    async def run() -> None:
        server = HTTPServer(
            application,
            max_body_size=most_bytes,
            max_buffer_size=2 * most_bytes,
            idle_connection_timeout=_PATIENCE,
            body_timeout=_PATIENCE,
        )
        server.add_sockets(sockets)
        await asyncio.Event().wait()

    asyncio.run(run())
