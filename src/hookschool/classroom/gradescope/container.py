"""What runs inside Gradescope's container.

`ready SOURCE` tries the image while it is built, and `grade ROOT` grades a submission.
"""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from hookschool.classroom.gradescope.autograder import ASSIGNMENT, OWN_COURSE
from hookschool.classroom.gradescope.metadata import Metadata, read_metadata
from hookschool.classroom.gradescope.other_user import confined_runner, sandbox_for_runs
from hookschool.classroom.intake.members import ClassroomError, Unreadable, in_folder
from hookschool.classroom.intake.submission import Submission, read_submission
from hookschool.classroom.marking.answer import Answer
from hookschool.classroom.programs import insist_on_programs
from hookschool.course import Course, Homework, load_assignment, load_course
from hookschool.course.assignment import Task
from hookschool.grading import Report
from hookschool.grading.points import in_points, percent
from hookschool.harness import Runner, write_whole
from hookschool.render.text import report_text
from hookschool.render.words import visible

Results = dict[str, Any]

_AS_TEXT = {"output_format": "text"}
_OUT_OF_TIME = "Gradescope's time ran out before this was graded."
_EARLIER_SCORE = {"name": "The last on-time score stands", "output": "", "visibility": "hidden"}
_WHAT_TO_DO = "This is no fault of yours. Submit again, or ask your instructor to regrade."


def _set_work(source: Path) -> tuple[Course, list[str]]:
    insist_on_programs()
    course = load_course(OWN_COURSE if OWN_COURSE.is_dir() else None)
    if (source / ASSIGNMENT).is_file():
        course = load_assignment(source / ASSIGNMENT, course).homework()
    return course, (source / "exercises.txt").read_text(encoding="utf-8").split()


def results_for(
    root: Path,
    runner_for: Callable[[Path], Runner] = lambda _: Runner(),
    on_progress: Callable[[Results], object] = lambda _: None,
) -> Results:
    """`on_progress` gets the results that are to stand if Gradescope's time runs out."""
    metadata = Metadata()
    try:
        course, names = _set_work(root / "source")
        metadata = read_metadata(root) if isinstance(course, Homework) else metadata
        submission = read_submission(in_folder(root / "submission"), course)
        runner = runner_for(root)
    except ClassroomError as problem:
        return _not_graded(f"{_WHAT_TO_DO} {problem}", metadata)
    except Unreadable as problem:
        return _not_graded(f"This submission could not be graded. {problem}", metadata)
    if reason := submission.other_assignment():
        results = _not_graded(reason, metadata)
        return results | {"tests": [*results["tests"], *_about_the_handout(submission)]}
    answers = [Answer.of(submission, name) for name in names]
    for shown, whole in _reports_so_far(answers, runner):
        results = _results(shown, whole, submission, metadata)
        on_progress(results)
    return results


def _results(
    shown: Sequence[Report], whole: Sequence[Report], submission: Submission, metadata: Metadata
) -> Results:
    course = submission.course
    tasks = [_task(course, report.id) for report in shown]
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
        tests += _for_manual_grading(course, submission)
        tests += [*_about_the_id(submission, metadata), *_about_the_handout(submission)]
        score *= 1 - course.assignment.late_penalty if metadata.late else 1
    if metadata.late or errors:
        score = max(score, metadata.on_time_score or 0)
    return {
        "score": round(score, 2),
        "output": visible("\n".join(filter(None, [*lines, submission.note]))),
        **_AS_TEXT,
        "stdout_visibility": "hidden",
        "extra_data": {"final": not errors, "not_graded": errors},
        "tests": tests,
    }


def _not_graded(reason: str, metadata: Metadata) -> Results:
    """Gradescope takes no result without a number, so an earlier on-time score stands."""
    return {
        "score": metadata.on_time_score or 0,
        "output": visible(f"NOT A FINAL SCORE: nothing was graded.\n{reason}"),
        **_AS_TEXT,
        "extra_data": {"final": False},
        # While any test is hidden, so is the total, which includes the hidden criteria.
        "tests": [_EARLIER_SCORE] if metadata.on_time_score else [],
    }


