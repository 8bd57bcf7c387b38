"""Add a fresh variant to a workspace, on the topic that its learner needs most."""

import os
from collections import Counter
from contextlib import suppress
from itertools import count, takewhile

from hookschool.course import Course, FamilyEntry, Lesson, Variant
from hookschool.course.editions import starter_edition
from hookschool.course.families import PRACTICE
from hookschool.harness import write_tree
from hookschool.workspace import given, journal
from hookschool.workspace.folder import Workspace, WorkspaceError
from hookschool.workspace.progress import standing_of
from hookschool.workspace.variants import note_path, note_variant, with_practice

_TRIES = 200  # few variants may suit a beginner, and a small family runs out of new ones


def add_variant(workspace: Workspace, family: FamilyEntry) -> Variant:
    course = with_practice(workspace.root, workspace.course)
    seed = _best_seed(course, family, _lessons_ahead(workspace))
    try:
        variant = family.variant(seed, _claim_name(workspace, family))
        write_tree(workspace.root / variant.folder, variant.starter)
        given.record(workspace, variant.id, [starter_edition(variant.starter)])
        note_variant(workspace.root, variant, len(course.practice))  # last: now it exists
    except OSError as error:
        raise WorkspaceError(f"No exercise was added: {error}") from error
    return variant


def _lessons_ahead(workspace: Workspace) -> list[Lesson]:
    """Those after the last in which the learner has begun an exercise, or else after the first."""

    def is_untouched(lesson: Lesson) -> bool:
        return all(standing_of(workspace, entry) == "not_started" for entry in lesson.entries)

    return list(takewhile(is_untouched, reversed(workspace.course.lessons[1:])))[::-1]


def _best_seed(course: Course, family: FamilyEntry, ahead: list[Lesson]) -> str:
    """One whose variant looks the least far ahead and, among those, is new to the learner."""
    seen = {variant.fingerprint for variant in course.practice if variant.source == family}
    distances = {lesson.id: distance for distance, lesson in enumerate(ahead, 1)}
    drawbacks: dict[str, tuple[int, bool]] = {}
    for _ in range(_TRIES):
        seed = os.urandom(8).hex()
        variant = family.variant(seed)
        distance = max((distances.get(lesson, 0) for lesson in variant.draws_on), default=0)
        drawbacks[seed] = (distance, variant.fingerprint in seen)
        if not any(drawbacks[seed]):
            break
    return min(drawbacks, key=drawbacks.__getitem__)


def looking_ahead(workspace: Workspace, variant: Variant) -> str:
    """What to say when even the easiest variant needs a lesson that is still to come."""
    needed = [lesson for lesson in _lessons_ahead(workspace) if lesson.id in variant.draws_on]
    if not needed:
        return ""
    return f'It draws on the lesson "{needed[-1].title}", which you have not begun.'


def _claim_name(workspace: Workspace, family: FamilyEntry) -> str:
    """Making the folder is the claim, so that no two callers, and no files of old, share one."""
    taken = {entry.id for entry in workspace.course.entries}
    for name in (f"{family.id}_{number}" for number in count(1)):
        if name not in taken and not note_path(workspace.root, name).exists():
            (workspace.root / PRACTICE).mkdir(exist_ok=True)
            with suppress(FileExistsError):
                (workspace.root / PRACTICE / name).mkdir()
                break
    return name


def neediest_family(workspace: Workspace) -> tuple[FamilyEntry, int]:
    """The family with the most mistakes on its topic, and their number.

    Among equals: one on a lesson that the learner has reached, then the least practised, then the
    one on the earliest lesson.
    """
    course = with_practice(workspace.root, workspace.course)
    if not course.families:
        raise WorkspaceError(f"{course.title} has no practice tasks. The built-in course has.")
    checks = [event for event in journal.read(workspace) if event.get("kind") == "check"]
    practised = Counter(variant.source for variant in course.practice)
    lessons = [lesson.id for lesson in course.lessons]

    def rank(family: FamilyEntry) -> tuple[int, bool, int, int]:
        topic = family.family.lessons
        variants = [variant.id for variant in course.practice if variant.source == family]
        exercises = [entry.id for entry in course.entries if entry.lesson_id in topic]
        on_topic = [check for check in checks if check.get("exercise") in (*exercises, *variants)]
        mistakes = 0
        passed = set()
        for check in on_topic:
            name, status = check["exercise"], check.get("status")
            if status == "failed":
                mistakes += len(check.get("mistakes") or ["unnamed"])
            elif status == "passed" and name in variants and name not in passed:
                mistakes = 0  # they have been made good
                passed.add(name)
        places = (place for place, lesson in enumerate(lessons) if lesson in topic)
        return -mistakes, not on_topic, practised[family], min(places, default=len(lessons))

    family = min(course.families, key=rank)
    return family, -rank(family)[0]


def why_chosen(mistakes: int) -> str:
    if not mistakes:
        return "No topic has more open mistakes than another, so this one is next in turn."
    return f"This is the topic where your checks show the most mistakes ({mistakes})."
