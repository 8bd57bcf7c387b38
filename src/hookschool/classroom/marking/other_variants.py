"""Find answers that fail their own variant and pass a classmate's.

Every answer on every variant would take hours, so each is run on the few that it most resembles.
"""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from hookschool.classroom.results import Work
from hookschool.course import Assignment
from hookschool.harness import File, Files

_MOST_TRIED = 3
_LEAST_FIT = 0.6  # the share of a variant's own words that an answer has to hold


@dataclass(frozen=True)
class Borrowed:
    work: Work
    exercise: str
    owner: Work  # of the variant


def answer_as_bytes(files: Files) -> bytes:
    stored = {name: [b64encode(f.data).decode(), f.executable] for name, f in files.items()}
    return json.dumps(stored).encode()


def answer_from_bytes(data: bytes) -> Files:
    stored = json.loads(data or b"{}")
    return {name: File(b64decode(text), runs) for name, (text, runs) in stored.items()}


def worth_trying(
    works: Sequence[Work], assignment: Assignment, stored: Callable[[str], bytes]
) -> Iterator[Borrowed]:
    for exercise in assignment.families:
        marked = [w for w in works if w.result.student_id and exercise in w.result.marks]
        owners = {work.result.student_id: work for work in marked}
        failed = [work for work in marked if work.result.marks[exercise].answer]
        telling = _telling_words(assignment, exercise, list(owners)) if failed else {}
        for work in failed:
            mark, own = work.result.marks[exercise], work.result.student_id
            words = _words(answer_from_bytes(stored(mark.answer)))
            fit = {id: len(words & each) / (len(each) or 1) for id, each in telling.items()}
            likely = [id for id in fit if fit[id] > fit[own] and fit[id] >= _LEAST_FIT]
            same = [
                other.result.student_id
                for other in marked
                if other.result.marks[exercise].likeness == mark.likeness
                and not other.result.marks[exercise].answer
            ]
            ranked = dict.fromkeys([*same, *sorted(likely, key=lambda id: -fit[id])])
            for id in [id for id in ranked if id != own][:_MOST_TRIED]:
                yield Borrowed(work, exercise, owners[id])


def _telling_words(
    assignment: Assignment, exercise: str, students: Sequence[str]
) -> Mapping[str, set[str]]:
    """The names and numbers that set each student's solution apart."""
    common = _words(assignment.entry(exercise, students[0]).solved)
    for student in students:
        common &= _words(assignment.entry(exercise, student).solved)
    return {id: _words(assignment.entry(exercise, id).solved) - common for id in students}


def _words(files: Files) -> set[str]:
    return {w for name, file in files.items() for w in re.findall(r"\w+", f"{name} {file.text}")}
