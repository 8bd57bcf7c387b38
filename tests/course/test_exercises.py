"""Every grader against its starter, its solution and its answers, as `course check` proves them."""

import pytest

from hookschool.authoring import exercise_proofs, layout_proof
from support import COURSE, expect_proved, proof_id

PROOFS = [proof for entry in COURSE.entries for proof in exercise_proofs(COURSE, entry)]


@pytest.mark.parametrize("proof", [*PROOFS, layout_proof(COURSE)], ids=proof_id)
def test_case(proof):
    expect_proved(proof)


def test_every_exercise_has_two_or_three_hints():
    assert [entry.id for entry in COURSE.entries if len(entry.exercise.hints) not in (2, 3)] == []
