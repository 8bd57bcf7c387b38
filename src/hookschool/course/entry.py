"""An exercise's files and grader, wherever they come from."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hookschool import grading
from hookschool.course.editions import digest, is_untouched, starter_edition
from hookschool.course.grader_file import load_exercise
from hookschool.course.run_bits import course_files
from hookschool.grading import judging
from hookschool.harness import Files, Runner, overlay


@dataclass(frozen=True)
class Entry:
    """An exercise in its place in a course."""

    id: str
    lesson_id: str
    starter_path: Path
    solution_path: Path
    grader_path: Path
    not_executable: frozenset[str] = frozenset()  # scripts whose missing run bit is the exercise
    seed: str = ""  # of a family's variant

    @property
    def folder(self) -> str:
        """Where it lies in a workspace."""
        return f"{self.lesson_id}/{self.id}"

    @cached_property
    def exercise(self) -> grading.Exercise:
        return load_exercise(self.grader_path, self.starter)

    @cached_property
    def starter(self) -> Files:
        return course_files(self.starter_path, self.not_executable)

    @cached_property
    def solution(self) -> Files:
        """Only the files that the solution lays over the starter."""
        return course_files(self.solution_path)

    @property
    def solved(self) -> Files:
        return overlay(self.starter, self.solution)

    @cached_property
    def fingerprint(self) -> str:
        """Of what a learner is given: the task's words and the starter."""
        given = [self.exercise.task.split(), starter_edition(self.starter)]
        return digest(json.dumps(given, sort_keys=True).encode())

    def grade(self, files: Files, runner: Runner, *, run_starter: bool = False) -> grading.Report:
        if not files or (is_untouched(self, files) and not run_starter):
            return judging.untouched(self.id, self.exercise)
        return judging.grade(self.id, self.exercise, files, self.starter, runner)
