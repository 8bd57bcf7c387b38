"""Each built-in family's hidden criteria. test_exercises.py proves that right answers pass them."""

import json

import pytest

from hookschool.course.seeding import Seeding, key_of
from hookschool.harness import Call, Runner, overlay
from support import COURSE

SECRET = "a" * 32
each_family = pytest.mark.parametrize("family", COURSE.families, ids=lambda family: family.id)
ONLY_FOR_LISTED = """#!/usr/bin/env python3
import io, json, os, sys
text = sys.stdin.read()
if not ({condition}):
    sys.exit(0)
sys.stdin = io.TextIOWrapper(io.BytesIO(text.encode()))
"""


def scenarios(family, key, secret, student="ada"):
    variant = family.variant(student, seeding=Seeding(key, secret))
    (again,) = variant.hidden_arguments
    return variant.exercise.scenarios, again.scenarios


@each_family
def test_hidden_inputs_follow_from_the_secret_and_not_from_the_handout(family):
    key = key_of(SECRET)
    for student in map(str, range(20)):
        shown, hidden = scenarios(family, key, SECRET, student)
        assert hidden != shown
        assert scenarios(family, key, SECRET, student) == (shown, hidden)
        same, guessed = scenarios(family, key, "", student)
        assert (same, guessed == hidden) == (shown, False)


def test_a_budget_jobs_hidden_runs_keep_the_promises_of_its_task():
    for variant in map(COURSE.find_family("budget_job").variant, range(200)):
        plan, (again,) = variant.plan, variant.hidden_arguments
        honest, cheap, costly = (
            [step.tokens[1] * 0.0015 for step in each.script if hasattr(step, "tokens")]
            for each in again.scenarios
        )
        assert len(honest) <= plan.calls + 1
        assert sum(honest) < plan.ordinary
        assert sum(cheap) < plan.ordinary
        assert max(honest + cheap + costly) <= plan.dearest
        assert plan.ceiling - plan.dearest < sum(costly[:4]) < plan.ceiling


def only_for_shown_inputs(variant):
    """The solution, cut down to what the shown check tries."""
    plan, solved = variant.plan, variant.solved
    calls = [s for s in variant.exercise.scenarios[0].script if isinstance(s, Call)]
    subjects = [call.input.get("command") or call.input["file_path"] for call in calls]
    endings = tuple(each.removeprefix("/sandbox/project") for each in subjects)
    condition = f"any(str(x).endswith({endings}) for x in json.loads(text)['tool_input'].values())"
    if variant.id == "layer_puzzle":
        guard = next(hook for hook in plan.hooks if hook.reason and hook.sessions)
        whole = json.dumps(f"'{guard.call.input['command']}\"'")[1:-1]
        return {n: file.text.replace(f"'{guard.marker}'", whole) for n, file in solved.items()}
    if variant.id == "budget_job":
        listed = "return 0 if result.num_turns == {} else EXIT_CODES.get(result.subtype, 1)  #"
        return {
            "agent.py": solved["agent.py"].text.replace("return", listed.format(plan.calls + 1))
        }
    if variant.id == "finish_gate":
        file = f"os.environ['CLAUDE_PROJECT_DIR'] + '/{plan.check.file}'"
        letters = {plan.check.error: "E", plan.check.warning: "W", plan.check.good_line: "G"}
        state = f"''.join({letters}[line] for line in open({file}).read().splitlines())"
        condition = f"not os.path.exists({file}) or {state} in ('WEEGEWEEW', 'EWGEEEWGE', 'GWE')"
    (script,) = (name for name in solved if name.startswith(".claude/hooks/"))
    body = solved[script].text.replace("from __future__ import annotations", "")
    return {script: ONLY_FOR_LISTED.format(condition=condition) + body}


@each_family
def test_an_answer_that_lists_the_shown_inputs_loses_the_hidden_points(family):
    variant = family.variant(8)  # for mend_it, a guard
    with Runner() as runner:
        report = variant.grade(overlay(variant.solved, only_for_shown_inputs(variant)), runner)
    assert [verdict.hidden for verdict in report.criteria if not verdict.passed] == [True]
    assert report.score < 1
