"""A course is a folder: a manifest, lessons, graders and solutions."""

from hookschool.course.assignment import QUIZ, Assignment, Homework
from hookschool.course.assignment_file import load_assignment
from hookschool.course.built_in_folder import BUILT_IN
from hookschool.course.contents import START_PAGE, Course, Lesson, Part, UnknownName
from hookschool.course.entry import Entry
from hookschool.course.errors import CourseError
from hookschool.course.families import FamilyEntry, Variant
from hookschool.course.loading import load_course
from hookschool.course.questions import Option, Question

__all__ = [
    "BUILT_IN",
    "QUIZ",
    "START_PAGE",
    "Assignment",
    "Course",
    "CourseError",
    "Entry",
    "FamilyEntry",
    "Homework",
    "Lesson",
    "Option",
    "Part",
    "Question",
    "UnknownName",
    "Variant",
    "load_assignment",
    "load_course",
]
