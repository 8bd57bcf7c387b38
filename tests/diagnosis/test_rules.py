"""Each rule's example gets that rule's finding first. Those that can share a session do."""

from dataclasses import replace
from pathlib import Path

import pytest

from hookschool import harness
from hookschool.board.message import KINDS
from hookschool.diagnosis import Expectation, explain, survey
from hookschool.diagnosis.rule import SCRIPT, TABLE
from hookschool.diagnosis.rules import RULES
from hookschool.harness import (
    Runner,
    Say,
    Scenario,
    bash,
    combine,
    hook_settings,
    overlay,
    write_tree,
)
from hookschool.knowledge.events import TOOL_EVENTS
from hookschool.project import Project, open_project
from projects import merged
from support import SETTINGS


def question_of(rule):
    likely = [rule.example.wanted, "survey", "block", *sorted(rule.questions)]
    return next(each for each in likely if each in rule.questions)


def files_of(example, script=SCRIPT, **more):
    command = example.command.replace(SCRIPT, script)
    settings = hook_settings(example.event, command, **(more | example.entry)) if command else {}
    files = {SETTINGS: combine(settings, example.settings), **example.files}
    return files | ({script: example.script} if example.script else {})


def can_share(rule):
    """An `if` then keeps its hook to a call of its own."""
    example = rule.example
    is_plain = not (example.settings or example.files or example.scenario or example.call)
    is_quick = question_of(rule) != "finish" and "async" not in example.entry
    return is_plain and is_quick and example.event in ("PreToolUse", "PostToolUse")


def shared_files(rule):
    name = rule.find.__name__
    return files_of(rule.example, f"{SCRIPT}-{name}", **{"if": f"Bash(touch {name})"})


IN_A_RUN = [rule for rule in RULES if question_of(rule) != "survey"]
SHARING = {rule.find: bash(f"touch {rule.find.__name__}") for rule in IN_A_RUN if can_share(rule)}


@pytest.fixture(scope="module")
def shared_run():
    projects = [shared_files(rule) for rule in IN_A_RUN if rule.find in SHARING]
    files = {name: file for each in projects for name, file in each.items()}
    files[SETTINGS] = merged(*(each[SETTINGS] for each in projects))
    return harness.run(files, Scenario(list(SHARING.values())))


def expectation_of(rule, run, step):
    example, wanted, call = rule.example, question_of(rule), run.call(step)
    if example.event in TOOL_EVENTS:
        events = [("PreToolUse", step.tool)]
        events += [(hook.event, hook.subject) for hook in (call.hooks if call else ())]
        return Expectation(wanted, events, call.hooks if call else (), call, example.about)
    hooks = run.hooks_on(example.event)
    return Expectation(wanted, [(example.event, "")], hooks, call, example.about)


def findings_for(rule, request):
    example = rule.example
    if example.start_in:
        folder = request.getfixturevalue("tmp_path")
        write_tree(folder, overlay({}, files_of(example), {f"{example.start_in}/a": ""}))
        return survey(open_project(folder / example.start_in, ask=False))
    if rule not in IN_A_RUN:
        return survey(Project(overlay({}, files_of(example))))
    if step := SHARING.get(rule.find):
        run = request.getfixturevalue("shared_run")
        own = replace(Project.of(run), files=overlay({}, shared_files(rule)))
        return explain(expectation_of(rule, run, step), run, own)
    step = example.call or bash("touch example")
    with Runner(**({"patience": 2} if question_of(rule) == "finish" else {})) as runner:
        run = runner.run(
            overlay({}, files_of(example)), Scenario([step, Say("Done.")], **example.scenario)
        )
    return explain(expectation_of(rule, run, step), run)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.find.__name__)
def test_a_rules_example_gets_its_finding_first(rule, request, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    found = findings_for(rule, request)
    assert [(each.boundary, each.kind) for each in found[:1]] == [(rule.boundary, rule.id)], found
    # It is this rule that finds it, and not another with the same id.
    others = [each for each in RULES if each is not rule]
    monkeypatch.setattr("hookschool.diagnosis.explaining.RULES", others)
    if rule not in IN_A_RUN or rule.find in SHARING:
        assert findings_for(rule, request)[:1] != found[:1]


def test_every_rule_is_in_the_table_under_a_name_of_its_own():
    assert len({rule.find.__name__ for rule in RULES}) == len(TABLE)


def test_the_kinds_that_journals_hold_are_still_known():
    stored = Path(__file__).with_name("journal_kinds.txt").read_text().splitlines()
    assert set(stored) - KINDS == set()
