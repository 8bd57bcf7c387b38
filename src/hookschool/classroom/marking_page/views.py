"""The marking page's sections as HTML. Names are hidden here, so the browser never gets them."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

from hookschool.classroom.manual_parts import ManualPart
from hookschool.classroom.marking.agreement import current_marks, outcome_of, outdated_marks
from hookschool.classroom.marking.papers import Paper
from hookschool.classroom.marking_page.desk import Desk
from hookschool.classroom.marking_page.names import Names
from hookschool.grading.points import points
from hookschool.render.html import render

State = Literal["markers disagree", "look again", "to mark", "done"]


@dataclass(frozen=True)
class Listed:
    key: str
    title: str
    state: State


class View:
    def __init__(self, desk: Desk, hides_names: bool) -> None:
        self._desk, self._hides_names, self._marks = desk, hides_names, desk.marks()
        # The alphabet would give names away.
        papers = sorted(desk.papers, key=lambda paper: paper.key) if hides_names else desk.papers
        self._papers = {paper.key: paper for paper in papers}
        self._listed = [Listed(p.key, self._title(p), self._state(p)) for p in papers]

    def whole(self, key: str) -> dict[str, Any]:
        """Of this paper or, if there is none, of the first that is left."""
        left = (each.key for each in self._listed if each.state != "done")
        paper = self._papers.get(key) or self._papers[next(left, self._listed[0].key)]
        names, folder = self._names(paper), self._desk.folder
        html = render(
            "marking/paper.html",
            title=self._title(paper),
            paper=paper,
            marks=self._desk.graded(paper),
            own=lambda part: current_marks(part, self._marks).get(self._desk.marker),
            hide=names.text,
            is_kept=folder.holds,
            text=lambda name: names.text(folder.stored(name).decode()),
            html=lambda name: names.html(folder.stored(name).decode()),
            points=points,
        )
        return {"paper": html, **self.progress(paper)}

    def progress(self, paper: Paper) -> dict[str, Any]:
        """All that a mark changes. None of it is typed into, so it can be redrawn at any time."""
        states = Counter(each.state for each in self._listed)
        return {
            "key": paper.key,
            "list": [vars(each) for each in self._listed],
            "left": render("marking/left.html", states=states, count=len(self._listed)),
            "standings": {part.key: self._standing(paper, part) for part in paper.parts},
        }

    def _standing(self, paper: Paper, part: ManualPart) -> str:
        current = current_marks(part, self._marks)
        return render(
            "marking/standing.html",
            part=part,
            outcome=outcome_of(part, self._marks),
            own=current.pop(self._desk.marker, None),
            others=current,
            outdated=outdated_marks(part, self._marks),
            hide=self._names(paper).text,
            points=points,
        )

    def _names(self, paper: Paper) -> Names:
        return Names(paper.identifiers if self._hides_names else ())

    def _title(self, paper: Paper) -> str:
        name = f"Student {paper.key}" if self._hides_names else paper.name
        return f"{name} ({paper.note})" if paper.note else name

    def _state(self, paper: Paper) -> State:
        outcomes = [outcome_of(part, self._marks) for part in paper.parts]
        if any(outcome.disputes for outcome in outcomes):
            return "markers disagree"
        if any(outcome.is_outdated for outcome in outcomes):
            return "look again"
        return "to mark" if any(outcome.earned is None for outcome in outcomes) else "done"
