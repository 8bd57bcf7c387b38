"""From marks to a score: points, the late penalty and the instructor's adjustments."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from hookschool.classroom.marking.adjustments import Adjustment
from hookschool.classroom.marking.seating import Row
from hookschool.classroom.results import FROM_THE_INSTRUCTOR, THE_INSTRUCTOR, StudentResult
from hookschool.grading.points import percent, points


@dataclass(frozen=True)
class Policy:
    points: Mapping[str, float]
    late_penalty: float = 0.0

    def scored(self, row: Row, adjustment: Adjustment | None) -> StudentResult:
        result = replace(row.result, points=self.points)
        is_waived = adjustment is not None and adjustment.waive_late
        notes = []
        if result.late and is_waived:
            notes.append(f"{THE_INSTRUCTOR} waived the lateness.")
        elif result.late and result.total is not None and self.late_penalty:
            result = replace(result, penalty=self.late_penalty)
            notes.append(f"Late: {percent(result.penalty)} is taken off {points(result.total)}.")
        if row.on_time:
            on_time = replace(row.on_time, points=self.points)
            early, late = on_time.score or 0, result.score or 0
            if early >= late:
                result = on_time
                notes = [f"The on-time upload counts. The late one came to {points(late)}."]
            else:
                notes.append(f"The late upload counts. The on-time one came to {points(early)}.")
        if adjustment and adjustment.score is not None:
            instead = "" if result.score is None else f", in place of {points(result.score)}"
            notes.append(f"{THE_INSTRUCTOR} set the score to {points(adjustment.score)}{instead}.")
            result = replace(result, set_score=adjustment.score)
        if adjustment and adjustment.note:
            notes.append(f"{FROM_THE_INSTRUCTOR} {adjustment.note}")
        page = "" if notes else result.finished_page
        return replace(result, notes=[*result.notes, *notes], finished_page=page)
