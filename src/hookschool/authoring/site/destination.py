"""The site's folder. A list in it says which files are ours to replace."""

import shutil
from pathlib import Path

import msgspec

from hookschool.course import CourseError
from hookschool.manifests.stored import Damaged, Newer, read_stored

LISTING = ".hookschool-site.json"
_FORMAT = 1


class _Listing(msgspec.Struct):
    format: int
    files: list[str]


def earlier_files(out: Path) -> set[str]:
    """What an earlier build wrote there. Any other folder with something in it is refused."""
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return set()
    try:
        return set(read_stored((out / LISTING).read_bytes(), _Listing, _FORMAT).files)
    except Newer:
        raise CourseError(f"A newer hookschool wrote {out}. Name another folder.") from None
    except (OSError, Damaged):
        message = f"{out} is in use, and is not an earlier site. Name a new or an empty folder."
        raise CourseError(message) from None


def replace_site(out: Path, earlier: set[str], built: Path) -> None:
    """Files that the author added, such as CNAME or .git, stay."""
    (built / ".nojekyll").touch()  # or Pages, when it serves a branch, drops _static/
    new = _files_in(built)
    out.mkdir(parents=True, exist_ok=True)
    _list(out, earlier | new)  # so that a build which is cut off can be made again
    for name in (earlier - new) & _files_in(out):
        (out / name).unlink()
    shutil.copytree(built, out, dirs_exist_ok=True)
    _list(out, new)


def _files_in(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def _list(out: Path, files: set[str]) -> None:
    (out / LISTING).write_bytes(msgspec.json.encode(_Listing(_FORMAT, sorted(files))))
