"""Every grader against its starter, its solution and its answers, as `course check` proves them."""

import pytest

from hookschool.authoring import exercise_proofs, family_proofs, layout_proof
from support import COURSE, expect_proved, proof_id

PROOFS = [proof for entry in COURSE.entries for proof in exercise_proofs(COURSE, entry)]
PROOFS += [proof for family in COURSE.families for proof in family_proofs(COURSE, family)]


@pytest.mark.parametrize("proof", [*PROOFS, layout_proof(COURSE)], ids=proof_id)
def test_case(proof):
    expect_proved(proof)


def test_every_exercise_has_two_or_three_hints():
    entries = [*COURSE.entries, *(family.variant(1) for family in COURSE.families)]
    assert [entry.id for entry in entries if len(entry.exercise.hints) not in (2, 3)] == []
