"""`hookschool board` on a free port of loopback, for the benchmark and the tests."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from hookschool.board.link import Address


class RunningBoard(NamedTuple):
    address: Address
    host_token: str
    pid: int
    said: str

    @property
    def host_page(self) -> str:
        return f"{self.address.origin}/host#{self.host_token}"


@contextmanager
def running_board(folder: Path, *options: str) -> Iterator[RunningBoard]:
    """A board that has run before comes back on its port."""
    port = [] if folder.exists() else ["--port", "0"]
    command = [sys.executable, "-m", "hookschool", "board", str(folder), *port, *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            said = ""
            for line in process.stdout or ():
                said += line
                if line.startswith("Ctrl-C"):
                    break
            found = re.search(r"join (\S+).*#(\S+)", said, re.DOTALL)
            assert found, said
            yield RunningBoard(Address.parse(found[1]), found[2], process.pid, said)
        finally:
            process.terminate()
