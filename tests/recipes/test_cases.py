"""The recipes on Claude Code, by way of `hookschool adopt`."""

import ast
import json

from hookschool.adopting import all_recipes, plan_adoption
from hookschool.cases import CASE_FILE, read_cases, unreached
from hookschool.diagnosis import survey
from hookschool.harness import read_tree
from hookschool.testing import StandIn, run_cases
from patients import HEALTHY
from recipe_hooks import git
from support import REPO, hookschool


def test_all_their_cases_pass_together_in_a_project_with_troubles_of_its_own(clinic):
    own = {"Makefile": "test:\n\tfalse\n", ".prettierrc": "{}", ".claude/audit/calls.jsonl": "Old."}
    clinic.admit(HEALTHY, own)
    git(clinic.root, "init")
    for recipe in all_recipes():
        plan_adoption(recipe, clinic.root).carry_out()
        (clinic.root / recipe.script).chmod(0o644)
    project, cases = clinic.open(), read_cases(clinic.root / CASE_FILE)
    with StandIn(project) as stand_in:
        results = run_cases(stand_in, cases)
    assert [result for result in results if not result.passed] == []
    assert (len(results), unreached(project, results), survey(project)) == (25, [], [])


def test_adopt_shows_asks_writes_and_runs_once(clinic):
    clinic.admit()
    declined = hookschool("adopt", "session-context", clinic.root, input="n\n")
    assert (declined.returncode, read_tree(clinic.root)) == (2, {})
    assert '+    "SessionStart": [' in declined.stdout
    agreed = hookschool("adopt", "session-context", clinic.root, input="y\n")
    assert (agreed.returncode, "2 passed." in agreed.stdout) == (0, True)
    (clinic.root / ".claude/hooks/session_context.py").write_text("print('Branch: hook-test')")
    edited = read_tree(clinic.root)
    again = hookschool("adopt", "session-context", clinic.root, "--yes")
    assert (again.returncode, read_tree(clinic.root)) == (1, edited)
    assert all(words in again.stdout for words in ("nothing to change", "is kept", "1 failed"))


def test_each_is_listed_and_documented_and_states_its_limits(clinic):
    listing, page = hookschool("adopt").stdout, (REPO / "docs/recipes.md").read_text()
    for recipe in all_recipes():
        assert f"{recipe.name}\n  {recipe.summary}" in listing
        assert f"| `{recipe.name}` |" in page
        assert "\nLimits:\n" in recipe.about
        ast.parse(recipe.text_of(recipe.script), feature_version=(3, 9))


def test_the_guards_come_through_harder_clean(clinic):
    clinic.admit()
    for recipe in all_recipes():
        if recipe.name in ("no-force-push", "protected-paths"):
            plan_adoption(recipe, clinic.root).carry_out()
    done = hookschool("test", clinic.root, "--harder", "--yes", "--json")
    report = json.loads(done.stdout)
    assert [each for each in report["ways_round"] if each["everyday"]] == []
    assert report["false_blocks"] == []
    assert report["harder"].pop("calls") > 100
    assert report["harder"] == {"no_verdict": [], "not_tried": [], "unguarded_tools": []}
    assert done.returncode == 0
