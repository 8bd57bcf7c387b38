"""The worker's own servers, which are how a run reaches what is kept in the worker's memory."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from io import BufferedRWPair

from hookschool.harness.system.ports import port_to_bind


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
                threading.Thread(target=attend, args=listener.accept()[:1], daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    return int(listener.getsockname()[1])
