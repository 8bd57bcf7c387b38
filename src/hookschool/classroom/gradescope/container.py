"""What runs inside Gradescope's container.

`ready SOURCE` tries the image while it is built, and `grade ROOT` grades a submission.
"""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from hookschool.classroom.gradescope.autograder import ASSIGNMENT, OWN_COURSE
from hookschool.classroom.gradescope.metadata import Metadata, read_metadata
from hookschool.classroom.gradescope.other_user import confined_runner, user_for_runs
from hookschool.classroom.intake.members import ClassroomError, Unreadable, in_folder
from hookschool.classroom.intake.submission import Submission, read_submission
from hookschool.classroom.programs import insist_on_programs
from hookschool.course import Course, Entry, Homework, load_assignment, load_course
from hookschool.course.assignment import Task
from hookschool.grading import Report
from hookschool.grading.points import in_points, percent
from hookschool.harness import Runner, write_whole
from hookschool.render.text import report_text
from hookschool.render.words import visible
from hookschool.workspace.checking import past_the_limits

_AS_TEXT = {"output_format": "text"}
_WHAT_TO_DO = "This is no fault of yours. Submit again, or ask your instructor to regrade."


def _set_work(source: Path) -> tuple[Course, list[str]]:
    insist_on_programs(sandboxed=False)
    course = load_course(OWN_COURSE if OWN_COURSE.is_dir() else None)
    if (source / ASSIGNMENT).is_file():
        course = load_assignment(source / ASSIGNMENT, course).homework()
    return course, (source / "exercises.txt").read_text(encoding="utf-8").split()


def results_for(
    root: Path, runner_for: Callable[[Path], Runner] = lambda _: Runner()
) -> dict[str, Any]:
    try:
        course, names = _set_work(root / "source")
        submission = read_submission(in_folder(root / "submission"), course)
        metadata = read_metadata(root) if isinstance(course, Homework) else Metadata()
        runner = runner_for(root)
    except ClassroomError as problem:
        return _not_graded(f"{_WHAT_TO_DO} {problem}")
    except Unreadable as problem:
        return _not_graded(f"This submission could not be graded. {problem}")
    if reason := submission.other_assignment():
        return _not_graded(reason)
    entries = submission.course.select(names)
    shown, whole = _grade_all(entries, submission, runner)
    tasks = [_task(course, entry) for entry in entries]

    errors = [report.id for report in whole if report.status == "error"]
    lines = [f"{sum(report.status == 'passed' for report in shown)} of {len(shown)} passed."]
    if errors:
        lines.insert(0, f"NOT A FINAL SCORE: {', '.join(errors)} could not be graded.")
        lines.insert(1, _WHAT_TO_DO)
    if submission.course_id not in ("", course.id):
        lines.append(f"This zip was made for the course {submission.course_id}, not {course.id}.")
    tests = [test for each in zip(shown, whole, tasks, strict=True) for test in _tests(*each)]
    score = sum(test.get("score", 0) for test in tests)
    if isinstance(course, Homework):
        lines += _policy_in_words(course, metadata)
        tests += _about_the_id(submission, metadata)
        if metadata.late:
            score = max(score * (1 - course.assignment.late_penalty), metadata.on_time_score or 0)
    return {
        "score": round(score, 2),
        "output": visible("\n".join(filter(None, [*lines, submission.note]))),
        **_AS_TEXT,
        "stdout_visibility": "hidden",
        "extra_data": {"final": not errors, "not_graded": errors},
        "tests": tests,
    }


def _not_graded(reason: str) -> dict[str, Any]:
    """Gradescope takes no result without a number."""
    output = visible(f"NOT A FINAL SCORE: nothing was graded.\n{reason}")
    return {"score": 0, "output": output, **_AS_TEXT, "extra_data": {"final": False}, "tests": []}


def _task(course: Course, entry: Entry) -> Task:
    return course.assignment.tasks[entry.id] if isinstance(course, Homework) else Task(entry, 1)


def _grade_all(
    entries: Sequence[Entry], submission: Submission, runner: Runner
) -> tuple[list[Report], list[Report]]:
    """The reports that a student sees, and the whole ones."""

    def grade_shown(entry: Entry) -> Report:
        if difference := submission.difference(entry):
            return Report(entry.id, entry.exercise.title, "error", (), difference)
        if reason := submission.refused.get(entry.id):
            return past_the_limits(entry, reason)
        return _twice(lambda: entry.grade_shown(submission.answers.get(entry.id, {}), runner))

    def add_hidden(entry: Entry, shown: Report) -> Report:
        if entry.id not in submission.answers or not isinstance(submission.course, Homework):
            return shown
        return _twice(lambda: entry.add_hidden(shown, submission.answers[entry.id], runner))

    # Runs share /tmp here. Hidden ones come last, so none can leave its inputs for a shown one.
    with ThreadPoolExecutor(runner.jobs) as pool, runner:
        shown = list(pool.map(grade_shown, entries))
        return shown, list(pool.map(add_hidden, entries, shown))


def _twice(grade: Callable[[], Report]) -> Report:
    """Nobody is there to try again, and a shared machine's trouble may have passed."""
    report = grade()
    return grade() if report.status == "error" else report


def _tests(shown: Report, whole: Report, task: Task) -> Iterator[dict[str, Any]]:
    name = f"{shown.id}: {shown.title}"
    yield _test(name, shown, shown.score, task.shown_points, "visible")
    if task.hidden_worth:
        part = whole if whole.status == "error" else whole.hidden_part
        earned = whole.hidden_score if whole.hidden_worth else 0.0
        yield _test(f"{name} (hidden)", part, earned, task.hidden_points, "after_published")


def _test(name: str, report: Report, share: float, worth: float, visibility: str) -> dict[str, Any]:
    output = {"output": report_text(report), **_AS_TEXT, "visibility": visibility}
    if report.status == "error":  # without points, which would read as "0/1"
        return {"name": f"NOT GRADED {name}", **output}
    earned = {"score": round(share * worth, 4), "max_score": round(worth, 4)}
    return {"name": name, **earned, "status": "passed" if share == 1 else "failed", **output}


def _policy_in_words(homework: Homework, metadata: Metadata) -> Iterator[str]:
    """With no total, from which the hidden criteria's verdict could be worked out."""
    assignment = homework.assignment
    if assignment.hidden_total:
        worth = in_points(assignment.hidden_total)
        yield f"That leaves out the hidden criteria ({worth}), shown once grades are published."
    if metadata.late and assignment.late_penalty:
        yield f"Late: {percent(assignment.late_penalty)} is taken off."
    if metadata.late and metadata.on_time_score is not None:
        yield "If your last on-time submission scored more, its score counts."


def _about_the_id(submission: Submission, metadata: Metadata) -> Iterator[dict[str, Any]]:
    if submission.made_for and metadata.ids and submission.made_for.student not in metadata.ids:
        output = f"It was made for `{submission.made_for.student}`, which is not the roster's id."
        yield {"name": "Student id", "output": output, **_AS_TEXT, "visibility": "hidden"}


if __name__ == "__main__":
    action, folder = sys.argv[1], Path(sys.argv[2])
    if action == "ready":
        user_for_runs()
        set_course, set_names = _set_work(folder)
        for each in set_course.select(set_names):
            print(f"Ready to grade {each.id}: {each.exercise.title}")
    else:
        (folder / "results").mkdir(exist_ok=True)
        results = json.dumps(results_for(folder, confined_runner), indent=1)
        write_whole(folder / "results/results.json", results.encode())
