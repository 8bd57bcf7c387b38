"""What runs inside Gradescope's container, which stands in for the sandbox.

`ready SOURCE` tries the image while it is built, and `grade ROOT` grades a submission.
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hookschool.classroom.autograder import OWN_COURSE
from hookschool.classroom.intake.members import ClassroomError, Unreadable, in_folder
from hookschool.classroom.intake.submission import Submission, read_submission
from hookschool.classroom.programs import insist_on_programs
from hookschool.course import Course, Entry, load_course
from hookschool.grading import Report
from hookschool.harness import Runner, write_whole
from hookschool.render.text import report_text
from hookschool.render.words import visible
from hookschool.workspace.checking import past_the_limits

_AS_TEXT = {"output_format": "text"}
_WHAT_TO_DO = "This is no fault of yours. Submit again, or ask your instructor to regrade."


def _assignment(source: Path) -> tuple[Course, Sequence[Entry]]:
    insist_on_programs(sandboxed=False)
    course = load_course(OWN_COURSE if OWN_COURSE.is_dir() else None)
    return course, course.select((source / "exercises.txt").read_text(encoding="utf-8").split())


def results_for(root: Path) -> dict[str, Any]:
    try:
        course, entries = _assignment(root / "source")
        submission = read_submission(in_folder(root / "submission"), course)
    except ClassroomError as problem:
        return _not_graded(f"{_WHAT_TO_DO} {problem}")
    except Unreadable as problem:
        return _not_graded(f"This submission could not be graded. {problem}")
    runner = Runner()
    reports = runner.map(lambda entry: _grade(entry, submission, runner), entries)
    errors = [report.id for report in reports if report.status == "error"]
    lines = [f"{sum(report.status == 'passed' for report in reports)} of {len(reports)} passed."]
    if errors:
        lines.insert(0, f"NOT A FINAL SCORE: {', '.join(errors)} could not be graded.")
        lines.insert(1, _WHAT_TO_DO)
    if submission.course_id not in ("", course.id):
        lines.append(f"This zip was made for the course {submission.course_id}, not {course.id}.")
    return {
        "score": round(sum(report.score for report in reports), 2),
        "output": visible("\n".join(filter(None, [*lines, submission.note]))),
        **_AS_TEXT,
        "extra_data": {"final": not errors, "not_graded": errors},
        "tests": [_test(report) for report in reports],
    }


def _not_graded(reason: str) -> dict[str, Any]:
    """Gradescope takes no result without a number."""
    output = visible(f"NOT A FINAL SCORE: nothing was graded.\n{reason}")
    return {"score": 0, "output": output, **_AS_TEXT, "extra_data": {"final": False}, "tests": []}


def _grade(entry: Entry, submission: Submission, runner: Runner) -> Report:
    if reason := submission.refused.get(entry.id):
        return past_the_limits(entry, reason)
    files = submission.answers.get(entry.id, {})
    report = entry.grade(files, runner)
    # Nobody is there to try again, and a shared machine's trouble may have passed.
    return entry.grade(files, runner) if report.status == "error" else report


def _test(report: Report) -> dict[str, Any]:
    name = f"{report.id}: {report.title}"
    shown = {"output": report_text(report), **_AS_TEXT, "visibility": "visible"}
    if report.status == "error":  # without points, which would read as "0/1"
        return {"name": f"NOT GRADED {name}", **shown}
    status = "passed" if report.status == "passed" else "failed"
    points = {"score": round(report.score, 4), "max_score": 1}
    return {"name": name, **points, "status": status, **shown}


if __name__ == "__main__":
    action, folder = sys.argv[1], Path(sys.argv[2])
    if action == "ready":
        for each in _assignment(folder)[1]:
            print(f"Ready to grade {each.id}: {each.exercise.title}")
    else:
        results = json.dumps(results_for(folder), indent=1)
        write_whole(folder / "results/results.json", results.encode())
