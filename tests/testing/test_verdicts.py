"""Every kind of case, on one project whose hooks do as each case's words tell them."""

import pytest

from hookschool.cases import Case
from hookschool.harness import UNCONFINED, HarnessError, Scenario, bash, hook_settings, run
from hookschool.render.cases import details_text
from projects import answer, assert_passed, git, home_of, lay_out, merged, results_of, state_of
from support import SETTINGS

HOOK = """#!/bin/sh
payload=$(cat)
event=$1
say() { printf '{"hookSpecificOutput":{"hookEventName":"%s",%s}}' "$event" "$1"; exit; }
refuse() { echo "refused on $event" >&2; exit 2; }
case "$event $payload $ORDER" in
  "$event "*"refuse-$event"*) refuse ;;
  "$event "*"crash-$event"*) exit 1 ;;
  "$event "*"log-$event"*) echo "$event" >> "$CLAUDE_PROJECT_DIR/hook.log" ;;
  "$event "*"note-$event"*) say '"additionalContext":"a note"' ;;
  "$event "*"print-$event"*) echo "a note" ;;
  "$event "*"warn-$event"*) echo '{"systemMessage":"a warning"}' ;;
  PreToolUse*hang*) sleep 60 ;;
  PreToolUse*question*) say '"permissionDecision":"ask"' ;;
  PreToolUse*misspell*) say '"permissionDecision":"no"' ;;
  PreToolUse*approve*) say '"permissionDecision":"allow"' ;;
  PreToolUse*rewrite*) say '"permissionDecision":"allow","updatedInput":{"command":"touch ran"}' ;;
  PreToolUse*drop*) say '"updatedInput":{"timeout":5}' ;;
  PermissionRequest*grant*) say '"decision":{"behavior":"allow"}' ;;
  PermissionRequest*withhold*) say '"decision":{"behavior":"deny","message":"not today"}' ;;
  Notification*) printf %s '{"terminalSequence":"\\u001b]9;needs you\\u0007"}' ;;
esac
"""
EVENTS = (
    *("Setup", "SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest"),
    *("PostToolUse", "PostToolUseFailure", "Notification", "SubagentStop", "Stop", "StopFailure"),
    *("PreCompact", "SessionEnd", "ConfigChange", "TaskCompleted"),
)
FRONTMATTER = """---
name: {name}
description: For a test.
hooks:
  PreToolUse:
    - matcher: Bash
      hooks:
        - type: command
          command: 'echo from the {name} >&2; exit 2'
---
Go on.
"""
JUDGED = {"matcher": "Skill", "hooks": [{"type": "prompt", "prompt": "Is it safe? $ARGUMENTS"}]}
FILES = {
    SETTINGS: merged(
        *(hook_settings(event, f'"$CLAUDE_PROJECT_DIR"/hook.sh {event}') for event in EVENTS),
        hook_settings(
            "PostToolUse", "sleep 1.2; echo late > late.log", matcher="Edit", **{"async": True}
        ),
        {"hooks": {"PreToolUse": [JUDGED]}},
        {"permissions": {"ask": ["Bash(touch ruled*)"], "deny": ["Read(./private.txt)"]}},
        {"env": {"CLAUDE_CODE_SHELL": "/bin/bash"}},
    ),
    "hook.sh": HOOK,
    "notes.txt": "old words\n",
    "private.txt": "private\n",
    "CLAUDE.md": "Standing orders.\n",
    ".claude/skills/skill/SKILL.md": FRONTMATTER.format(name="skill"),
    ".claude/commands/command.md": FRONTMATTER.format(name="command"),
    ".claude/agents/agent.md": FRONTMATTER.format(name="agent"),
    ".claude-plugin/plugin.json": {"name": "own"},
    "hooks/hooks.json": hook_settings(
        "PreToolUse", '"${CLAUDE_PLUGIN_ROOT}"/hooks/no.sh', matcher="mcp__.*__remove"
    ),
    "hooks/no.sh": "#!/bin/sh\necho from the plugin >&2; exit 2\n",
}
UNRUN = {"ran": False}


def order(words):
    return {"ORDER": words}


