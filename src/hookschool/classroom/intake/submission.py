"""Find one student's answers, in a submission or in a workspace however it was zipped."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from hookschool import workspace
from hookschool.classroom.intake.members import MAX_ENTRIES, Member, Unreadable, inside, unpack
from hookschool.course import Course, Entry, Homework
from hookschool.course.assignment import MadeFor
from hookschool.course.by_hand import written_text
from hookschool.course.seeding import WITHOUT_A_KEY
from hookschool.harness import MAX_FILE_BYTES, File, Files, Listed, TreeRefused
from hookschool.manifests import Damaged, Newer, read_stored
from hookschool.workspace.answer_files import answer_in
from hookschool.workspace.folder import MARKER

MANIFEST = "hookschool-submission.json"
FORMAT_VERSION = 3  # 2 adds `made_for`, and 3 the answers that a person marks
MAX_NAME_LENGTH = 100
MAX_ANSWERS_BYTES = 100 * 2**20
_MAX_REASON_LENGTH = 300
# In a zipped checkout, these hold exercise folders that are not the student's work.
_NOT_THEIRS = re.compile(r"(^|/)(\.hookschool|solutions|tests/answers|site-packages)/")


@dataclass(frozen=True)
class _Manifest:
    name: str = ""
    created: str = ""
    course_id: str = "hookschool"  # there was no other when a manifest did not name it
    course_version: str = ""
    executable: Sequence[str] | None = None
    refused: Mapping[str, str] = field(default_factory=dict)
    made_for: MadeFor | None = None


_NO_MANIFEST = _Manifest(course_id="")


@dataclass(frozen=True)
class Submission:
    course: Course  # with its student's own variants, if it is homework
    answers: Mapping[str, Files]  # by exercise
    name: str = ""
    created: str = ""
    note: str = ""
    course_id: str = ""  # this and the version are empty where the upload does not say
    course_version: str = ""
    # Why each exercise that is past a limit cannot be graded. These are not in `answers`.
    refused: Mapping[str, str] = field(default_factory=dict)
    made_for: MadeFor | None = None

    def text_for(self, task: str) -> str:
        """What the student wrote for a person to mark, or why it cannot be shown."""
        if reason := self.refused.get(task):
            return f"[hookschool could not read this answer. {reason}]"
        return written_text(self.answers.get(task, {}))

    def other_assignment(self) -> str:
        """Why it is not work for what is being graded. Empty if it is."""
        wanted = self.course.assignment if isinstance(self.course, Homework) else None
        if self.made_for is None:
            if wanted and wanted.families:
                return f"It was not made from the handout of the assignment `{wanted.id}`."
            return ""
        made = f"It was made for the assignment `{self.made_for.assignment}`"
        if wanted is None:
            return f"{made}, and was graded without --assignment."
        if self.made_for.assignment != wanted.id:
            return f"{made}, not `{wanted.id}`."
        if wanted.families and self.made_for.key != wanted.seeding.key:
            return (
                f"It was not made from the handout of the assignment `{wanted.id}`."
                if wanted.is_released
                else "It was made from a handout that the assignment's file does not name."
            )
        return ""

    @property
    def lacks_its_secret(self) -> bool:
        """Whether the fault may well be the instructor's: the file knows of no handout at all."""
        if not (self.made_for and isinstance(self.course, Homework)):
            return False
        wanted = self.course.assignment
        is_other_key = self.made_for.key != wanted.seeding.key
        return self.made_for.assignment == wanted.id and is_other_key and not wanted.is_released

    def about_its_handout(self) -> str:
        """For the instructor alone. Empty if it was made from the handout that they released."""
        if not isinstance(self.course, Homework):
            return ""
        wanted, key = self.course.assignment, self.made_for.key if self.made_for else ""
        if self.made_for and self.made_for.assignment != wanted.id:
            return ""
        if key == wanted.seeding.key and (key or not (wanted.upcoming and wanted.families)):
            return ""
        if not (wanted.families and self.made_for):
            return "" if self.other_assignment() else "It was not made from this file's handout."
        if not key:
            return (
                "Its variants rest on no secret, so the student could have had their solutions "
                f'printed. If you handed this out with 0.2.0, set `released = "{WITHOUT_A_KEY}"` '
                "in the assignment's file."
            )
        return (
            "Its variants rest on a secret that the assignment's file does not hold. If that goes "
            "for the whole class, the secret is lost: grade with the file that `release` was run "
            f'on, or else set `released = "{key}"` in this one.'
        )

    def difference(self, entry: Entry) -> str:
        return self.made_for.difference(entry) if self.made_for else ""


