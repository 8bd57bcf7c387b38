"""From marks to a score: points, lateness, missing work and the instructor's adjustments."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace

from hookschool.classroom.marking.adjustments import Adjustment
from hookschool.classroom.marking.student_rows import Row
from hookschool.classroom.results import FROM_THE_INSTRUCTOR, THE_INSTRUCTOR, StudentResult
from hookschool.grading.points import in_points, percent, points

_FOR_A_GROUP = "This is the work that your group handed in. Your own grade may differ from it."


@dataclass(frozen=True)
class Policy:
    points: Mapping[str, float]
    late_penalty: float = 0.0
    zero_if_missing: Set[str] = frozenset()  # students' ids

    def scored(self, row: Row, adjustment: Adjustment | None) -> StudentResult:
        result = replace(row.result, points=self.points)
        on_time = replace(row.on_time, points=self.points) if row.on_time else None
        is_waived = adjustment is not None and adjustment.waive_late
        notes = []
        # Until both uploads are marked, nobody can say which is the better.
        if result.status == "graded" and (result.waits or (on_time and on_time.waits)):
            result = replace(result, status="awaiting_marks")
        if result.late and is_waived:
            notes.append(f"{THE_INSTRUCTOR} waived the lateness.")
        elif result.late and result.total is not None and self.late_penalty:
            result = replace(result, penalty=self.late_penalty)
            handed_in = (result.total or 0) - result.earned_in_class
            share = f"{percent(result.penalty)} of the {points(handed_in)} that the upload earned"
            notes.append(f"Lateness costs {in_points(handed_in * result.penalty)}: {share}.")
        if on_time and result.status == "graded":
            early, late = on_time.score or 0, result.score or 0
            if early >= late:
                result = on_time
                notes = [f"The on-time upload counts. The late one came to {points(late)}."]
            else:
                notes.append(f"The late upload counts. The on-time one came to {points(early)}.")
        if adjustment and adjustment.score is not None:
            instead = "" if result.score is None else f", in place of {points(result.score)}"
            notes.append(f"{THE_INSTRUCTOR} set the score to {points(adjustment.score)}{instead}.")
            status = "graded" if result.status == "awaiting_marks" else result.status
            result = replace(result, set_score=adjustment.score, status=status)
        elif result.status == "missing" and result.waits:
            notes.append("There is no score until the quiz is marked.")
        elif result.status == "missing" and result.earned_in_class:
            notes.append("The score is that of the quiz alone.")
            result = replace(result, set_score=result.earned_in_class)
        elif result.status == "missing" and result.id in self.zero_if_missing:
            result = replace(result, set_score=0)
        if adjustment and adjustment.note:
            notes.append(f"{FROM_THE_INSTRUCTOR} {adjustment.note}")
        return replace(
            result,
            notes=[*result.notes, *notes],
            warnings=[*result.warnings, *dict.fromkeys(_about_the_marks(row))],
            finished_page="" if notes or result.outcomes else result.finished_page,
        )

    def shared(self, row: Row, adjustments: Sequence[Adjustment | None]) -> StudentResult:
        """What a whole group may read, from one member's row and every member's adjustment."""
        own = {id for id, outcome in row.result.outcomes.items() if outcome.part.person}

        def common(result: StudentResult) -> StudentResult:
            outcomes = {id: outcome for id, outcome in result.outcomes.items() if id not in own}
            return replace(result, name="your group", outcomes=outcomes, notes=[_FOR_A_GROUP])

        policy = replace(self, points={id: n for id, n in self.points.items() if id not in own})
        alike = {replace(each, id="") if each else None for each in adjustments}
        # One that all have is no secret. A lone member may be of a group that we do not know.
        adjustment = alike.pop() if len(alike) == 1 < len(adjustments) else None
        row = Row(common(row.result), common(row.on_time) if row.on_time else None)
        return replace(policy.scored(row, adjustment), finished_page="")


def _about_the_marks(row: Row) -> Iterator[str]:
    for result in filter(None, (row.result, row.on_time)):
        for id, outcome in result.outcomes.items():
            yield from (f"`{id}`: {each}" for each in (*outcome.disputes, *outcome.settlements))
            if outcome.is_outdated:
                yield f"`{id}` was marked for another upload or rubric, and needs another look."
