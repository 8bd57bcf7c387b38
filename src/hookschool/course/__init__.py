"""A course is a folder: a manifest, lessons, graders and solutions."""

from hookschool.course.contents import BUILT_IN, START_PAGE, Course, Lesson, Part, UnknownName
from hookschool.course.entry import Entry
from hookschool.course.errors import CourseError
from hookschool.course.families import FamilyEntry, Variant
from hookschool.course.loading import load_course

__all__ = [
    "BUILT_IN",
    "START_PAGE",
    "Course",
    "CourseError",
    "Entry",
    "FamilyEntry",
    "Lesson",
    "Part",
    "UnknownName",
    "Variant",
    "load_course",
]
