"""One marker's view of the results, which `grade` and other markers may change meanwhile."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.ledger.results_folder import ResultsFolder
from hookschool.classroom.ledger.stored import Ledger
from hookschool.classroom.manual_parts import Item, ManualPart
from hookschool.classroom.marking.agreement import (
    current_marks,
    outdated_marks,
    overruling,
    values_for,
)
from hookschool.classroom.marking.marks_folder import AllMarks, Given, MarksFolder, insist_on_a_name
from hookschool.classroom.marking.papers import Paper
from hookschool.classroom.results import Mark


class Changed(Exception):
    """What the page shows is no longer so. The message says what to do."""


class Desk:
    def __init__(self, results: Path, marker: str) -> None:
        insist_on_a_name(marker)
        self.folder = ResultsFolder(results, ())
        self._ledger = _ledger_with_papers(self.folder)
        self.marker = self._marks_folder.spelling_of(marker)
        self.marks()  # a damaged file is refused now, and not after some marking

    @property
    def assignment(self) -> str:
        return self._ledger.assignment

    @property
    def papers(self) -> Sequence[Paper]:
        return self._ledger.papers

    @property
    def marks_path(self) -> Path:
        return self._marks_folder.path_of(self.marker)

    @property
    def _marks_folder(self) -> MarksFolder:
        return MarksFolder(self.folder.root, self.assignment)

    def catch_up(self) -> None:
        """With any run of `grade` since."""
        if self.folder.is_outdated:
            folder = ResultsFolder(self.folder.root, ())
            self.folder, self._ledger = folder, _ledger_with_papers(folder)

    def marks(self) -> AllMarks:
        return self._marks_folder.read()

    def graded(self, paper: Paper) -> Mapping[str, Mark]:
        """By exercise. A student who only sat the quiz has none."""
        own = (work for work in self._ledger.works if work.sender.id == paper.sender)
        same = (work.result for work in own if work.fingerprint == paper.upload)
        return next((result.marks for result in same if result.status == "graded"), {})

    def find(self, key: str) -> tuple[Paper, ManualPart]:
        for paper in self.papers:
            for part in paper.parts:
                if part.key == key:
                    return paper, part
        raise Changed("`grade` has since found another upload or rubric. Reload the page.")

    def set_value(self, part: ManualPart, item: Item, typed: str) -> None:
        """One that is out of range takes the mark back, or 25 for 2.5 would leave a 2 behind."""

        def edit(given: Given) -> Given:
            values = {**given.values, item.label: item.value_of(typed)}
            return replace(given, values={label: each for label, each in values.items() if each})

        self._change(part, edit)

    def set_comment(self, part: ManualPart, comment: str) -> None:
        self._change(part, lambda given: replace(given, comment=comment))

    def repeat(self, part: ManualPart, digest: str) -> None:
        """Give the marks that another upload got."""
        earlier = outdated_marks(part, self.marks()).values()
        if (old := next((each for each in earlier if each.digest == digest), None)) is None:
            raise Changed("Those marks have changed since. Reload the page.")
        values = values_for(part, old)
        self._change(part, lambda given: replace(given, values=values, comment=old.comment))

    def overrule(self, part: ManualPart, seen: Sequence[str]) -> None:
        """Nobody overrules a mark that their page has not shown."""
        current = current_marks(part, self.marks())
        if {given.digest for marker, given in current.items() if marker != self.marker} - {*seen}:
            raise Changed("Another marker's marks have changed since. Reload the page.")
        self._change(part, lambda given: overruling(part, given, current))

    def _change(self, part: ManualPart, edit: Callable[[Given], Given]) -> None:
        self._marks_folder.change(self.marker, part, edit)


def _ledger_with_papers(folder: ResultsFolder) -> Ledger:
    if (ledger := folder.ledger()) is None:
        raise ClassroomError(
            f"{folder.root} holds no results. Name the --out of `grade`. A copy of it "
            "needs its hidden folder, .grading."
        )
    if not ledger.papers:
        raise ClassroomError(
            f"Nothing in {folder.root} is for a person to mark. That takes graded work, "
            "and an --assignment with `[by_hand.NAME]` or `[quiz]`."
        )
    return ledger
