"""The run whose evidence is kept in harness/evidence.json: many handlers that could be mixed up."""

from hookschool.harness import Prompt, Scenario, bash


def command(line, **fields):
    return {"type": "command", "command": line, **fields}


def denial(event):
    return f'{{"hookSpecificOutput": {{"hookEventName": "{event}", "permissionDecision": "deny"}}}}'


HANDLERS = [
    {"type": "http", "url": "http://127.0.0.1:1/a"},
    {"type": "mcp_tool", "server": "gone", "tool": "check"},
    command(": slow; sleep 0.3; echo slow >&2; exit 1"),
    {"type": "http", "url": "http://127.0.0.1:2/b"},
    command(": quick; echo quick >&2; exit 1"),
    command(": late; sleep 9", timeout=2),
    command(": quiet; sleep 0.2", **{"async": True}),
    command(": loud; sleep 0.1; echo loud >&2; exit 2", **{"async": True}),
    command(f": wrong event; echo '{denial('PostToolUse')}'"),
    command(""": misspelt; echo '{"decision": "deny"}'"""),
    command(f": denies; echo '{denial('PreToolUse')}'; exit 1"),
]
ENDINGS = [
    {"matcher": "other", "hooks": [command(": on exit")]},
    {"matcher": "clear", "hooks": [command(": on clear")]},
]
HOOKS = {"PreToolUse": [{"hooks": HANDLERS}], "SessionEnd": ENDINGS}

FIRST, AGAIN = bash("true"), bash("true")
SCENARIO = Scenario(
    [FIRST, AGAIN, Prompt("/clear")], files={".claude/settings.json": {"hooks": HOOKS}}
)
