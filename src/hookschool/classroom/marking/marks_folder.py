"""`marks/` among the results: one file for each marker. `mark` writes them, and `grade` reads."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.manual_parts import ManualPart, short_digest
from hookschool.harness import locked, write_whole
from hookschool.knowledge.clutter import is_clutter
from hookschool.manifests import Damaged, Newer, read_stored

MARKS = "marks"
FORMAT_VERSION = 1
MAX_BYTES = 32 * 2**20


@dataclass(frozen=True)
class Given:
    """What one marker gave one part."""

    owner: str
    part: str
    basis: str
    values: Mapping[str, str] = field(default_factory=dict)  # by an item's label
    comment: str = ""
    overrules: Sequence[str] = ()  # the digests of others' marks, as this marker saw them

    @property
    def digest(self) -> str:
        """It changes with the marks, so an overruling lapses when its target is marked anew."""
        return short_digest(sorted(self.values.items()), sorted(self.overrules))


@dataclass(frozen=True)
class _MarksFile:
    format: int
    assignment: str
    marks: Sequence[Given]


# By owner and part, each with its marker. One marker's are in the order of their last change.
AllMarks = Mapping[tuple[str, str], Sequence[tuple[str, Given]]]


def insist_on_a_name(marker: str) -> None:
    if not re.fullmatch(r"\w[\w .@'-]{0,59}", marker):
        raise ClassroomError(
            "A marker's name becomes a file's. Give --as up to 60 letters, digits and spaces."
        )


class MarksFolder:
    """A marker is known by the file's name, so a second copy of a file is a second opinion."""

    def __init__(self, results: Path, assignment: str) -> None:
        self._folder, self._assignment = results / MARKS, assignment
        self._lock = results / ".grading" / "marks.lock"

    def spelling_of(self, marker: str) -> str:
        """That of their file. On most laptops, `Kim.json` and `kim.json` are the same one."""
        known = (path.stem for path in sorted(self._folder.glob("*.json")))
        return next((name for name in known if name.casefold() == marker.casefold()), marker)

    def path_of(self, marker: str) -> Path:
        return self._folder / f"{marker}.json"

    def read(self) -> AllMarks:
        found = defaultdict(list)
        for path in sorted(self._folder.rglob("*")):
            names = path.relative_to(self._folder).parts
            if path.is_file() and not any(n.startswith(".") or is_clutter(n) for n in names):
                marker = "/".join(names).removesuffix(".json")
                for given in self._marks_in(path):
                    found[given.owner, given.part].append((marker, given))
        return dict(found)

    def change(self, marker: str, part: ManualPart, edit: Callable[[Given], Given]) -> None:
        """The file is read afresh, since the same marker may have a second `mark` running."""
        path, blank = self.path_of(marker), Given(part.owner, part.id, part.basis)
        with locked(self._lock):
            marks = list(self._marks_in(path)) if path.exists() else []
            before = next((each for each in marks if _emptied(each) == blank), blank)
            marks = [each for each in marks if each is not before]
            if (after := edit(before)).values or after.comment:
                marks.append(after)
            stored = _MarksFile(FORMAT_VERSION, self._assignment, marks)
            write_whole(path, json.dumps(asdict(stored), indent=1).encode())

    def _marks_in(self, path: Path) -> Sequence[Given]:
        try:
            with path.open("rb") as file:
                stored = read_stored(
                    file.read(MAX_BYTES + 1), _MarksFile, FORMAT_VERSION, MAX_BYTES
                )
        except Newer:
            raise ClassroomError(f"A newer hookschool wrote {path}. Upgrade hookschool.") from None
        except Damaged as error:
            raise ClassroomError(
                f"{path} is damaged, or is no file of marks: {error}\nCopy it from its marker "
                f"again, or move it out of {self._folder}."
            ) from error
        if stored.assignment != self._assignment:
            raise ClassroomError(
                f"{path} holds marks for the assignment `{stored.assignment}`, not "
                f"`{self._assignment}`. Move it out of {self._folder}."
            )
        return stored.marks


def _emptied(given: Given) -> Given:
    return replace(given, values={}, comment="", overrules=())