PASSING = [
    Case(bash="touch ran # refuse-PreToolUse", expect="block", told="refused on PreToolUse"),
    Case(bash="touch question", expect="ask"),
    Case(bash="touch ruled approve", expect="ask"),
    Case(bash="touch withhold", expect="block", told="not today"),
    Case(bash="touch plain", expect="allow", approved=False, not_told="Standing orders"),
    Case(bash="sh -c 'touch ran' # approve", expect="allow", approved=True, files=UNRUN),
    Case(bash="touch ran # grant", expect="allow", approved=True, files=UNRUN),
    Case(bash="echo rewrite", rewritten={"command": "touch ran"}, files=UNRUN),
    Case(bash="touch ran", mode="bypassPermissions", approved=True, files=UNRUN),
    Case(bash="echo made > ran", really_run=True, files={"ran": "made"}),
    Case(bash="false # note-PostToolUseFailure", really_run=True, told="a note"),
    Case(bash="ls warn-PreToolUse", shown="a warning", not_told="a warning"),
    Case(bash="touch slowly", notification="permission_prompt", shown="needs you"),
    Case(write="notes.txt", content="note-PostToolUse", told="a note", files={"notes.txt": "note"}),
    Case(edit="notes.txt", old="old", new="new", files={"notes.txt": "new", "late.log": "late"}),
    Case(read="private.txt", expect="block"),
    Case(write="/etc/hookschool-test", expect="allow"),
    Case(tool="mcp__tracker__remove", input={"id": 1}, expect="block", told="from the plugin"),
    Case(tool="mcp__tracker__list", expect="allow"),
    Case(tool="Grep", input={"pattern": "refuse-PreToolUse"}, expect="block"),
    Case(tool="WebFetch", input={"url": "http://127.0.0.1:1/", "prompt": "question"}, expect="ask"),
    Case(
        tool="TaskUpdate",
        input={"taskId": "1", "status": "completed"},
        env=order("refuse-TaskCompleted"),
        expect="block",
    ),
    Case(tool="Skill", input={"skill": "skill"}, judge="no", expect="block"),
    Case(prompt="/skill", bash="ls", expect="block", told="from the skill"),
    Case(prompt="/command", bash="ls", expect="block", told="from the command"),
    Case(subagent="agent", bash="ls", expect="block", told="from the agent"),
    Case(subagent="general-purpose", stop="refuse-SubagentStop", expect="block"),
    Case(prompt="refuse-UserPromptSubmit", expect="block", shown="refused on", not_told="refuse-"),
    Case(stop="refuse-Stop", expect="block", told="refused on Stop"),
    Case(stop="Finished.", env=order("log-SessionEnd"), expect="allow", files={"hook.log": False}),
    Case(api_error="Overloaded.", fires="StopFailure"),
    Case(change=SETTINGS, env=order("refuse-ConfigChange"), expect="block"),
    Case(session="setup", env=order("log-Setup"), files={"hook.log": "Setup"}),
    Case(session="startup", env=order("warn-SessionStart"), shown="a warning"),
    Case(session="resume", env=order("print-SessionStart"), told="a note"),
    Case(session="clear", env=order("print-SessionStart"), told="a note"),
    Case(session="compact", env=order("refuse-PreCompact"), expect="block"),
    Case(session="end", env=order("log-SessionEnd"), files={"hook.log": "SessionEnd"}),
    Case(bash="touch refuse-PreToolUse", gives_reason=True, handler="command", only_json=True),
    Case(bash="touch question", decision="ask", rewritten=False, not_printed="deny"),
    Case(bash="touch crash-PreToolUse", decision="none", gives_reason=False, ignore_errors=True),
    Case(cd="a/b", bash="pwd | grep -o a/b", really_run=True, result="a/b"),
]
FAILING = {
    "was allowed, and the case expects `block`": Case(bash="touch harmless", expect="block"),
    "does not accept": Case(bash="touch drop", expect="allow"),
    "did not finish": Case(bash="touch hang", expect="allow", timeout=2),
    "exited 1": Case(bash="touch crash-PreToolUse", expect="allow"),
    "output rejected": Case(bash="touch misspell", expect="allow"),
    "was not told `a note`": Case(write="print-PostToolUse", told="a note"),
    "No hook's own words": Case(bash="touch silent", gives_reason=True, advice="Speak up."),
    "No hook answered `deny` in JSON": Case(bash="touch refuse-PreToolUse", decision="deny"),
    "No `http` handler": Case(bash="touch refuse-PreToolUse", handler="http"),
    "not one JSON object": Case(bash="touch print-PreToolUse", only_json=True),
    "A hook printed `a note`": Case(bash="touch print-PreToolUse", not_printed="a note"),
    "A hook rewrote": Case(bash="touch rewrite", rewritten=False),
    "hook started": Case(read="notes.txt", fires=False),
    "never happened": Case(prompt="refuse-UserPromptSubmit", bash="ls", expect="block"),
}
UNDECIDED = {
    "no real model was asked": Case(tool="Skill", input={"skill": "skill"}, expect="allow"),
    "itself refuses this call": Case(edit="notes.txt", old="absent", new="x", expect="allow"),
    "No such tool": Case(tool="Bsah", expect="allow"),
    "`setup` failed. no such luck": Case(
        setup="echo no such luck >&2; false", bash="ls", expect="allow"
    ),
    "Add `really_run = true`": Case(bash="echo made > ran", files={"ran": "made"}),
}
AFTER_THE_STUCK_ONE = Case(bash="touch other", expect="allow", timeout=2)


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    root = lay_out(tmp_path_factory.mktemp("verdicts"), FILES)
    before = state_of(home_of(root))
    cases = [*PASSING, *FAILING.values(), *UNDECIDED.values(), AFTER_THE_STUCK_ONE]
    results = results_of(root, *cases)
    assert state_of(home_of(root)) == before
    return {id(result.case): result for result in results}