def read_submission(
    members: Sequence[Member], course: Course, may_unwrap: bool = True
) -> Submission:
    _refuse_unsafe(members)
    root, manifest, made_for = _root_of(members)
    if made_for and isinstance(course, Homework):
        course = course.assignment.with_key(made_for.key).homework(made_for.student)
    found = _by_exercise(inside(members, root), course)
    if manifest is _NO_MANIFEST and not (found or made_for):
        zips = [member for member in members if member.name.lower().endswith(".zip")]
        if may_unwrap and len(zips) == 1:
            return read_submission(unpack(zips[0]), course, may_unwrap=False)
        raise Unreadable("It holds no exercise folder. `hookschool submit` makes the right zip.")

    listed = manifest.executable
    # A workspace has dozens of scripts. If not one has its run bit, the packing dropped them.
    bits_lost = listed is None and not any(member.mode & 0o100 for member in members)

    def load(member: Member) -> File:
        data = member.read()
        if listed is not None:
            return File(data, member.name in listed)
        return File(data, data.startswith(b"#!") if bits_lost else bool(member.mode & 0o100))

    answers, refused, total = {}, _not_packed(manifest, course), 0
    for entry, own in found.items():
        listing = {n: Listed(m.size, m.is_plain, partial(load, m)) for n, m in own.items()}
        try:
            files = answer_in(listing, entry.starter).files
        except TreeRefused as refusal:
            refused[entry.id] = str(refusal)
            continue
        refused.pop(entry.id, None)
        answers[entry.id] = files
        total += sum(len(file.data) for file in files.values())
        if total > MAX_ANSWERS_BYTES:
            raise Unreadable(f"Its answers are over the limit of {MAX_ANSWERS_BYTES >> 20} MB.")
    return Submission(
        course,
        answers,
        name=" ".join(manifest.name.split())[:MAX_NAME_LENGTH],
        created=manifest.created,
        note="It kept no run bits, so every `#!` script was given one." if bits_lost else "",
        course_id=manifest.course_id,
        course_version=manifest.course_version,
        refused=refused,
        made_for=made_for,
    )


def _refuse_unsafe(members: Sequence[Member]) -> None:
    if len(members) > MAX_ENTRIES:
        raise Unreadable(f"It is over the limit of {MAX_ENTRIES} files.")
    for member in members:
        if {"", ".", ".."} & set(member.parts) or re.match(r"\w:/", member.name):
            shown = f"`{member.name[:120]}`"
            raise Unreadable(f"It holds an unsafe path, which leads out of its folder: {shown}.")


def _not_packed(manifest: _Manifest, course: Course) -> dict[str, str]:
    """The exercises that `submit` found past a limit."""
    ids = (entry.id for entry in course.with_starters if manifest.refused.get(entry.id))
    return {name: manifest.refused[name][:_MAX_REASON_LENGTH] for name in ids}


def _root_of(members: Sequence[Member]) -> tuple[str, _Manifest, MadeFor | None]:
    """The prefix of the submission or the workspace, the manifest, and whose homework it is."""
    candidates = []
    for marker, newest in ((MANIFEST, FORMAT_VERSION), (MARKER, workspace.FORMAT_VERSION)):
        for member in members:
            if f"/{member.name}".endswith(f"/{marker}"):
                prefix = member.name.removesuffix(marker)
                candidates.append((prefix, marker, newest, member))
    # What lies inside another is a backup or an earlier export.
    candidates.sort(key=lambda candidate: len(candidate[0]))
    if not candidates:
        return "", _NO_MANIFEST, None
    top = candidates[0][0]
    if others := [prefix for prefix, *_ in candidates if not prefix.startswith(top)]:
        listed = f"`{top}`, `{others[0]}`"
        raise Unreadable(f"It holds several workspaces ({listed}), and only one can be graded.")
    prefix, marker, newest, member = candidates[0]
    try:
        data = member.read() if member.size <= MAX_FILE_BYTES else b""  # which is damaged
        about = read_stored(data, _Manifest, newest)
        made_for = about.made_for.with_plain_ids() if about.made_for else None
    except Damaged as error:
        raise Unreadable(f"Its `{marker}` is damaged.") from error
    except Newer:
        raise Unreadable("A newer hookschool made it. Upgrade hookschool to grade it.") from None
    return prefix, about if marker == MANIFEST else _NO_MANIFEST, made_for


def _by_exercise(members: Sequence[Member], course: Course) -> dict[Entry, dict[str, Member]]:
    by_id = {entry.id: entry for entry in course.with_starters}
    copies: defaultdict[Entry, dict[str, dict[str, Member]]] = defaultdict(dict)
    for member in members:
        parts = member.parts
        depths = [at for at, part in enumerate(parts[:-1]) if part.lower() in by_id]
        # A folder that is in its lesson's folder, since the whole zip may be named after another.
        placed = [at for at in depths if at and parts[at - 1] == by_id[parts[at].lower()].lesson_id]
        for at in (placed or depths)[:1]:
            entry = by_id[parts[at].lower()]
            folder, name = "/".join(parts[: at + 1]), "/".join(parts[at + 1 :])
            if not _NOT_THEIRS.search(folder):
                copies[entry].setdefault(folder, {})[name] = member
    return {entry: _the_copy(entry, folders) for entry, folders in copies.items()}


def _the_copy(entry: Entry, folders: dict[str, dict[str, Member]]) -> dict[str, Member]:
    if entry.folder in folders:
        return folders[entry.folder]
    if len(folders) > 1:
        listed = " and ".join(f"`{folder}`" for folder in sorted(folders)[:2])
        raise Unreadable(f"It holds `{entry.id}` twice, in {listed}.")
    return next(iter(folders.values()))
