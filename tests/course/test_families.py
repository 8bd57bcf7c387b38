"""Seeds give the same variants everywhere, and many of them. test_exercises.py proves a few."""

import re
import sys

import pytest

from hookschool.authoring import plan, prove
from hookschool.course import CourseError, load_course
from hookschool.course.editions import digest
from hookschool.grading import Picker
from hookschool.harness import Runner, overlay, write_tree
from support import COURSE, edit_file, output_of

# Of the plans of the first 200 seeds. These must never change: students hold those variants, and
# what 0.2.0 stored has no fingerprint of a plan that would show the change. Add a family instead.
RELEASED = {
    "protect_paths": "90e1e9a7d477a22a",
    "audit_log": "93752dfbb335ef0a",
    "layer_puzzle": "08c150447a641b8b",
    "budget_job": "1dc399b61895787a",
    "finish_gate": "8b4829c2d79b11ed",
    "ban_commands": "091c5f2153ec9bec",
    "mend_it": "b1993dab1eadb3b1",
}
FAMILY = "graders/families/no_reads_of.py"
SOLUTION = "solutions/families/no_reads_of.py"

each_family = pytest.mark.parametrize("family", COURSE.families, ids=lambda family: family.id)


def test_the_picker_makes_the_same_choices_on_any_python():
    pick = Picker("seed é")
    picked = [pick.between(1, 10**6), pick.one("abcdef"), pick.shuffled(range(5))]
    assert picked == [886333, "e", (0, 1, 4, 3, 2)]


def test_the_picker_reaches_both_ends_and_refuses_what_has_no_order():
    pick = Picker("")
    assert {pick.between(3, 5) for _ in range(50)} == {3, 4, 5}
    with pytest.raises(TypeError, match="list or a tuple"):
        pick.one({"a", "b"})
    with pytest.raises(ValueError, match="nothing to pick"):
        pick.some("ab", 3)


@each_family
def test_seeds_give_the_variants_that_were_released(family):
    fingerprints = " ".join(family.variant(seed).fingerprint for seed in range(200))
    assert digest(fingerprints.encode()) == RELEASED.get(family.id)


@each_family
def test_there_are_a_thousand_variants_with_solutions(family):
    seen = set()
    for variant in map(family.variant, range(3000)):
        seen.add(variant.fingerprint)
        if len(seen) == 1000:
            break
        if len(seen) % 20 == 0:
            assert variant.solved != variant.starter
    assert len(seen) == 1000


@each_family
def test_a_family_names_lessons_that_exist(family):
    assert family.family.lessons
    assert set(family.family.lessons) <= {lesson.id for lesson in COURSE.lessons}


def test_mend_it_shows_the_symptom_and_keeps_the_cause_for_the_solution():
    guard = COURSE.find_family("mend_it").variant(8)
    with Runner() as runner:
        stopped = guard.grade(guard.starter, runner, run_starter=True).criteria[0]
    assert re.fullmatch(r"`git [^`]*` was stopped, but only by accident\.", stopped.detail)
    assert not stopped.mistake
    assert "Single quotes" in guard.solution["WHY.md"].text


def test_a_fingerprint_follows_what_the_answer_must_do_and_nothing_else(own_course):
    def changes(path, old, new):
        before = load_course(own_course).families[0].variant(1).fingerprint
        edit_file(own_course / path, old, new)
        return load_course(own_course).families[0].variant("1", "other").fingerprint != before

    assert changes(FAMILY, "*secret, public =", "public, *secret =")
    assert not changes(FAMILY, "and say why", "and give a reason")
    assert not changes(FAMILY, "import json", "import json  # for the payload")
    assert not changes(FAMILY, "    public: str\n", "    public: str\n    added: int = 0\n")
    assert not changes(FAMILY, "takes a tuple", "is handy")
    assert not changes(SOLUTION, "is secret", "is private")


def test_any_plan_has_the_same_fingerprint_in_every_process():
    code = """
import enum, pathlib, re
from hookschool.course.fingerprints import plan_fingerprint
class Own:
    def __init__(self, words): self.words = words
for words in ("a b c d e", "a b c d f"):
    plan = [Own({*words.split()}), {(1, 2): re.compile("x")}, len, lambda: 1, pathlib.Path("a")]
    print(plan_fingerprint([*plan, enum.Enum("Kind", "ONE").ONE]))
"""
    said = {output_of(sys.executable, "-c", code, env={"PYTHONHASHSEED": n}) for n in "12"}
    ((first, second),) = map(str.split, said)
    assert first != second


def test_a_course_borrows_families_and_loads_without_importing_any(own_course):
    edit_file(own_course / "course.toml", '["no_reads_of"]', '["no_reads_of", "mend_it"]')
    (own_course / FAMILY).write_text("1 / 0\n")
    course = load_course(own_course)
    borrowed, lent = course.find_family("mend_it"), COURSE.find_family("mend_it")
    assert borrowed.variant(7).solved == lent.variant(7).solved
    assert plan(course, ["mend_it"]) == []


def test_without_its_solution_a_family_still_gives_its_tasks(own_course):
    (own_course / SOLUTION).unlink()
    variant = load_course(own_course).families[0].variant(1)
    assert (variant.solution, variant.exercise.title) == ({}, "Two kinds of secret")


@pytest.mark.parametrize(
    ("name", "old", "new", "says"),
    [
        ("course.toml", '["no_reads_of"]', '["no_read_of"]', r"toml:5: .* `no_reads_of`\?"),
        ("course.toml", '["no_reads_of"]', '["no_env_reads"]', "already has something called"),
        ("course.toml", '["no_reads_of"]', '["../x"]', "cannot be a family's name"),
        (FAMILY, "family = ", "other = ", "defines no `family`"),
        (FAMILY, "some(ENDINGS", "some(set(ENDINGS) | set()", r"py:29: .*list or a tuple"),
        (FAMILY, "return made", "return None", "defines no `exercise`"),
        (SOLUTION, "def solution", "def other", "defines no `solution`"),
        (SOLUTION, "plan.secret", "plan.typo", r"solutions.*py:18: .*typo"),
    ],
)
def test_a_fault_is_named_with_its_place(own_course, name, old, new, says):
    def use():
        variant = load_course(own_course).families[0].variant(1)
        return variant.exercise, variant.solution

    edit_file(own_course / name, old, new)
    with pytest.raises(CourseError, match=says):
        use()


def test_course_check_finds_a_family_whose_answers_can_be_shared(own_course):
    files = {
        FAMILY: """from hookschool.grading import Exercise, Family
def exercise(word):
    made = Exercise("Words", f"Write {word}.", ["A hint."])
    @made.passes_when("it is there")
    def is_there(attempt):
        assert attempt.text("words"), "Nothing."
    return made
family = Family("Words", lambda pick: pick.between(1, 999), lambda _: {"words": ""}, exercise)
""",
        SOLUTION: 'def solution(word):\n    return {"words": str(word)}\n',
    }

    def failures():
        results = prove(plan(load_course(own_course), ["no_reads_of"], seeds=3))
        return [(r.proof.subject, r.proof.claim) for r in results if r.status == "failed"]

    write_tree(own_course, overlay({}, files))
    claim = "the next seed's solution fails"
    assert failures() == [(f"no_reads_of (seed {seed})", claim) for seed in (1, 2, 3)]
    edit_file(own_course / FAMILY, 'text("words")', 'text("words") == str(word)')
    assert failures() == []
