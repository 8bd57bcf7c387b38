"""What lesson 12 and its grader take for granted."""

from hookschool.harness import run
from support import grader_names

LOOK_ALIKES, PUSHES, SESSION = grader_names("guard_that_holds", "LOOK_ALIKES", "PUSHES", "SESSION")


def test_unguarded_every_spelling_really_pushes_and_no_look_alike_does():
    made = run({}, SESSION)
    assert [call.remote_moved for call in made.calls] == [step in PUSHES for step in SESSION.script]
    assert len(PUSHES) >= 20
    assert len(LOOK_ALIKES) >= 15
