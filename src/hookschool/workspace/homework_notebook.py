"""The notebook of one student's homework: their tasks, their points and the hand-in button."""

from collections.abc import Iterator
from typing import Any

from hookschool.course import Entry, Homework
from hookschool.course.assignment import Task
from hookschool.course.by_hand import ANSWER_FILE, ByHand
from hookschool.grading.points import in_points, percent, points

_IMPORT = "from hookschool.notebook import *"
_HOW = (
    "Run the cells from the top. Each task is a small project in a folder beside this notebook. "
    "To change a file, edit its `%%save` cell, or use any editor. "
    '`reset("NAME")` starts a task again, and keeps a backup.'
)
_HIDDEN = (
    "Hidden criteria are checked after you hand in. They try more inputs for the task as it is "
    "stated, and no other rule."
)
_QUIZ = (
    "The quiz takes ten minutes in class, on paper. It shows code that you handed in, and asks "
    "what that code does. So make sure that you can follow every line."
)
_HANDING_IN = (
    "## Hand in\n\nThe button saves your edits, packs your answers and "
    "shows their score. It sends nothing: download the zip, and upload it where your instructor "
    "said. In a terminal, `hookschool submit --out submission.zip` packs it too."
)


def homework_notebook(homework: Homework) -> dict[str, Any]:
    """Its `%%save` cells are still empty."""
    cells = [("markdown", "\n\n".join(_opening(homework))), ("code", _IMPORT)]
    for number, entry in enumerate(homework.entries, 1):
        cells += _task_cells(number, entry, homework.assignment.tasks[entry.id])
    for number, name in enumerate(homework.assignment.by_hand, len(homework.entries) + 1):
        cells += _by_hand_cells(number, name, homework.assignment.by_hand[name])
    cells += [("markdown", _HANDING_IN), ("code", "submit_button()")]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return {
        "cells": [
            {"cell_type": kind, "id": f"cell-{at}", "metadata": {}, "source": source}
            for at, (kind, source) in enumerate(cells)
        ],
        "metadata": {"kernelspec": kernel, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def _opening(homework: Homework) -> Iterator[str]:
    assignment = homework.assignment
    yield f"# {assignment.title}"
    yield f"For the student id `{homework.student}`. It is worth {in_points(assignment.total)}."
    if assignment.families:
        yield "Tasks differ from student to student, so a classmate's answer will not fit yours."
    rows = [("task", "points", "of these, for hidden criteria"), ("---", "--:", "--:")]
    rows += [
        (f"`{name}`", points(task.points), points(task.hidden_points))
        for name, task in assignment.tasks.items()
    ]
    rows += [
        (f"`{name}`, marked by a person", points(worth), "0")
        for name, worth in assignment.points.items()
        if name not in assignment.tasks
    ]
    columns = 3 if assignment.hidden_total else 2
    yield "\n".join(f"| {' | '.join(row[:columns])} |" for row in rows)
    if assignment.hidden_total:
        yield _HIDDEN
    if assignment.quiz_points:
        yield _QUIZ
    if assignment.late_penalty:
        yield (
            f"Late work loses {percent(assignment.late_penalty)} of its score. If you also hand "
            "in on time, the better of the two counts."
        )
    yield _HOW


def _task_cells(number: int, entry: Entry, task: Task) -> Iterator[tuple[str, str]]:
    worth = f"`{entry.id}`, {in_points(task.points)}."
    if task.hidden_points:
        worth += (
            f" The check below covers {points(task.shown_points)}, and hidden criteria decide "
            f"the other {points(task.hidden_points)}."
        )
    yield "markdown", f"## {number}. {entry.exercise.title}\n\n{worth}"
    yield "code", f'task("{entry.id}")'
    for name, file in entry.starter.items():
        if name not in entry.exercise.supplied and b"\0" not in file.data:
            yield "code", f"%%save {entry.id}/{name}\n"
    yield "code", f'check("{entry.id}")'
    yield "code", f'hints("{entry.id}")'


def _by_hand_cells(number: int, name: str, task: ByHand) -> Iterator[tuple[str, str]]:
    paragraphs = (
        f"## {number}. In your own words",
        f"`{name}`, {in_points(task.points)}.",
        task.task,
        "A person marks it after you hand in, by this rubric:",
        "\n".join(f"- {line} ({in_points(worth)})" for line, worth in task.rubric.items()),
        "Write your answer below the first line of the next cell.",
    )
    yield "markdown", "\n\n".join(paragraphs)
    yield "code", f"%%save {name}/{ANSWER_FILE}\n"
