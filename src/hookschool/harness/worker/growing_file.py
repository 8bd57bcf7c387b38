"""A log that the run appends to. The worker reads along, so a later edit changes nothing."""

from pathlib import Path

from hookschool.harness.files import read_plain

_MAX_BYTES = 24 * 2**20


class GrowingFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._data = bytearray()

    def catch_up(self) -> None:
        self._data += read_plain(self._path, _MAX_BYTES - len(self._data), start=len(self._data))

    def text(self) -> str:
        self.catch_up()
        return self._data.decode(errors="replace")

    @property
    def is_whole(self) -> bool:
        return len(self._data) < _MAX_BYTES
