"""Write a zip, in place of an earlier one of its kind and of nothing else."""

import io
import stat
import time
import zipfile
from collections.abc import Set
from pathlib import Path

from hookschool.classroom.intake.members import ClassroomError
from hookschool.harness import Files, write_whole


def write_zip(path: Path, files: Files, *, kind: str, known_by: Set[str]) -> None:
    """`known_by` names the files that every zip of this kind holds."""
    if path.exists() and not _may_replace(path, known_by):
        raise ClassroomError(f"{path} exists and is not {kind}. Choose another name.")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, file in files.items():
            info = zipfile.ZipInfo(name, max(time.localtime()[:6], (1980, 1, 1, 0, 0, 0)))
            info.external_attr = (stat.S_IFREG | (0o755 if file.executable else 0o644)) << 16
            archive.writestr(info, file.data, zipfile.ZIP_DEFLATED)
    write_whole(path, packed.getvalue())


def _may_replace(path: Path, known_by: Set[str]) -> bool:
    if not path.is_file():
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return known_by <= set(archive.namelist())
    except zipfile.BadZipFile:
        return path.stat().st_size == 0
