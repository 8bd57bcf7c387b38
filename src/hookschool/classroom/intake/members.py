"""The files in a folder or a zip, listed the same way and read only on demand."""

import io
import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from hookschool.errors import ExplainedError
from hookschool.harness import walk
from hookschool.knowledge.clutter import is_clutter

# Room for a virtual environment that was zipped along. It is listed, and never unpacked.
MAX_ZIP_BYTES = 200 * 2**20
MAX_ENTRIES = 50_000
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError)
_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1


class Unreadable(Exception):
    """A submission cannot be graded. The message says why, for the instructor and the student."""


class ClassroomError(ExplainedError):
    """Something that whoever ran the command can put right. The message says how."""


@dataclass(frozen=True)
class Member:
    name: str  # a relative path, with forward slashes
    size: int
    mode: int  # 0 where the archive kept none
    modified: str  # sorts by time
    load: Callable[[], bytes]

    @property
    def parts(self) -> list[str]:
        return self.name.split("/")

    @property
    def is_plain(self) -> bool:
        return stat.S_IFMT(self.mode) in (0, stat.S_IFREG)

    def read(self) -> bytes:
        if not self.is_plain:
            raise Unreadable(f"`{self.name}` is a link or a special file, not a plain one.")
        try:
            return self.load()
        except (*_ZIP_ERRORS, RuntimeError) as error:
            raise Unreadable(f"`{self.name}` is damaged and cannot be read.") from error


def inside(members: Iterable[Member], prefix: str) -> list[Member]:
    found = (member for member in members if member.name.startswith(prefix))
    return [replace(member, name=member.name.removeprefix(prefix)) for member in found]


def in_folder(folder: Path) -> list[Member]:
    return [of_file(path, path.relative_to(folder).as_posix()) for path in walk(folder)]


def of_file(path: Path, name: str) -> Member:
    status = path.lstat()
    name = unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))
    return Member(
        name, status.st_size, status.st_mode, f"{status.st_mtime_ns:020}", path.read_bytes
    )


def in_zip(archive: zipfile.ZipFile) -> list[Member]:
    members = []
    for info in archive.infolist():
        name = _name_of(info)
        if not name.endswith("/") and not any(map(is_clutter, name.split("/"))):
            modified = "".join(f"{field:04}" for field in info.date_time)
            load = partial(_unzip, archive, info)
            members.append(Member(name, info.file_size, info.external_attr >> 16, modified, load))
    return members


def _name_of(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_FLAG:  # macOS writes UTF-8 names without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name.replace("\\", "/")).removeprefix("./")


def _unzip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & _ENCRYPTED_FLAG:
        raise Unreadable("The zip is protected by a password.")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("The zip uses an unusual kind of compression. Zip it the ordinary way.")
    with archive.open(info) as packed:
        return packed.read(info.file_size)  # whatever the stream would go on to hold


def unpack(upload: Member) -> list[Member]:
    """The files in a student's zip, whatever it is called."""
    what = f"`{upload.parts[-1]}`"
    if upload.size > MAX_ZIP_BYTES:
        raise Unreadable(f"{what} is over the limit of {MAX_ZIP_BYTES >> 20} MB.")
    data = upload.read()
    if not data.startswith(b"PK"):
        kind = (
            "a PDF" if data.startswith(b"%PDF") else "a notebook" if b'"cells"' in data[:99] else ""
        )
        kind = kind or ("something else" if data else "empty")
        raise Unreadable(f"{what} is not a zip: it is {kind}. `hookschool submit` makes the zip.")
    if data.count(b"PK\x01\x02") > MAX_ENTRIES:  # counted first, since listing them takes memory
        raise Unreadable(f"{what} is over the limit of {MAX_ENTRIES} files.")
    try:
        return in_zip(zipfile.ZipFile(io.BytesIO(data)))
    except (*_ZIP_ERRORS, NotImplementedError) as error:
        raise Unreadable(f"{what} is a damaged zip. Its upload may have been cut off.") from error
