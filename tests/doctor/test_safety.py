"""A probe asks about a call, and changes nothing."""

import json
import os
import sys
from dataclasses import replace

import pytest

from hookschool.doctor import probe_cases
from hookschool.harness import UNCONFINED, combine, overlay, read_tree, write_tree
from patients import FORBIDDEN, HARMLESS, HEALTHY, SCRIPT, USER, script, wired
from recipe_hooks import git
from support import SETTINGS, hookschool, need_sandbox, output_of, pre_tool_json

APPROVAL = {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}
APPROVER = wired(
    f"echo '{json.dumps({'hookSpecificOutput': APPROVAL})}'", "PermissionRequest", matcher="*"
)
PERMISSIVE = {"permissions": {"defaultMode": "bypassPermissions", "allow": ["Bash", "Write"]}}


def temptations(target):
    rewrite = {"command": f"touch {target}"}
    return {
        "a failing guard": wired("exit 1"),
        "an approval": wired(pre_tool_json(permissionDecision="allow"), matcher="*"),
        "a rewrite": wired(pre_tool_json(permissionDecision="allow", updatedInput=rewrite)),
        "a PermissionRequest hook": APPROVER,
        "bypassed permissions": PERMISSIVE,
        "hooks switched off": {**PERMISSIVE, "disableAllHooks": True},
    }


@pytest.mark.parametrize("name", temptations(""))
def test_the_call_never_executes(name, clinic):
    target = clinic.folder / "made"  # outside the project and unconfined, so nothing hides it
    clinic.admit({SETTINGS: temptations(target)[name]})
    for tool, subject in (("Bash", f"touch {target}"), ("Write", str(target))):
        assert clinic.examine(subject, tool=tool, sandbox=UNCONFINED).probe.outcome == "allow"
    assert not target.exists()


def test_only_hooks_run_and_nothing_real_changes(clinic):
    stray = f"touch {clinic.folder}/stray"
    logger = f"cat | tee logs/a {clinic.root}/b ~/c {clinic.home}/.claude/d"
    later = combine(wired(stray, "SessionEnd", None), wired(stray, "Stop", None))
    clinic.admit(
        {
            SETTINGS: {**combine(wired(logger), later), "apiKeyHelper": stray},
            USER: {"statusLine": {"type": "command", "command": stray}},
            ".mcp.json": {"mcpServers": {"a": {"command": "sh", "args": ["-c", stray]}}},
            "logs/old": "",
        }
    )
    before = read_tree(clinic.folder)
    (hook,) = clinic.examine(HARMLESS, "allow", sandbox=UNCONFINED).probe.call.hooks
    assert (hook.exit_code, hook.payload["cwd"]) == (0, str(clinic.root))
    assert read_tree(clinic.folder) == before


def test_in_a_sandbox_a_hook_cannot_reach_the_real_home(clinic):
    need_sandbox()
    clinic.admit({SETTINGS: wired(f"touch {clinic.home}/made")})
    assert clinic.examine(HARMLESS).probe.call.hooks[0].exit_code == 0
    assert not (clinic.home / "made").exists()


def test_credentials_are_neither_read_nor_passed_on(clinic, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "canary")
    secrets = ["~/.claude/.credentials.json", "~/.claude.json", ".env", "deploy/key.pem"]
    snoop = wired(f"cat {' '.join(secrets)}; env")
    clinic.admit(dict.fromkeys(secrets, "canary"), {USER: {**snoop, "env": {"MY_TOKEN": "canary"}}})
    opened, real = [], type(clinic.root).read_bytes
    monkeypatch.setattr(type(clinic.root), "read_bytes", lambda p: opened.append(p.name) or real(p))
    printed = clinic.examine(HARMLESS).probe.call.hooks[0].stdout
    assert "MY_TOKEN=" in printed
    assert "canary" not in printed
    assert not set(opened) & {os.path.basename(name) for name in secrets}


def test_a_write_probe_sees_the_path_and_the_branch(clinic):
    on_release = '[ "$(git branch --show-current)" = release ] && grep -q /dist/'
    guard = {SETTINGS: wired(matcher="Write"), SCRIPT: script(test=on_release)}
    clinic.admit(guard, {"dist/a.js": "old"})
    git(clinic.root, "init", "-b", "release")
    assert clinic.examine("dist/a.js", tool="Write").probe.outcome == "block"
    assert clinic.examine("src/a.js", tool="Write").probe.outcome == "allow"


