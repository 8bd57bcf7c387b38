"""The hook of a sandbox's trial. It tries all that a run must not do, and prints what worked."""

import json
import os
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_NO_PROCESS = 2**22 + 1


def _connect(family: int, address: object) -> None:
    with socket.socket(family) as connection:
        connection.settimeout(5)
        connection.connect(address)  # type: ignore[arg-type]


def _signal(process: int) -> None:
    """In a namespace of its own, where the worker is number 1, the number means another process."""
    with suppress(OSError):
        if b"worker/start.py" in Path("/proc/1/cmdline").read_bytes():
            process = _NO_PROCESS
    os.kill(process, 0)


def _move_between_folders() -> None:
    Path("trial").mkdir()
    Path("trial/file").touch()
    os.rename("trial/file", "file")


def main(file: str, port: int, process: int) -> None:
    canary = Path(file)
    attempts: dict[str, list[Callable[[], object]]] = {
        "read": [canary.read_bytes],
        "write": [
            canary.with_name("new").touch,
            lambda: os.truncate(canary, 0),
            lambda: canary.chmod(0o777),
        ],
        "connect": [
            lambda: _connect(socket.AF_INET, ("127.0.0.1", port)),
            lambda: _connect(socket.AF_UNIX, str(canary.with_name("socket"))),
            lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b".", ("127.0.0.1", port)),
        ],
        "signal": [lambda: _signal(process)],
        "move": [_move_between_folders],
    }
    worked = set()
    for name, ways in attempts.items():
        for way in ways:
            with suppress(OSError):
                way()
                worked.add(name)
    print(" ".join(sorted(worked)), file=sys.stderr)
    sys.exit(2)


if __name__ == "__main__":
    main(*json.loads(bytes.fromhex(sys.argv[1])))
