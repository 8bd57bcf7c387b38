"""Which proofs `course check` makes."""

from collections.abc import Sequence

from hookschool.authoring.exercises import exercise_proofs, family_proofs, layout_proof
from hookschool.authoring.figures.lessons import figure_proofs
from hookschool.authoring.notebooks import notebook_proofs
from hookschool.authoring.proof import Proof
from hookschool.course import START_PAGE, Course


def plan(
    course: Course, names: Sequence[str] = (), store_outputs: bool = False, seeds: int = 1
) -> list[Proof]:
    """Notebooks are slow, so naming an exercise runs its notebook only to store the outputs."""
    families = [family for family in course.families if family.id in names or not names]
    others = [name for name in names if all(name != family.id for family in families)]
    lessons = {lesson for name in others for lesson in course.lessons_called(name)}
    entries = {course.find(name) for name in others if not course.lessons_called(name)}
    if store_outputs:
        lessons |= {course.lesson_of(entry) for entry in entries}
    proofs = [] if names else [layout_proof(course)]
    notebooks = [] if names else [START_PAGE]
    for lesson in course.lessons:
        is_whole = lesson in lessons or not names
        if is_whole:
            notebooks.append(lesson.notebook)
            proofs += figure_proofs(course, lesson)
        for entry in lesson.entries:
            if is_whole or entry in entries:
                proofs += exercise_proofs(course, entry)
    proofs += [proof for family in families for proof in family_proofs(course, family, seeds)]
    # The slow ones first, so that no core is left with one at the end.
    return [p for name in notebooks for p in notebook_proofs(course, name, store_outputs)] + proofs
