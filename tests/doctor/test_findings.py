"""Each kind of mistake gets its boundary and its cause, and healthy projects get nothing."""

import json

import pytest

from hookschool.diagnosis import survey
from hookschool.harness import File, combine
from hookschool.project.project import Project
from patients import FORBIDDEN, HARMLESS, HEALTHY, RUN_IT, SCRIPT, USER, script, wired
from support import COURSE, SETTINGS, pre_tool_json

LOCAL = ".claude/settings.local.json"
DENY = pre_tool_json(permissionDecision="deny", permissionDecisionReason="Keep out.")
TEXT = json.dumps(wired(), indent=2)


def printing(answer):
    return {SCRIPT: script(f"echo '{json.dumps(answer)}'")}


def rewriting(command):
    return wired(pre_tool_json(updatedInput={"command": command}))


# What the files alone show. Each is a change to the healthy project, which is thus its fix.
IN_THE_FILES = {
    "hooks.json": ({SETTINGS: None, ".claude/hooks.json": wired()}, "settings", "never reads"),
    "user's local": ({f"~/{LOCAL}": wired("exit 2")}, "settings", "never reads"),
    "unregistered": ({SETTINGS: {}}, "settings", "does not discover"),
    "comma": ({SETTINGS: TEXT[:-2] + ",\n}"}, "settings", "trailing comma"),
    "comment": ({SETTINGS: "// mine\n" + TEXT}, "settings", "a comment"),
    "utf-16": ({SETTINGS: File(TEXT.encode("utf-16"))}, "settings", "UTF-8"),
    "nested": ({SETTINGS: "[" * 100_000}, "settings", "too deeply"),
    "event": ({SETTINGS: wired(event="pre_tool_use")}, "settings", "mean `PreToolUse`"),
    "timeout text": ({SETTINGS: wired(timeout="5")}, "settings", "whole file"),
    "bad value": ({SETTINGS: {**wired(), "model": 5}}, "settings", "whole file"),
    "off": ({LOCAL: {"disableAllHooks": True}}, "settings", "disableAllHooks"),
    "twice": ({LOCAL: wired(f"sh {RUN_IT}", matcher="*")}, "settings", "runs twice"),
    "rule": ({SETTINGS: wired(matcher="Bash(mkdir *)")}, "match", "permission rule"),
    "case": ({SETTINGS: wired(matcher="edit|bash")}, "match", "case-sensitive"),
    "mcp": ({SETTINGS: wired(matcher="mcp__git")}, "match", "whole name"),
    "if on Stop": ({SETTINGS: wired(event="Stop", **{"if": "Bash"})}, "match", "tool events"),
    "space": ({SETTINGS: wired(matcher="Bash Write")}, "match", "Separate names"),
    "source": ({LOCAL: wired("true", "SessionStart", "start")}, "match", "Name that value"),
    "bare if": ({SETTINGS: wired(**{"if": "mkdir *"})}, "match", "`Tool(pattern)`"),
    "single quotes": ({SETTINGS: wired(RUN_IT.replace('"', "'"))}, "execution", "double quotes"),
    "quotes and args": ({SETTINGS: wired(args=[])}, "execution", "without quotes"),
    "run bit": ({SCRIPT: File(script().encode())}, "execution", "chmod +x"),
    "crlf": ({SCRIPT: script().replace("\n", "\r\n")}, "execution", "CRLF"),
    "relative": ({SETTINGS: wired(f"sh {SCRIPT}")}, "execution", "relative"),
    "moved": ({SETTINGS: wired(RUN_IT.replace("hooks/", ""))}, "execution", "no such file"),
    "interpreter": ({SCRIPT: "#!/usr/bin/env nodde\n"}, "execution", "`nodde`"),
    "rejected": ({SETTINGS: {**wired(), "cleanupPeriodDays": "x"}}, "settings", "rejected"),
    "syntax": ({SCRIPT: script()[:-3]}, "execution", "looks like a block"),
    "variable": ({SCRIPT: script(test='[ "$TOOL_INPUT" ]')}, "logic", "never sets"),
}
IN_A_RUN = {
    "too late": ({SETTINGS: wired(event="PostToolUse")}, "match", "not undo"),
    "if": ({SETTINGS: wired(**{"if": "Bash(mkdir -p *)"})}, "match", "`if` rule"),
    "other tool": ({SETTINGS: wired(matcher="Write")}, "match", "name every tool"),
    "behind a logger": (
        {SETTINGS: combine(wired("cat > log"), wired(matcher="Write"))},
        "match",
        "name every tool",
    ),
    "silenced": ({SCRIPT: script(test="gerp -q vault 2>/dev/null")}, "execution", "`gerp`"),
    "slow": ({SETTINGS: wired(f"sleep 5; {RUN_IT}", timeout=0.3)}, "execution", "`timeout`"),
    "exit 1": ({SCRIPT: script("exit 1")}, "output", "Only exit 2"),
    "async": ({SETTINGS: wired(**{"async": True})}, "output", "`async`"),
    "banner": ({SCRIPT: script(f"echo hello; {DENY}")}, "output", "plain text"),
    "stderr": ({SCRIPT: script(f"{DENY} >&2")}, "output", "only stdout"),
    "stdout": ({SCRIPT: script("echo No; exit 2")}, "output", "went to stdout"),
    "word": ({SCRIPT: script(DENY.replace("deny", "reject"))}, "output", "the word is `deny`"),
    "level": (printing({"permissionDecision": "deny"}), "output", "top level"),
    "no event": (
        printing({"hookSpecificOutput": {"permissionDecision": "deny"}}),
        "output",
        "hookEventName",
    ),
    "continue": (printing({"continue": False}), "output", "ends the whole run"),
    "wrong test": ({SCRIPT: script(test="grep -q safe")}, "logic", "no objection"),
    "asks": ({SCRIPT: script(DENY.replace("deny", "ask"))}, "logic", "could still approve"),
}


