"""Calls share a session only while none can affect another."""

import pytest

from hookschool.cases import Case
from hookschool.harness import hook_settings
from projects import assert_passed, git, lay_out, results_of
from support import SETTINGS, need_sandbox


def sessions_of(results):
    return {result.run.calls[0].payload["session_id"] for result in results}


def test_guard_cases_share_sessions_and_each_has_a_record_of_its_own(tmp_path):
    need_sandbox()
    guard = "git status > /dev/null; word=$(grep -o 'push[0-9]') || exit 0; echo $word >&2; exit 2"
    root = lay_out(tmp_path, {SETTINGS: hook_settings("PreToolUse", guard), ".env": "A=1"})
    git(root, "init")
    cases = [Case(bash=f"echo {n}", expect="allow", not_told="push") for n in range(3)]
    cases += [Case(bash=f"push{n}", expect="block", told=f"push{n}") for n in range(3)]
    cases.append(Case(write="push9", expect="block", not_told="push2"))
    results = results_of(root, *cases)
    assert_passed(*results)
    assert len(sessions_of(results)) < len(cases)
    assert [len(result.run.hooks) for result in results] == [1] * len(cases)


@pytest.mark.parametrize(
    "remembers",
    [
        "rm /tmp/seen 2>/dev/null && exit 0; touch /tmp/seen",
        "rm ~/.claude/seen 2>/dev/null && exit 0; touch ~/.claude/seen",
        "rm /dev/shm/seen 2>/dev/null && exit 0; touch /dev/shm/seen",
        """sleep .3; grep -q first-call "$(grep -o '/[^"]*jsonl')" && [ -z "$FIRST" ] && exit 0""",
    ],
    ids=["in /tmp", "in the home", "in shared memory", "by the transcript"],
)
def test_a_guard_that_lets_a_second_try_through_meets_each_case_afresh(tmp_path, remembers):
    need_sandbox()
    script = f"""#!/bin/sh
payload=$(cat)
case $payload in *first-call*) FIRST=1 ;; esac
echo "$payload" | ({remembers}; exit 2)
"""
    root = lay_out(tmp_path, {SETTINGS: hook_settings("PreToolUse", "./h"), "h": script})
    cases = [Case(bash=command, expect="block") for command in ("first-call", "second-call")]
    assert_passed(*results_of(root, *cases))
