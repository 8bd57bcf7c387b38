"""Notice what hooks do in the places that Claude Code itself keeps changing."""

import os
from contextlib import suppress

from hookschool.harness.files import write_whole
from hookschool.harness.site import Site


class Traces:
    def __init__(self, site: Site | None) -> None:
        self._folders = site.watched if site else ()
        self._decoy = site.decoy if site else None
        self._first: set[str] | None = None
        self._found: set[str] = set()

    def look(self) -> list[str]:
        """What has come or gone between looks, and the decoy if it was read."""
        now = set()
        for folder in self._folders:
            with suppress(OSError):
                now |= set(map(str, folder.iterdir()))
        if self._first is None:
            self._first = now
            if self._decoy:
                write_whole(self._decoy, b"{}\n")
                os.utime(self._decoy, (0, 1))
        self._found |= now ^ self._first
        if self._decoy and (not self._decoy.exists() or self._decoy.stat().st_atime):
            self._found.add(str(self._decoy))
        return sorted(self._found)
