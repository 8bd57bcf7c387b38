"""A grader of test cases can be written under either name."""

from hookschool.grading import mutants, twins


def test_twins_makes_the_same_exercise():
    about = {"title": "T", "task": "Do it.", "hints": [], "keys": twins.GUARD_KEYS, "most_cases": 3}
    groups = {"each is caught": [twins.Twin("guard.py", "lets all through", "exit(2)", "exit(0)")]}
    old, new = twins.exercise(twins=groups, **about), mutants.exercise(mutants=groups, **about)
    assert old.task == new.task
    assert [each.text for each in old.criteria] == [each.text for each in new.criteria]
    assert old.criteria[-1].text == "each is caught"
