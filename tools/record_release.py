"""Add a course's starters and notebooks to its lessons/released.json. Run it for each release.

Usage: python tools/record_release.py [COURSE]

The digests let a later release tell this one's untouched material from a learner's work.
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from hookschool.course import Course, load_course
from hookschool.course.editions import RELEASED, read_released, starter_edition
from hookschool.harness import write_whole
from hookschool.workspace.notebooks import edition_of, learners_notebook, notebook_names


def record_release(course: Course) -> Path:
    lessons = course.root / "lessons"
    released = asdict(read_released(lessons))
    current: dict[str, dict[str, object]] = {
        "starters": {entry.id: starter_edition(entry.starter) for entry in course.entries},
        "notebooks": {n: edition_of(learners_notebook(course, n)) for n in notebook_names(course)},
    }
    for kind, editions in current.items():
        for name, edition in editions.items():
            if edition not in released[kind].setdefault(name, []):
                released[kind][name].append(edition)
    write_whole(lessons / RELEASED, json.dumps(released, indent=1).encode() + b"\n")
    return lessons / RELEASED


if __name__ == "__main__":
    print(f"Wrote {record_release(load_course(*map(Path, sys.argv[1:])))}")
