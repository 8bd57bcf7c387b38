"""What runs inside Gradescope's container, which stands in for the sandbox."""

import json
import sys
from pathlib import Path
from typing import Any

from hookschool.classroom.intake.members import Unreadable, in_folder
from hookschool.classroom.intake.submission import read_submission
from hookschool.course import load_course
from hookschool.harness import Runner
from hookschool.render.text import report_text
from hookschool.render.words import visible

_AS_TEXT = {"output_format": "text"}


def results_for(root: Path) -> dict[str, Any]:
    course = load_course()
    entries = course.select((root / "source/exercises.txt").read_text().split())
    try:
        answers = read_submission(in_folder(root / "submission"), course).answers
    except Unreadable as problem:
        output = visible(f"This submission could not be graded. {problem}")
        return {"score": 0, "output": output, **_AS_TEXT, "tests": []}
    runner = Runner()
    reports = runner.map(lambda entry: entry.grade(answers.get(entry.id, {}), runner), entries)
    tests = [
        {
            "name": f"{report.id}: {report.title}",
            "score": round(report.score, 4),
            "max_score": 1,
            "status": "passed" if report.status == "passed" else "failed",
            "output": report_text(report),
            **_AS_TEXT,
            "visibility": "visible",
        }
        for report in reports
    ]
    output = f"{sum(report.status == 'passed' for report in reports)} of {len(tests)} passed."
    if errors := [report.id for report in reports if report.status == "error"]:
        output += (
            f" {', '.join(errors)} could not be graded. Submit again, or tell your instructor."
        )
    score = round(sum(report.score for report in reports), 2)
    return {"score": score, "output": output, **_AS_TEXT, "tests": tests}


if __name__ == "__main__":
    autograder = Path(sys.argv[1])
    results = json.dumps(results_for(autograder), indent=1)
    (autograder / "results").mkdir(exist_ok=True)
    (autograder / "results/results.json").write_text(results)
