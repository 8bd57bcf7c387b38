"""Real people's mistakes fail their cases with the true cause first, and pass once mended.

They are all in one project, where `if` rules keep each hook to its own case.
"""

import json

from hookschool.cases import Case
from hookschool.diagnosis import utterances
from hookschool.harness import Say, bash, hook_settings
from projects import answer, assert_passed, lay_out, merged, results_of
from support import SETTINGS, play

HOOKS = '"$CLAUDE_PROJECT_DIR"/.claude/hooks'
PYTHON = "#!/usr/bin/env python3\nimport json, sys\nevent = json.load(sys.stdin)\n"
APPROVES = answer("PreToolUse", permissionDecision="allow")


def on(word, command, event="PreToolUse"):
    return hook_settings(event, command, **{"if": f"Bash(touch {word})"})


def project(mended):
    def either(wrong, right):
        return right if mended else wrong

    denial = {"hookEventName": "PreToolUse", "permissionDecision": "deny"}
    astray = json.dumps({"hookSpecificOutput": denial, "systemMessage": "Ask Ada."})
    told = answer("PreToolUse", permissionDecision="deny", permissionDecisionReason="Ask Ada.")
    longer = {"timeout": 9000} | either({}, {"command": "touch slow"})
    judge = {"type": "prompt", "prompt": "Approve it.", "if": "Bash(touch judged)"}
    granted = answer("PermissionRequest", decision={"behavior": "allow"})
    noted = answer("PostToolUse", additionalContext="Log it.")
    kept = answer("PreCompact", additionalContext="Keep the list.")
    field = f"event['tool_input'].get('{either('filename', 'command')}')"
    transcript = either("transcript_path", "agent_transcript_path")
    settings = merged(
        on("hushed", f"{HOOKS}/refuse.sh{either(' || true', '')}"),
        on("copied", either('"${CLAUDE_PLUGIN_ROOT}"', HOOKS) + "/refuse.sh"),
        on("strict", f"{HOOKS}/strict.sh"),
        on("field", f"{HOOKS}/field.py"),
        on("why", either(f"echo '{astray}'", told)),
        on("slow", answer("PreToolUse", updatedInput=longer)),
        on("ruled", APPROVES),
        {"permissions": {"ask": [either("Bash(touch ruled)", "Bash(touch other)")]}},
        either(
            {"hooks": {"PermissionRequest": [{"hooks": [judge]}]}},
            on("judged", granted, "PermissionRequest"),
        ),
        on("noted", either("echo Log it.", noted), "PostToolUse"),
        hook_settings("SessionStart", f"seq {either(4000, 9)}; echo The end.", matcher="clear"),
        hook_settings("PreCompact", either(kept, "echo Keep the list.")),
        hook_settings("SubagentStop", f"jq -r .{transcript} > whose.log", matcher="Explore"),
        hook_settings(
            "SessionEnd",
            "sleep 2; echo saved > end.log",
            matcher="other",
            **either({}, {"timeout": 30}),
        ),
    )
    return {
        SETTINGS: settings,
        ".claude/hooks/refuse.sh": "#!/bin/sh\necho No. >&2\nexit 2\n",
        ".claude/hooks/strict.sh": f"#!/bin/sh\nset -e\nn=$(grep -c zzz{either('', ' || :')})\n",
        ".claude/hooks/field.py": f"{PYTHON}sys.exit(2 if {field} else 0)\n",
    }


CAUSES = [
    (Case(bash="touch hushed", expect="block"), "`|| true`"),
    (Case(bash="touch copied", expect="block"), "only for the hooks of a plugin"),
    (Case(bash="touch strict", expect="allow"), "`set -e`"),
    (Case(bash="touch field", expect="block"), "`tool_input.filename`"),
    (Case(bash="touch why", expect="block", told="Ask Ada."), "only the user"),
    (Case(bash="touch slow", expect="allow"), "drops `command`"),
    (Case(bash="touch ruled", approved=True), "wins over the hook's `allow`"),
    (Case(bash="touch noted", told="Log it.", really_run=True), "plain stdout"),
    (Case(bash="touch judged", approved=True), "grants no permission"),
    (Case(session="clear", told="The end."), "Over 10,000"),
    (Case(session="compact", told="Keep the list."), "takes none at all"),
    (Case(subagent="Explore", files={"whose.log": "/subagents/"}), "`agent_transcript_path`"),
    (Case(session="end", files={"end.log": "saved"}), "1.5 seconds"),
]


def test_each_mistake_is_named_first(tmp_path):
    results = results_of(lay_out(tmp_path, project(mended=False)), *(case for case, _ in CAUSES))
    firsts = [str(result.findings[0]) if result.failed else repr(result) for result in results]
    assert [
        (w, first) for (_, w), first in zip(CAUSES, firsts, strict=True) if w not in first
    ] == []


def test_the_mended_hooks_pass_clean(tmp_path):
    results = results_of(lay_out(tmp_path, project(mended=True)), *(case for case, _ in CAUSES))
    assert_passed(*results)
    assert [result.findings for result in results if result.findings] == []


def test_what_claude_code_reports_outside_the_stream_counts(tmp_path):
    blocks = """echo '{"decision": "block", "reason": "A job is running."}'"""
    settings = merged(
        hook_settings("PreCompact", "true", blocks),
        hook_settings("ConfigChange", blocks),
        hook_settings("WorktreeCreate", "cat > /dev/null"),
        on("hidden", answer("PostToolUse", updatedToolOutput="x"), "PostToolUse"),
    )
    compaction, change, worktree, replaced = results_of(
        lay_out(tmp_path, {SETTINGS: settings}),
        Case(session="compact", expect="block"),
        Case(change=".claude/settings.local.json", expect="block"),
        Case(tool="EnterWorktree", input={"name": "spike"}, really_run=True, expect="allow"),
        Case(bash="touch hidden", really_run=True, expect="allow"),
    )
    assert_passed(compaction, change)
    assert [hook.command for hook in compaction.run.hooks if hook.refused] == [blocks]
    assert [(each.failed, each.findings[0].kind) for each in (worktree, replaced)] == [
        (True, "no worktree is made"),
        (True, "replacement is ignored"),
    ]


def test_each_of_a_hooks_words_has_its_audience():
    both = {"systemMessage": "warning", "remark": "stray", "decision": "block", "reason": "why"}
    settings = merged(
        hook_settings("UserPromptSubmit", "echo context; echo debugging >&2"),
        hook_settings("PostToolUse", "echo true", "echo broke >&2; exit 1"),
        hook_settings("PostToolUse", f"echo '{json.dumps(both)}'"),
    )
    run = play({SETTINGS: settings}, bash("true"), Say("Done."))
    assert {said.text: said.audience for hook in run.hooks for said in utterances(run, hook)} == {
        "context": "model",
        "debugging": "nobody",
        "true": "nobody",  # although the model's own call has that word
        "broke": "user",
        "warning": "user",
        "stray": "nobody",
        "why": "model",
    }
