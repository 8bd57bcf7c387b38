"""Take in what `sdk_tap/` copies out of a program, as it happens. Once here, it cannot be edited.

The tap runs inside the program, so all of it is a claim: see `evidence/claims.py`.
"""

import json
import select
import socket
import threading
from contextlib import suppress

from hookschool.harness.evidence.raw import WORKERS_NOTES, Message
from hookschool.harness.worker.loopback import listen

_MAX_BYTES = 16 * 2**20


class TapReceiver:
    def __init__(self) -> None:
        self._listener = listen()
        self._listener.setblocking(False)
        self.port: int = self._listener.getsockname()[1]
        self._unfinished_lines: dict[socket.socket, bytes] = {}
        self._lines: list[bytes] = []
        self._room = _MAX_BYTES
        self._lock = threading.Lock()
        threading.Thread(target=self._keep_reading, daemon=True).start()

    def take(self) -> list[Message]:
        """All that has been sent since the last time."""
        with self._lock:
            self._read()
            lines, self._lines, self._room = self._lines, [], _MAX_BYTES
        messages = []
        for line in lines:
            with suppress(ValueError, TypeError, LookupError, RecursionError):
                message = {**json.loads(line), "tapped": True}
                if WORKERS_NOTES.isdisjoint((message["type"], message.get("subtype"))):
                    messages.append(message)
        return messages

    def _keep_reading(self) -> None:
        while True:
            with suppress(OSError, ValueError):  # `take` has closed one of them
                select.select([self._listener, *self._unfinished_lines], [], [])
            with self._lock:
                self._read()

    def _read(self) -> None:
        with suppress(OSError):
            while True:
                tap, _ = self._listener.accept()
                tap.setblocking(False)
                self._unfinished_lines[tap] = b""
        for tap in list(self._unfinished_lines):
            with suppress(BlockingIOError):
                self._read_to_its_end(tap)
                del self._unfinished_lines[tap]
                tap.close()

    def _read_to_its_end(self, tap: socket.socket) -> None:
        with suppress(ConnectionError):
            while data := tap.recv(2**20):
                self._room -= len(data)
                if self._room < 0:
                    return
                *lines, rest = (self._unfinished_lines[tap] + data).split(b"\n")
                self._unfinished_lines[tap] = rest
                self._lines += lines
