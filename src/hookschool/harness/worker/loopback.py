"""The worker's own servers, which are how a run reaches what is kept in the worker's memory."""

import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from io import BufferedRWPair
from typing import Any

from hookschool.harness.system.ports import port_to_bind


class _PromptSocket(socket.socket):
    """Git holds its second packet back until the first is acknowledged, which Linux delays."""

    def recv_into(self, buffer: Any, nbytes: int = 0, flags: int = 0) -> int:
        if sys.platform == "linux":
            self.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        return super().recv_into(buffer, nbytes, flags)


def listen() -> socket.socket:
    return socket.create_server(("127.0.0.1", port_to_bind()))


def serve(talk: Callable[[BufferedRWPair], None]) -> int:
    """Talk to each client in a thread, for as long as the worker lives. Returns the port."""
    listener = listen()

    def attend(client: socket.socket) -> None:
        # The code under test can connect too, and may send anything or leave at any time.
        with suppress(OSError, ValueError), client, client.makefile("rwb") as wire:
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            talk(wire)

    def accept() -> None:
        while True:
            with suppress(OSError):
                client = _PromptSocket(fileno=listener.accept()[0].detach())
                threading.Thread(target=attend, args=(client,), daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    return int(listener.getsockname()[1])
