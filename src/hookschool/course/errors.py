"""A course's own faults."""


class CourseError(Exception):
    """A manifest or a grader is broken. The message names its file and line."""