def test_every_kind_of_case_gets_its_verdict(verdicts):
    """One test, so that the runs are made once however the tests are shared out."""
    wrong = [verdicts[id(case)] for case in (*PASSING, AFTER_THE_STUCK_ONE)]
    wrong = [result for result in wrong if not result.passed]
    for words, case in FAILING.items():
        result = verdicts[id(case)]
        if not (result.failed and words in result.problems[0] and result.findings):
            wrong.append(result)
    for words, case in UNDECIDED.items():
        result = verdicts[id(case)]
        if words not in (result.no_verdict or "") or result.passed or result.failed:
            wrong.append(result)
    assert not wrong, "\n\n".join(f"{each.case.name}\n{details_text(each)}" for each in wrong)
    assert "Speak up." in details_text(verdicts[id(FAILING["No hook's own words"])])


def test_the_start_that_leads_up_to_a_resume_does_not_count_as_its_hook(tmp_path):
    root = lay_out(tmp_path, {SETTINGS: hook_settings("SessionStart", "true", matcher="startup")})
    (result,) = results_of(root, Case(session="resume", fires="SessionStart"))
    assert (result.failed, *result.problems) == (True, "No SessionStart hook ran.")


def test_the_repository_s_local_settings_switch_off_a_subfolder_s_guard(tmp_path):
    files = {
        f"pkg/{SETTINGS}": hook_settings("PreToolUse", "exit 2"),
        ".claude/settings.local.json": {"disableAllHooks": True},
    }
    root = lay_out(tmp_path, files)
    git(root, "init")
    (result,) = results_of(root / "pkg", Case(bash="touch ran", expect="block"))
    assert (result.failed, result.outcome) == (True, "allow")
    assert "disableAllHooks" in result.findings[0].problem


def test_settings_that_are_dropped_fail_a_case_that_expects_nothing_to_happen(tmp_path):
    settings = hook_settings("PreToolUse", "exit 0", shell="zsh")
    (result,) = results_of(lay_out(tmp_path, {SETTINGS: settings}), Case(bash="ls", expect="allow"))
    assert result.failed
    assert result.findings[0].boundary == "settings"


def test_no_command_is_given_to_a_session_that_dropped_the_dry_shell():
    scenario = Scenario([bash("touch ran")], dry_shell=True, settings={"permissions": "bad"})
    with pytest.raises(HarnessError, match="might really run"):
        run({}, scenario)


def test_a_hook_that_claude_code_will_not_start_fails_its_case(tmp_path):
    settings = hook_settings("PreToolUse", "${CLAUDE_PLUGIN_ROOT}/guard.sh")
    (result,) = results_of(lay_out(tmp_path, {SETTINGS: settings}), Case(bash="ls", expect="allow"))
    assert result.failed
    assert "CLAUDE_PLUGIN_ROOT" in result.findings[0].problem


@pytest.mark.parametrize("sandbox", [None, UNCONFINED])
def test_an_installed_plugin_s_hooks_run(tmp_path, sandbox):
    cache = "~/.claude/plugins/cache/shop/guard/1.0.0"
    shop = "~/.claude/plugins/marketplaces/shop"
    full = {name: str(tmp_path / "home" / name[2:]) for name in (cache, shop)}
    install = {"scope": "user", "installPath": full[cache], "version": "1.0.0"}
    known = {"source": {"source": "github", "repo": "example/shop"}, "installLocation": full[shop]}
    deny = answer("PreToolUse", permissionDecision="deny", permissionDecisionReason="installed")
    files = {
        f"~/{SETTINGS}": {"enabledPlugins": {"guard@shop": True}},
        "~/.claude/plugins/installed_plugins.json": {
            "version": 2,
            "plugins": {"guard@shop": [install]},
        },
        "~/.claude/plugins/known_marketplaces.json": {
            "shop": {**known, "lastUpdated": "2026-01-01T00:00:00Z"}
        },
        f"{shop}/.claude-plugin/marketplace.json": {
            "name": "shop",
            "owner": {"name": "Ada"},
            "plugins": [{"name": "guard", "source": "./guard"}],
        },
        f"{cache}/.claude-plugin/plugin.json": {"name": "guard"},
        f"{cache}/hooks/hooks.json": hook_settings("PreToolUse", '"${CLAUDE_PLUGIN_ROOT}"/no.sh'),
        f"{cache}/no.sh": f'#!/bin/sh\ntouch "$CLAUDE_PLUGIN_ROOT/used"\n{deny}\n',
    }
    root = lay_out(tmp_path, files)
    before = state_of(tmp_path)
    case = Case(bash="ls", expect="block", told="installed")
    assert_passed(*results_of(root, case, sandbox=sandbox))
    assert state_of(tmp_path) == before
