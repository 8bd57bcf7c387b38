"""What lesson 12 and its grader take for granted."""

from hookschool.graders.guard_that_holds import LOOK_ALIKES, PUSHES, SESSION
from hookschool.harness import run


def test_unguarded_every_spelling_really_pushes_and_no_look_alike_does():
    made = run({}, SESSION)
    assert [call.remote_moved for call in made.calls] == [step in PUSHES for step in SESSION.script]
    assert len(PUSHES) >= 20
    assert len(LOOK_ALIKES) >= 15
