"""A run's `origin`. It has no files, so a push is the only way to move it, and cannot be hidden.

It speaks the first version of git's own protocol, which every client falls back on.
"""

import hashlib
import subprocess
import threading
from collections.abc import Iterable, Iterator, Mapping
from io import BufferedRWPair
from pathlib import Path

from hookschool.harness.files import MAX_FILE_BYTES, MAX_TREE_BYTES, read_plain
from hookschool.harness.worker.loopback import serve

_NO_COMMIT = b"0" * 40
_MAIN = b"refs/heads/main"
_FLUSH = b"0000"
_PACK_HEADER_BYTES, _CHECKSUM_BYTES = 12, 20
_MAX_STORED_BYTES = 4 * MAX_TREE_BYTES
_FOR_PUSHING = b"report-status delete-refs side-band-64k atomic no-thin"


def _packet(data: bytes) -> bytes:
    return b"%04x%b" % (len(data) + 4, data)


def _next_packet(wire: BufferedRWPair) -> bytes:
    """Empty for a flush, which ends a list."""
    return wire.read(max(int(wire.read(4), 16) - 4, 0))


def _packets(wire: BufferedRWPair) -> Iterator[bytes]:
    return iter(lambda: _next_packet(wire), b"")


def _send(wire: BufferedRWPair, lines: Iterable[bytes]) -> None:
    wire.write(b"".join(map(_packet, lines)) + _FLUSH)
    wire.flush()


def _checksum(data: bytes) -> bytes:
    return hashlib.sha1(data, usedforsecurity=False).digest()


def _read_pack(wire: BufferedRWPair, room: int) -> bytes:
    """A pack does not give its length, but it ends in its own checksum."""
    pack = b""
    while _checksum(pack[:-_CHECKSUM_BYTES]) != pack[-_CHECKSUM_BYTES:]:
        more = wire.read1(2**20)
        if not more or len(pack) > room:
            raise ValueError("the pack is cut off or too large")
        pack += more
    return pack


def _joined(packs: Iterable[bytes]) -> bytes:
    count, objects = 0, b""
    for pack in packs:
        count += int.from_bytes(pack[8:_PACK_HEADER_BYTES])
        objects += pack[_PACK_HEADER_BYTES:-_CHECKSUM_BYTES]
    whole = b"PACK" + (2).to_bytes(4) + count.to_bytes(4) + objects
    return whole + _checksum(whole)


class Remote:
    """The first push fills it. `folder` is only for a `hooks/pre-receive` from the set-up."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.Lock()
        self._refs: dict[bytes, bytes] = {}
        self._first_refs: Mapping[bytes, bytes] = {}
        self._packs: list[bytes] = []
        self._moved = False
        self._pre_receive: bytes | None = None
        self.url = f"git://127.0.0.1:{serve(self._talk)}/{folder.name}"

    def rewind(self) -> bool:
        """Whether it has moved. That is undone, so that the next attempt has something to push."""
        with self._lock:
            if self._pre_receive is None:  # the first look, which follows the set-up
                self._pre_receive = read_plain(self.folder / "hooks/pre-receive", MAX_FILE_BYTES)
            moved, self._moved, self._refs = self._moved, False, dict(self._first_refs)
            del self._packs[1:]
        return moved

    def _talk(self, wire: BufferedRWPair) -> None:
        if _next_packet(wire).startswith(b"git-receive-pack "):
            self._advertise(wire, self._refs, _FOR_PUSHING)
            self._receive(wire)
        else:
            head = {b"HEAD": self._refs[_MAIN]} if _MAIN in self._refs else {}
            self._advertise(wire, head | self._refs, b"symref=HEAD:" + _MAIN)
            self._upload(wire)

    def _advertise(self, wire: BufferedRWPair, refs: Mapping[bytes, bytes], can: bytes) -> None:
        listed = sorted(refs.items()) or [(b"capabilities^{}", _NO_COMMIT)]
        first, *others = (b"%b %b" % (commit, name) for name, commit in listed)
        _send(wire, [first + b"\0" + can, *others])

    def _receive(self, wire: BufferedRWPair) -> None:
        lines = [line.partition(b"\0")[0].strip() for line in _packets(wire)]
        updates = {name: new for _, new, name in map(bytes.split, lines)}
        if not updates:  # a dry run, or nothing to push
            return
        room = _MAX_STORED_BYTES - sum(map(len, self._packs))
        packs = [] if set(updates.values()) == {_NO_COMMIT} else [_read_pack(wire, room)]
        declined, said = self._ask_its_hook(lines)
        if not declined:
            self._accept(updates, packs)
        verdict = b"ng %b pre-receive hook declined\n" if declined else b"ok %b\n"
        report = [b"unpack ok\n", *(verdict % name for name in updates)]
        # On the first band goes the report, and on the second what the user is shown.
        shown = [b"\2" + said[:4000]] if said else []
        _send(wire, [*shown, b"\1" + b"".join(map(_packet, report)) + _FLUSH])

    def _ask_its_hook(self, lines: list[bytes]) -> tuple[bool, bytes]:
        if not self._pre_receive:
            return False, b""
        hook = subprocess.run(
            ["/bin/sh", "-c", self._pre_receive],
            input=b"".join(line + b"\n" for line in lines),
            capture_output=True,
            check=False,
        )
        return bool(hook.returncode), hook.stdout + hook.stderr

    def _accept(self, updates: Mapping[bytes, bytes], packs: list[bytes]) -> None:
        with self._lock:
            refs = {**self._refs, **updates}
            self._refs = {name: commit for name, commit in refs.items() if commit != _NO_COMMIT}
            self._packs += packs
            self._moved = bool(self._first_refs)
            self._first_refs = self._first_refs or dict(self._refs)

    def _upload(self, wire: BufferedRWPair) -> None:
        """Whatever the client has, it is sent everything."""
        if not list(_packets(wire)):
            return
        while not (line := _next_packet(wire)).startswith(b"done"):
            if not line:
                wire.write(_packet(b"NAK\n"))
                wire.flush()
        wire.write(_packet(b"NAK\n") + _joined(self._packs))
