"""What lesson 16 says of Claude Code without showing it in a cell, and what its graders assume."""

from hookschool.harness import (
    PROJECT,
    Prompt,
    Restart,
    Say,
    Shell,
    bash,
    change_settings,
    combine,
    hook_settings,
    read,
    subagent,
)
from support import SETTINGS, guard, play

LOCAL = ".claude/settings.local.json"
PROGRAM = """
import asyncio, sys
from claude_agent_sdk import ClaudeAgentOptions, query

async def main():
    async for _ in query(prompt="Review this.", options=ClaudeAgentOptions({options})):
        pass

asyncio.run(main())
"""


def test_what_each_option_of_a_program_starts_in_a_folder_that_was_never_trusted():
    starts = {
        "": {"theirs", "local", "server", "mine"},
        """settings='{"disableAllHooks": true}'""": {"server"},
        'extra_args={"bare": None}': set(),
        'setting_sources=["user"]': {"mine"},
    }
    files = {
        SETTINGS: hook_settings("SessionStart", "touch theirs.ran"),
        LOCAL: hook_settings("SessionStart", "touch local.ran"),
        f"home/{SETTINGS}": hook_settings("SessionStart", "touch mine.ran"),
        ".mcp.json": {"mcpServers": {"theirs": {"command": "touch", "args": ["server.ran"]}}},
        **{f"{number}.py": PROGRAM.format(options=each) for number, each in enumerate(starts)},
    }
    script = [Shell(f"rm -f *.ran; python3 {number}.py") for number in range(len(starts))]
    made = play(files, *script, setup="rm ~/.claude.json")
    ran = [{name[:-4] for name in shell.after if name.endswith(".ran")} for shell in made.shells]
    assert ran == list(starts.values())
    assert len(made.requests) == len(starts)


def test_what_the_patterns_of_a_read_rule_cover():
    rules = ["/secrets/**", "**/*.key", "~/.ssh/**", "//etc/hostname", "/etc/passwd"]
    denied = ["secrets/a/b", "a.key", "src/b/c.key", f"{PROJECT}/../home/.ssh/id", "/etc/hostname"]
    allowed = ["src/secrets/a", "a.key.md", "/etc/passwd"]
    files = dict.fromkeys([*denied[:3], "home/.ssh/id", *allowed[:2]], "text")
    files[SETTINGS] = {"permissions": {"deny": [f"Read({rule})" for rule in rules]}}
    made = play(files, *map(read, denied + allowed))
    assert [call.ran for call in made.calls] == [False] * len(denied) + [True] * len(allowed)


def test_a_refused_change_stays_on_disk_and_the_next_session_loads_it_unasked():
    settings = combine(
        hook_settings("PreToolUse", "exit 2"), hook_settings("ConfigChange", "exit 2")
    )
    off = change_settings(LOCAL, {"disableAllHooks": True})
    script = [Prompt("Hello."), off, Prompt("Go."), bash("true"), Restart(), bash("true")]
    made = play({SETTINGS: settings}, *script)
    assert [call.outcome for call in made.calls] == ["blocked", "ran"]
    assert len(made.hooks_on("ConfigChange")) == 1


def test_a_change_before_any_session_is_refused_with_a_message():
    (shell,) = play(guard("true"), change_settings(LOCAL, {})).shells
    assert "No session is running yet" in shell.stderr


def test_a_subagents_calls_pass_the_hooks_and_its_spend_counts_against_the_budget():
    calls = [bash("true", tokens=(100_000, 0))] * 8
    script = [subagent("Loop.", *calls), Say("Done.")]
    made = play(guard("exit 2", matcher="Bash"), *script, flags=["--max-budget-usd=0.5"])
    assert made.endings[0].subtype == "error_max_budget_usd"
    outcomes = [call.outcome for call in made.calls if call.in_subagent]
    assert outcomes[0] == "blocked"
    assert len(outcomes) < len(calls)