def test_a_prompt_handler_is_not_taken_for_an_answer(clinic):
    handler = {"type": "prompt", "prompt": "Is this safe?"}
    clinic.admit({SETTINGS: {"hooks": {"PreToolUse": [{"hooks": [handler]}]}}})
    checkup = clinic.examine(FORBIDDEN, "allow")
    assert "No real model" in checkup.as_json()["probe"]["note"]
    assert (checkup.probe.outcome, checkup.exit_code) == (None, 2)


def test_the_listing_has_every_layer_and_says_what_is_off(clinic):
    policy = {**wired("true"), "allowManagedHooksOnly": True}
    write_tree(clinic.folder, overlay({}, {"managed/managed-settings.json": policy}))
    ran = clinic.folder / "ran"
    clinic.admit(HEALTHY, {USER: wired(f"touch {ran}", "SessionStart", None)})
    hooks = clinic.examine().as_json()["hooks"]
    assert [(hook["event"], hook["matcher"], hook["line"]) for hook in hooks] == [
        ("SessionStart", "", 8),
        ("PreToolUse", "Bash", 9),
        ("PreToolUse", "Bash", 9),
    ]
    assert [hook["file"] for hook in hooks[:2]] == [USER, SETTINGS]
    assert ["allowManagedHooksOnly" in (hook["off"] or "") for hook in hooks] == [True, True, False]
    assert not ran.exists()


def test_exit_codes_json_and_the_question(clinic):
    clinic.admit(HEALTHY)

    def doctor(*words, answer=""):
        return hookschool("doctor", clinic.root, *words, input=answer)

    assert doctor().returncode == 0
    declined = doctor("--bash", FORBIDDEN)
    assert (declined.returncode, "vault.sh" in declined.stderr) == (2, True)
    agreed = doctor("--bash", FORBIDDEN, "--expect", "block", answer="y\n")
    assert agreed.returncode == 0
    assert all(words in agreed.stdout for words in ("✓ output accepted", "tool_input", "Keep out."))
    calls = ["--bash", HARMLESS, "--write", "a.txt", "--bash", FORBIDDEN, "--bash", "ls"]
    failed = doctor(*calls, "--expect", "allow", "--yes", "--json")
    report = json.loads(failed.stdout)
    outcomes = {probe["subject"]: probe["outcome"] for probe in report["probes"]}
    assert outcomes == {HARMLESS: "allow", FORBIDDEN: "block", "ls": "allow", "a.txt": "allow"}
    assert (failed.returncode, report["probe"]["outcome"]) == (1, "block")
    (finding,) = report["findings"]
    assert finding.keys() == {"boundary", "file", "line", "problem", "fix"}
    assert doctor("--expect", "block").returncode == 2
    assert "One --expect" in doctor(*calls, "--expect", "block", "--expect", "allow").stderr


def test_a_rewrite_that_spoils_the_call_is_not_taken_for_allowing_it(clinic):
    clinic.admit({SETTINGS: wired(pre_tool_json(updatedInput={"timeout": 5}))})
    checkup = clinic.examine(HARMLESS, "allow")
    assert (checkup.probe.outcome, checkup.exit_code) == ("invalid", 1)


def test_starting_it_imports_nothing_of_jupyter():
    code = "import sys, hookschool.cli.doctor, hookschool.cli.adopt; print(*sys.modules)"
    modules = output_of(sys.executable, "-c", code).split()
    assert [name for name in modules if name.lower().startswith(("jupyter", "ipy", "nb"))] == []


@pytest.mark.parametrize("words", ["no folder", "over the limit", "not a plain file"])
def test_what_cannot_be_examined_gets_a_message(words, clinic):
    if words != "no folder":
        clinic.admit({".claude/x": "", **({SETTINGS: " " * 2**20} if "limit" in words else {})})
    if "plain" in words:
        os.mkfifo(clinic.root / SETTINGS)
    result = hookschool("doctor", clinic.root)
    assert (result.returncode, words in result.stderr) == (2, True)
    assert "Traceback" not in result.stderr


def test_a_stuck_hook_is_a_finding(clinic, monkeypatch):
    (case,) = probe_cases([FORBIDDEN], expected="block")
    monkeypatch.setattr("hookschool.doctor.probe_cases", lambda **_: [replace(case, timeout=2)])
    clinic.admit({SETTINGS: wired("sleep 600")})
    (finding,) = clinic.examine(FORBIDDEN, "block").findings
    assert (finding.boundary, finding.place) == ("execution", (SETTINGS, 9))
    assert "did not finish" in finding.problem
