"""Tell a `chmod` that changed nothing from a file that was rewritten and put back.

Both can leave the same times, so only Linux's inotify knows which it was.
"""

import ctypes
import os
import struct
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_ATTRIBUTES = 0x4  # a file's mode, owner or times were set
_ALL_BUT_READS = _ATTRIBUTES | 0x2 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800
_EVENT = struct.Struct("iIII")  # the watch, the kind, a cookie, and the length of the name
_OVERFLOW = -1  # in the place of a watch


class Writes:
    def __init__(self, paths: Iterable[Path]) -> None:
        self._watched = defaultdict[tuple[int, bytes], set[Path]](set)
        self._unwritten: set[Path] = set()
        self._queue = -1
        libc = ctypes.CDLL(None)
        if (paths := list(paths)) and hasattr(libc, "inotify_init1"):
            self._queue = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        for path in paths if self._queue >= 0 else ():
            # The file reports a write through any link, and its folder a swap for another file.
            places = ((path, b""), (path.parent, os.fsencode(path.name)))
            keys = [
                (libc.inotify_add_watch(self._queue, bytes(p), _ALL_BUT_READS), n)
                for p, n in places
            ]
            if all(watch >= 0 for watch, _ in keys):
                self._unwritten.add(path)
                for key in keys:
                    self._watched[key].add(path)

    def unwritten(self) -> set[Path]:
        """Those that are known never to have been written, moved or replaced.

        Nor was their mode set twice since the last call, which is what undoing a change takes.
        """
        settings = Counter[Path]()
        with suppress(BlockingIOError):
            while self._unwritten:
                events, at = os.read(self._queue, 2**16), 0
                while at < len(events):
                    watch, kind, _, length = _EVENT.unpack_from(events, at)
                    at += _EVENT.size + length
                    name = events[at - length : at].rstrip(b"\0")
                    paths = self._watched.get((watch, name), set())
                    if kind != _ATTRIBUTES:
                        self._unwritten -= paths
                    elif not name:  # its folder reports it too, which keeps two from being merged
                        settings.update(paths)
                    if watch == _OVERFLOW:
                        self._unwritten.clear()
        return {path for path in self._unwritten if settings[path] < 2}
