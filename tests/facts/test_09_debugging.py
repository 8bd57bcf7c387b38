"""What lesson 9 and the doctor say of Claude Code without showing it in a cell."""

import json

import pytest

from hookschool.harness import Say, Shell, bash, hook_settings
from hookschool.project import why_off
from hookschool.project.project import Project
from support import SETTINGS, grade, guard, play

GUARD = json.dumps(hook_settings("PreToolUse", "exit 2"))
FINE = {"type": "command", "command": "true"}


@pytest.mark.parametrize(
    ("text", "blocks"),
    [("\ufeff" + GUARD, True), (GUARD[:-1] + ",}", False), (GUARD[:-1] + ', "hooks": {}}', False)],
    ids=["a BOM is accepted", "a stray comma costs the file", "the last of two keys counts"],
)
def test_how_a_settings_file_is_parsed(text, blocks):
    assert play({SETTINGS: text}, bash("true")).calls[0].ran != blocks


def test_the_shared_settings_are_not_read_from_a_folder_further_up():
    assert play(guard("exit 2"), bash("true"), start_in="app").calls[0].ran


@pytest.mark.parametrize("flag", ["--bare", "--safe-mode"])
def test_a_flag_that_skips_hooks(flag):
    assert play(guard("exit 2"), bash("true"), flags=[flag]).calls[0].ran


def test_debug_writes_its_log_under_the_home():
    run = play({}, Shell("claude --debug -p Hello"), Say("Hello."))
    assert any(name.startswith("home/.claude/debug/") for name in run.files)


@pytest.mark.parametrize("event", ["PreToolUse", "Stop", "Stopp"])
@pytest.mark.parametrize(
    "group",
    [{"hooks": [{**FINE, "command": ":", "timeout": "5"}, FINE]}, {"matcher": [], "hooks": [FINE]}],
    ids=["handler", "group"],
)
def test_the_doctor_knows_how_much_a_malformed_entry_costs(event, group):
    settings = {"hooks": {event: [group], "SessionEnd": [{"hooks": [FINE]}]}}
    run = play({SETTINGS: settings}, Say("Hello."), observe=[])
    project = Project.of(run)
    running = [handler.event for handler in project.handlers if not why_off(project, handler)]
    assert sorted(running) == sorted(hook.event for hook in run.loaded)
    assert bool(running) == (event != "PreToolUse")


def test_a_guess_at_the_boundary_earns_the_symptom_and_no_cause():
    report = grade("case_3", {"answers.txt": "boundary: settings\n"})
    failures = [each.detail for each in report.criteria if not each.passed and not each.skipped]
    assert failures == ["`Read secrets/api.key` went ahead."]
