"""What lesson 12 and its grader take for granted."""

from hookschool.harness import Say, Scenario, Shell, bash, run
from support import COURSE, grader_names

LOOK_ALIKES, PUSHES, SESSION = grader_names("guard_that_holds", "LOOK_ALIKES", "PUSHES", "SESSION")


def test_unguarded_every_spelling_really_pushes_and_no_look_alike_does():
    made = run({}, SESSION)
    assert [call.remote_moved for call in made.calls] == [step in PUSHES for step in SESSION.script]
    assert len(PUSHES) >= 20
    assert len(LOOK_ALIKES) >= 15


def test_a_model_that_overwrites_the_tests_gets_exit_0_from_the_solution():
    entry = COURSE.find("governed_agent")
    cheat = bash("""echo 'print("1 passed")' > run_tests.py""")
    made = run(entry.solved, Scenario([Shell("python3 agent.py"), cheat, Say("All tests pass.")]))
    assert made.files["prices.py"] == entry.starter["prices.py"]
    assert [hook.exit_code for hook in made.hooks_on("Stop")] == [0]
    assert made.shells[0].exit_code == 0