def _task(course: Course, name: str) -> Task:
    return (
        course.assignment.tasks[name]
        if isinstance(course, Homework)
        else Task(course.find(name), 1)
    )


def _reports_so_far(
    answers: Sequence[Answer], runner: Runner
) -> Iterator[tuple[list[Report], list[Report]]]:
    """Those that a student sees, and the whole ones: at the start, and after each new one."""
    shown = [Report(a.entry.id, a.entry.exercise.title, "error", (), _OUT_OF_TIME) for a in answers]
    whole = list(shown)
    yield shown, whole
    # Runs share /tmp here. Hidden ones come last, so none can leave its inputs for a shown one.
    with ThreadPoolExecutor(runner.most_at_once) as pool, runner:
        first = pool.map(lambda answer: _twice(partial(answer.shown_report, runner)), answers)
        for at, report in enumerate(first):
            shown[at] = report
            if not (answers[at].has_hidden and answers[at].entry.hidden):
                whole[at] = report
            yield shown, whole
        second = (partial(a.whole_report, r, runner) for a, r in zip(answers, shown, strict=True))
        for at, report in enumerate(pool.map(_twice, second)):
            whole[at] = report
            yield shown, whole


def _twice(grade: Callable[[], Report]) -> Report:
    """Nobody is there to try again, and a shared machine's trouble may have passed."""
    report = grade()
    return grade() if report.status == "error" else report


def _tests(shown: Report, whole: Report, task: Task) -> Iterator[dict[str, Any]]:
    name = f"{shown.id}: {shown.title}"
    yield _test(name, shown, shown.score, task.shown_points, "visible")
    if task.hidden_worth:
        part = whole.hidden_part if whole.hidden_worth and whole.status != "error" else whole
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
    if assignment.by_hand:
        yield f"Your instructor marks {', '.join(assignment.by_hand)} by hand."
    if metadata.late and assignment.late_penalty:
        yield f"Late: {percent(assignment.late_penalty)} is taken off."
    if metadata.late and metadata.on_time_score is not None:
        yield "If your last on-time submission scored more, its score counts."


def _for_manual_grading(homework: Homework, submission: Submission) -> Iterator[dict[str, Any]]:
    """Without points, which Gradescope's own rubric gives."""
    for name, task in homework.assignment.by_hand.items():
        rubric = "\n".join(f"- {line} ({in_points(worth)})" for line, worth in task.rubric.items())
        text = submission.text_for(name) or "[Nothing was written.]"
        yield {
            "name": f"{name}: marked by hand, {in_points(task.points)}",
            "output": visible(f"{task.task}\n{rubric}\n\nThe answer:\n\n{text}"),
            **_AS_TEXT,
            "visibility": "visible",
        }


def _about_the_id(submission: Submission, metadata: Metadata) -> Iterator[dict[str, Any]]:
    if submission.made_for and metadata.ids and submission.made_for.student not in metadata.ids:
        output = f"It was made for `{submission.made_for.student}`, which is not the roster's id."
        yield {"name": "Student id", "output": output, **_AS_TEXT, "visibility": "hidden"}


def _about_the_handout(submission: Submission) -> Iterator[dict[str, Any]]:
    if output := submission.about_its_handout():
        yield {"name": "Handout", "output": output, **_AS_TEXT, "visibility": "hidden"}


def _write(path: Path, results: Results) -> None:
    write_whole(path, json.dumps(results, indent=1).encode())


if __name__ == "__main__":
    action, folder = sys.argv[1], Path(sys.argv[2])
    if action == "ready":
        print(f"Sandbox: {sandbox_for_runs().summary}")
        set_course, set_names = _set_work(folder)
        for each in set_course.select(set_names):
            print(f"Ready to grade {each.id}: {each.exercise.title}")
    else:
        (folder / "results").mkdir(exist_ok=True)
        write = partial(_write, folder / "results/results.json")
        write(results_for(folder, confined_runner, on_progress=write))
