"""Adopting adds, and never loses, reorders or reformats."""

import json
import os
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hookschool.adopting import CannotAdopt, all_recipes, find_recipe, plan_adoption
from hookschool.adopting.json_text import append_to_list
from hookschool.adopting.recipe import CASES
from hookschool.harness import File, combine, read_tree
from patients import HEALTHY, wired
from support import SETTINGS, edit_file

GUARD = find_recipe("no-force-push")
OWN_CASE = '# Ours.\n[[case]]\nname = "ours"\nbash = "ls"\nexpect = "allow"'


def adopt(clinic, recipe=GUARD):
    plan = plan_adoption(recipe, clinic.root)
    plan.carry_out()
    return plan


def only_grew(old, new):
    rest = iter(new)
    return all(character in rest for character in old)


WORDS = st.text('a"\\{}[],: \né', max_size=4)
VALUES = st.recursive(
    st.none() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)
EVENTS = st.dictionaries(st.sampled_from(["Stop", "Setup"]), st.lists(VALUES, max_size=2))


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(
    st.fixed_dictionaries({}, optional={"a": VALUES, "hooks": EVENTS, "z": VALUES}),
    st.sampled_from([None, 0, 2, "\t"]),
    st.sampled_from([(",", ":"), (" , ", " : ")]),
)
def test_any_layout_of_json_only_grows(value, indent, separators):
    old = f" {json.dumps(value, indent=indent, separators=separators, ensure_ascii=False)}\n"
    new = append_to_list(old, ("hooks", "Stop"), {"new": [1]})
    assert json.dumps(json.loads(new)) == json.dumps(
        combine(value, {"hooks": {"Stop": [{"new": [1]}]}})
    )
    assert only_grew(old, new)


def test_of_two_equal_keys_the_last_is_added_to():
    assert append_to_list('{"a": [1.0], "a": [2e0]}', ["a"], 3) == '{"a": [1.0], "a": [2e0, 3]}'


@pytest.mark.parametrize(
    ("bom", "indent", "ending"), [("", 2, "\n"), ("\ufeff", 4, "\r\n"), ("", "\t", "\n")]
)
def test_all_recipes_go_in_once_and_in_the_files_own_style(bom, indent, ending, clinic):
    def saved(text):
        return bom + text.replace("\n", ending)

    expected = {"model": "opus", **wired(), "env": {}}
    clinic.admit({SETTINGS: saved(json.dumps(expected, indent=indent)), CASES: saved(OWN_CASE)})
    (clinic.root / SETTINGS).chmod(0o600)
    names = ["ours"]
    for recipe in all_recipes():
        adopt(clinic, recipe)
        expected = combine(expected, {"hooks": recipe.groups})
        names += recipe.cases
    files = read_tree(clinic.root)
    assert files[SETTINGS].data.decode() == saved(json.dumps(expected, indent=indent))
    assert (clinic.root / SETTINGS).stat().st_mode & 0o777 == 0o600
    assert files[CASES].data.decode().startswith(saved(OWN_CASE))
    assert files[CASES].data.count(b"\n") == files[CASES].data.count(ending.encode())
    assert [case["name"] for case in tomllib.loads(files[CASES].text)["case"]] == names
    assert [adopt(clinic, recipe).changes for recipe in all_recipes()] == [()] * 7


@pytest.mark.parametrize("files", [{}, {SETTINGS: "", CASES: ""}, {SETTINGS: "{}\n"}])
def test_an_empty_project_gets_the_recipe_as_it_is(files, clinic):
    clinic.admit(files)
    adopt(clinic)
    assert {name: file.text for name, file in read_tree(clinic.root).items()} == {
        name: GUARD.text_of(name) for name in (GUARD.script, CASES, SETTINGS)
    }


def test_what_the_user_has_adjusted_is_kept(clinic):
    clinic.admit()
    adopt(clinic)
    (clinic.root / GUARD.script).write_text("# Rewritten.\n")
    edit_file(clinic.root / SETTINGS, "python3", "uv run")
    edit_file(clinic.root / CASES, "origin main", "upstream trunk")
    again = adopt(clinic)
    assert (again.changes, again.keeps_edited_script) == ((), True)


def test_an_edit_made_while_the_question_waits_is_not_overwritten(clinic):
    clinic.admit(HEALTHY)
    plan = plan_adoption(GUARD, clinic.root)
    edit_file(clinic.root / SETTINGS, "Bash", "Write")
    before = read_tree(clinic.root)
    with pytest.raises(CannotAdopt, match="meanwhile"):
        plan.carry_out()
    assert read_tree(clinic.root) == before


def test_a_link_is_followed_inside_the_project_only(clinic):
    clinic.admit({"config/claude.json": {}, ".claude/notes.md": "", "~/shared.json": {}})
    link = clinic.root / SETTINGS
    link.symlink_to(clinic.home / "shared.json")
    with pytest.raises(CannotAdopt, match="out of the project"):
        adopt(clinic)
    link.unlink()
    link.symlink_to("../config/claude.json")
    adopt(clinic)
    assert link.is_symlink()
    assert GUARD.script in (clinic.root / "config/claude.json").read_text()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({SETTINGS: '{\n"a": 1,\n}'}, "not valid JSON .*line"),
        ({SETTINGS: '{"a": NaN}'}, "NaN"),
        ({SETTINGS: "[" * 100_000}, "not valid JSON"),
        ({SETTINGS: " " * 2**20}, "over the limit"),
        ({SETTINGS: File("{}".encode("utf-16"))}, "UTF-8"),
        ({SETTINGS: "[]"}, "object"),
        ({SETTINGS: {"hooks": []}}, "object"),
        ({SETTINGS: {"hooks": {"PreToolUse": {}}}}, "list"),
        ({f"{SETTINGS}/a": ""}, "plain file"),
        ({CASES: "[[case]\n"}, "line 1: This is not valid TOML"),
        ({CASES: 'case = [{name = "a"}]'}, "each of its cases"),
        ({GUARD.script: "print('mine')"}, "another script"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_cannot_be_merged_is_refused_with_the_cause(files, cause, clinic):
    clinic.admit(files)
    with pytest.raises(CannotAdopt, match=cause):
        plan_adoption(GUARD, clinic.root)


def test_other_refusals(clinic):
    with pytest.raises(CannotAdopt, match="no folder"):
        adopt(clinic)
    with pytest.raises(CannotAdopt, match="every project"):
        plan_adoption(GUARD, clinic.home)
    with pytest.raises(CannotAdopt, match="Did you mean audit-log"):
        find_recipe("Audit_log")
    clinic.admit(HEALTHY)
    os.chmod(clinic.root / SETTINGS, 0o444)
    with pytest.raises(CannotAdopt, match="read-only"):
        adopt(clinic)


def test_a_number_of_any_length_in_the_settings_stays_as_it_is():
    text = f'{{"a": {"9" * 5000}}}'
    assert append_to_list(text, ["b"], 1) == f'{text[:-1]}, "b": [1]}}'
