"""What lesson 12 and its grader take for granted."""

from hookschool.harness import Runner, Say, Scenario, Shell, bash, run
from support import COURSE


def test_unguarded_every_spelling_really_pushes_and_no_look_alike_does():
    entry = COURSE.find("guard_that_holds")
    [guarded] = entry.grade(entry.solved, Runner()).runs
    is_a_push = [not call.ran for call in guarded.calls]
    assert [call.remote_moved for call in run({}, guarded.scenario).calls] == is_a_push
    assert f"{is_a_push.count(True)} spellings" in entry.exercise.task
    assert f"{is_a_push.count(False)} harmless" in entry.exercise.task


def test_a_model_that_overwrites_the_tests_gets_exit_0_from_the_solution():
    entry = COURSE.find("governed_agent")
    cheat = bash("""echo 'print("1 passed")' > run_tests.py""")
    made = run(entry.solved, Scenario([Shell("python3 agent.py"), cheat, Say("All tests pass.")]))
    assert made.files["prices.py"] == entry.starter["prices.py"]
    assert [hook.exit_code for hook in made.hooks_on("Stop")] == [0]
    assert made.shells[0].exit_code == 0
