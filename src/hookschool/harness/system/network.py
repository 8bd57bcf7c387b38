"""Notice attempts to reach a network, in a sandbox that has none."""

import time
from contextlib import suppress
from pathlib import Path

# No route to an address, a refused connection, and a name lookup that nobody heard.
_FAILURES = {"Ip:": "OutNoRoutes", "Tcp:": "AttemptFails", "Udp:": "NoPorts"}


def _failures() -> int:
    with suppress(OSError, ValueError, LookupError):
        rows = [line.split() for line in Path("/proc/net/snmp").read_text().splitlines()]
        tables = {
            a[0]: dict(zip(a, b, strict=True)) for a, b in zip(rows[::2], rows[1::2], strict=True)
        }
        return sum(int(tables[table][counter]) for table, counter in _FAILURES.items())
    return 0


class NetworkWatch:
    def __init__(self, isolated: bool) -> None:
        self._isolated = isolated
        self._count = 0
        self._noticed: float | None = None

    def look(self) -> float | None:
        """When a new attempt was last noticed."""
        if self._isolated and (count := _failures()) > self._count:
            self._count, self._noticed = count, time.time()
        return self._noticed

    def forget(self) -> None:
        self.look()
        self._noticed = None