def assert_root_cause(checkup, boundary, words):
    assert checkup.findings
    first = checkup.findings[0]
    assert (first.boundary, words in f"{first.problem} {first.fix}") == (boundary, True), first
    assert first.place.file


@pytest.mark.parametrize("name", IN_THE_FILES)
def test_the_files_alone_show(name, clinic):
    change, boundary, words = IN_THE_FILES[name]
    clinic.admit(HEALTHY, change)
    assert_root_cause(clinic.examine(), boundary, words)


@pytest.mark.parametrize("name", IN_A_RUN)
def test_a_probe_shows(name, clinic):
    change, boundary, words = IN_A_RUN[name]
    clinic.admit(HEALTHY, change)
    assert clinic.examine().findings == ()
    assert_root_cause(clinic.examine(FORBIDDEN, "block"), boundary, words)


def test_a_hook_that_breaks_at_the_start_does_not_explain_a_call(clinic):
    clinic.admit(HEALTHY, {LOCAL: wired("exit 1", "SessionStart", "startup")})
    checkup = clinic.examine(FORBIDDEN, "block")
    assert checkup.probe.findings(checkup.project) == []
    assert [finding.place.file for finding in checkup.findings] == [LOCAL]

    clinic.admit(printing({"permissionDecision": "deny"}))
    checkup = clinic.examine(FORBIDDEN, "block")
    assert_root_cause(checkup, "output", "top level")
    assert checkup.findings[-1].place.file == LOCAL


def test_an_unquoted_path_is_a_fault_only_under_a_space(clinic):
    unquoted = {SETTINGS: wired(RUN_IT.replace('"', ""))}
    clinic.admit(HEALTHY, unquoted)
    assert clinic.examine().findings == ()
    (clinic.folder / "my things").mkdir()
    clinic.root = clinic.root.rename(clinic.folder / "my things/shop")
    checkup = clinic.examine(FORBIDDEN, "block")
    assert (checkup.probe.outcome, len(checkup.findings)) == ("allow", 1)
    assert_root_cause(checkup, "execution", "not quoted")


def test_starting_in_a_subfolder(clinic):
    clinic.admit(HEALTHY, {"app/main.py": ""})
    clinic.root /= "app"
    assert_root_cause(clinic.examine(FORBIDDEN, "block"), "settings", "further up")


def test_an_empty_list_does_not_override_the_users_hook(clinic):
    clinic.admit({USER: wired("echo Old. >&2; exit 2"), SETTINGS: {"hooks": {"PreToolUse": []}}})
    checkup = clinic.examine(HARMLESS, "allow")
    assert_root_cause(checkup, "settings", "add up")
    assert checkup.findings[0].place == (USER, 9)


def test_two_rewrites_race(clinic):
    clinic.admit({SETTINGS: rewriting("echo a"), LOCAL: rewriting("echo b")})
    assert_root_cause(clinic.examine(HARMLESS, "allow"), "settings", "depends on timing")


FINE = {
    "plain": {},
    "bom and crlf": {SETTINGS: "\ufeff" + TEXT.replace("\n", "\r\n")},
    "json denial": {SCRIPT: script(DENY)},
    "exec form": {SETTINGS: wired("${CLAUDE_PROJECT_DIR}/" + SCRIPT, args=[])},
    "in the home": {
        SETTINGS: None,
        SCRIPT: None,
        USER: wired(f"~/{SCRIPT}"),
        f"~/{SCRIPT}": script(test='sh "$(dirname "$0")/helper"'),
        "~/.claude/hooks/helper": "grep -q 'mkdir vault'",
    },
    "reads the project": {SCRIPT: script(test="grep -qf docs/rules"), "docs/rules": "r vault\n"},
    "same in two layers": {LOCAL: wired()},
    "lifted": {SETTINGS: {**wired(), "disableAllHooks": True}, LOCAL: {"disableAllHooks": False}},
    "telemetry": {LOCAL: wired("sleep 1", **{"async": True})},
    "optional jq": {LOCAL: wired("command -v jqq >/dev/null && jqq . 2>/dev/null; true")},
    "a template": {".claude/hooks.json": wired()},
}


@pytest.mark.parametrize("name", FINE)
def test_a_healthy_project_gets_no_finding(name, clinic):
    clinic.admit(HEALTHY, FINE[name])
    checkup = clinic.examine(FORBIDDEN, "block")
    assert (checkup.findings, checkup.probe.outcome) == ((), "block")


# Their hook-like files are the point of the exercise, and the findings about them are true.
DECOYS = {
    "inventory": ["hooks in a file that is not read"],
    "close_the_side_doors": ["hook not registered"],  # rules have taken the script's place
}


@pytest.mark.parametrize("entry", COURSE.entries, ids=lambda entry: entry.id)
def test_no_solution_gets_a_false_finding(entry):
    assert [finding.kind for finding in survey(Project(entry.solved))] == DECOYS.get(entry.id, [])
