"""Find one student's answers, in a submission or in a workspace however it was zipped."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from hookschool import workspace
from hookschool.classroom.intake.members import MAX_ENTRIES, Member, Unreadable, inside, unpack
from hookschool.course import Course, Entry
from hookschool.harness import File, Files
from hookschool.harness.files import MAX_FILE_BYTES, MAX_FILES, MAX_TREE_BYTES
from hookschool.workspace.folder import MARKER

MANIFEST = "hookschool-submission.json"
FORMAT_VERSION = 1
MAX_NAME_LENGTH = 100
# The course of a manifest that names none: there was no other when it was written.
_FIRST_COURSE = "hookschool"
# What a session leaves behind: logs, transcripts, and Claude Code's own state in a pretend home.
_BY_PRODUCT = re.compile(
    r"\.(log|jsonl|swp)$|~$|(^|/)hook-log\.txt$|^\.claude/(archive|reports)/|^home/\.claude\.json"
    r"|^home/\.claude/(\.|history\.|(projects|debug|todos|shell-snapshots|session-env|sessions)/)"
)
# In a zipped checkout, these hold exercise folders that are not the student's work.
_NOT_THEIRS = re.compile(r"(^|/)(\.hookschool|solutions|tests/answers|site-packages)/")


@dataclass(frozen=True)
class Submission:
    answers: Mapping[str, Files]  # by exercise
    name: str = ""
    created: str = ""
    note: str = ""
    course_id: str = ""  # this and the version are empty where the upload does not say
    course_version: str = ""
    # Why each exercise that is past a limit cannot be graded. These are not in `answers`.
    refused: Mapping[str, str] = field(default_factory=dict)


def is_answer(entry: Entry, name: str) -> bool:
    return name in entry.starter or not _BY_PRODUCT.search(name)


def read_submission(
    members: Sequence[Member], course: Course, may_unwrap: bool = True
) -> Submission:
    _refuse_unsafe(members)
    root, manifest = _root_of(members)
    found = _by_exercise(inside(members, root), course)
    if not found and not manifest:
        zips = [member for member in members if member.name.lower().endswith(".zip")]
        if may_unwrap and len(zips) == 1:
            return read_submission(unpack(zips[0]), course, may_unwrap=False)
        raise Unreadable("It holds no exercise folder. `hookschool submit` makes the right zip.")

    listed = manifest.get("executable")
    # A workspace has dozens of scripts. If not one has its run bit, the packing dropped them.
    bits_lost = not isinstance(listed, list) and not any(member.mode & 0o100 for member in members)
    answers, refused = {}, {}
    for entry, own in found.items():
        if excess := _excess(entry, own):
            refused[entry.id] = excess
            continue
        files = {}
        for name, member in own.items():
            data = member.read()
            runnable = data.startswith(b"#!") if bits_lost else bool(member.mode & 0o100)
            files[name] = File(
                data, member.name in listed if isinstance(listed, list) else runnable
            )
        answers[entry.id] = files
    return Submission(
        answers,
        name=" ".join(str(manifest.get("name") or "").split())[:MAX_NAME_LENGTH],
        created=str(manifest.get("created") or ""),
        note="It kept no run bits, so every `#!` script was given one." if bits_lost else "",
        course_id=str(manifest.get("course_id", _FIRST_COURSE)) if manifest else "",
        course_version=str(manifest.get("course_version") or ""),
        refused=refused,
    )


def _refuse_unsafe(members: Sequence[Member]) -> None:
    if len(members) > MAX_ENTRIES:
        raise Unreadable(f"It is over the limit of {MAX_ENTRIES} files.")
    names = {member.name for member in members}
    for member in members:
        shown, parts = f"`{member.name[:120]}`", member.parts
        if {"", ".", ".."} & set(parts) or re.match(r"\w:/", member.name):
            raise Unreadable(f"It holds an unsafe path, which leads out of its folder: {shown}.")
        if not member.is_plain:
            raise Unreadable(f"It holds a link or a special file: {shown}.")
        if len(member.name) > 1000 or any(len(part.encode()) > 255 for part in parts):
            raise Unreadable(f"It holds a path that is too long: {shown}.")
        if any("/".join(parts[:depth]) in names for depth in range(1, len(parts))):
            raise Unreadable(f"It holds {shown} inside something that is also a file.")


def _root_of(members: Sequence[Member]) -> tuple[str, dict[str, Any]]:
    """The prefix of the submission or the workspace, and the submission's manifest."""
    candidates = []
    for marker, newest in ((MANIFEST, FORMAT_VERSION), (MARKER, workspace.FORMAT_VERSION)):
        for member in members:
            if f"/{member.name}".endswith(f"/{marker}"):
                prefix = member.name.removesuffix(marker)
                candidates.append((prefix, marker, newest, member))
    # What lies inside another is a backup or an earlier export.
    outermost = [
        c for c in candidates if not any(c[0].startswith(o[0]) and c[0] != o[0] for o in candidates)
    ]
    if not outermost:
        return "", {}
    if len({prefix for prefix, *_ in outermost}) > 1:
        listed = ", ".join(sorted({f"`{prefix}`" for prefix, *_ in outermost})[:3])
        raise Unreadable(f"It holds several workspaces ({listed}), and only one can be graded.")
    prefix, marker, newest, member = outermost[0]
    try:
        about = json.loads(member.read()) if member.size <= MAX_FILE_BYTES else {}
        newer = about["format"] > newest
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise Unreadable(f"Its `{marker}` is damaged.") from error
    if newer:
        raise Unreadable("A newer hookschool made it. Upgrade hookschool to grade it.")
    return prefix, about if marker == MANIFEST else {}


def _by_exercise(members: Sequence[Member], course: Course) -> dict[Entry, dict[str, Member]]:
    by_id = {entry.id: entry for entry in course.entries}
    copies: defaultdict[Entry, dict[str, dict[str, Member]]] = defaultdict(dict)
    for member in members:
        parts = member.parts
        depths = [at for at, part in enumerate(parts[:-1]) if part.lower() in by_id]
        # A folder that is in its lesson's folder, since the whole zip may be named after another.
        placed = [at for at in depths if at and parts[at - 1] == by_id[parts[at].lower()].lesson_id]
        for at in (placed or depths)[:1]:
            entry = by_id[parts[at].lower()]
            folder, name = "/".join(parts[: at + 1]), "/".join(parts[at + 1 :])
            if not _NOT_THEIRS.search(folder) and is_answer(entry, name):
                copies[entry].setdefault(folder, {})[name] = member
    return {entry: _the_copy(entry, folders) for entry, folders in copies.items()}


def _the_copy(entry: Entry, folders: dict[str, dict[str, Member]]) -> dict[str, Member]:
    if entry.folder in folders:
        return folders[entry.folder]
    if len(folders) > 1:
        listed = " and ".join(f"`{folder}`" for folder in sorted(folders)[:2])
        raise Unreadable(f"It holds `{entry.id}` twice, in {listed}.")
    return next(iter(folders.values()))


def _excess(entry: Entry, own: Mapping[str, Member]) -> str:
    sizes = [member.size for member in own.values()]
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_TREE_BYTES or max(sizes) > MAX_FILE_BYTES:
        return (
            f"`{entry.id}` is over the limit for an exercise: {MAX_FILES} files, "
            f"{MAX_FILE_BYTES >> 20} MB a file and {MAX_TREE_BYTES >> 20} MB in all."
        )
    return ""
