"""Write a handout's zip, and unpack one for a student."""

import os
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from hookschool.classroom.intake.members import Member, Unreadable, in_folder, in_zip, inside
from hookschool.classroom.zips import write_zip
from hookschool.course import Assignment, CourseError
from hookschool.course.handout import MANIFEST, damaged, handout_files, load_handout
from hookschool.harness import File, Files, TreeRefused, refuse_unfit_paths, write_tree
from hookschool.workspace.progress import fingerprint

MAX_BYTES = 100 * 2**20
MAX_FILES = 10_000


def write_handout(assignment: Assignment, path: Path) -> Files:
    files = handout_files(assignment)
    with tempfile.TemporaryDirectory() as folder:
        write_tree(Path(folder), files)
        try:
            _ = [entry.exercise for entry in load_handout(Path(folder)).homework().entries]
        except CourseError as error:
            raise CourseError(
                f"The handout would not open: {error}\nBeside a grader, it holds only the helpers "
                "that the grader imports, and the files in graders/ that their code names."
            ) from error
    write_zip(path, files, kind="a handout", known_by={MANIFEST})
    return files


def is_handout(path: Path) -> bool:
    """Some browsers unpack a zip as they save it."""
    return path.is_dir() or path.suffix.lower() == ".zip" or zipfile.is_zipfile(path)


def open_handout(path: Path) -> Assignment:
    """It is code, so it is kept outside the workspace: one that is sent on must bring none."""
    files = _files_in(path)
    data_home = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    folder = (data_home / "hookschool/handouts" / fingerprint(files)[:16]).resolve()
    write_tree(folder, files)
    return load_handout(folder, shown_as=path)


def _files_in(path: Path) -> Files:
    if not path.exists():
        raise CourseError(f"There is no file {path}.")
    if path.is_dir():
        return _read(in_folder(path), path)
    with suppress(zipfile.BadZipFile, NotImplementedError), zipfile.ZipFile(path) as archive:
        return _read(in_zip(archive), path)
    raise damaged(path, "it is not a whole zip")


def _read(members: list[Member], path: Path) -> Files:
    manifests = [member.name for member in members if member.parts[-1] == MANIFEST]
    if len(manifests) != 1:
        raise CourseError(f"{path} is not a handout, which holds one {MANIFEST}.")
    members = inside(members, manifests[0].removesuffix(MANIFEST))
    if sum(member.size for member in members) > MAX_BYTES:
        raise CourseError(f"{path} is over the limit of {MAX_BYTES >> 20} MB.")
    if len(members) > MAX_FILES:
        raise CourseError(f"{path} is over the limit of {MAX_FILES} files.")
    if unsafe := [member.name for member in members if {"", ".", ".."} & set(member.parts)]:
        raise damaged(path, f"`{unsafe[0][:120]}` leads out of its folder")
    try:
        refuse_unfit_paths({member.name for member in members})
        return {member.name: File(member.read()) for member in members}
    except (TreeRefused, Unreadable) as problem:
        raise damaged(path, str(problem).rstrip(".")) from problem
