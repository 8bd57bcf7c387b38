"""`mutants`, under the names that graders written for 0.2.0 import."""

from collections.abc import Mapping, Sequence
from typing import Any

from hookschool.grading.exercise import Exercise
from hookschool.grading.topics import mutants

GUARD_KEYS, SESSION_KEYS, Twin = mutants.GUARD_KEYS, mutants.SESSION_KEYS, mutants.Mutant


def exercise(*, twins: Mapping[str, Sequence[mutants.Mutant]], **others: Any) -> Exercise:
    return mutants.exercise(mutants=twins, **others)
