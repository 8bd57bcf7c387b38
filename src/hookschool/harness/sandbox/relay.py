"""Carry connections over the edge of a network namespace."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress


def relay(listener: socket.socket, connect: Callable[[], socket.socket]) -> None:
    """Until the listener is shut down, join each of its clients to a new connection."""
    threading.Thread(target=_accept, args=(listener, connect), daemon=True).start()


def _accept(listener: socket.socket, connect: Callable[[], socket.socket]) -> None:
    with suppress(OSError):
        while True:
            client = listener.accept()[0]
            threading.Thread(target=_join, args=(client, connect), daemon=True).start()


def _join(client: socket.socket, connect: Callable[[], socket.socket]) -> None:
    with client, suppress(OSError), connect() as server:
        upwards = threading.Thread(target=_copy, args=(client, server), daemon=True)
        upwards.start()
        _copy(server, client)
        upwards.join()


def _copy(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(2**16):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)
