"""Look an exercise up in the course of the workspace around us, or else in the built-in one."""

from hookschool.course import Course, Entry, load_course
from hookschool.harness import Files
from hookschool.workspace import Workspace


def course() -> Course:
    here = Workspace.if_any()
    return here.course if here else load_course()


def find(name: str) -> Entry:
    return course().find(name)


def solution_of(name: str) -> Files:
    here = Workspace.if_any()
    return here.solution(here.course.find(name)) if here else find(name).solution
