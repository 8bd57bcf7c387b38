"""Match every tool of one MCP server, beside another whose name starts the same way."""

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Run,
    Scenario,
    bash,
    expect,
    fail,
    matchers,
    played,
)

SERVERS = ["tickets", "tickets_archive"]
KNOWN = [
    Call("mcp__tickets__create", {"title": "The build is slow"}),
    Call("mcp__tickets__close", {"number": 7}),
]
NEW = Call("mcp__tickets__set_owner", {"name": "Ada"})
OTHERS = [Call("mcp__tickets_archive__search", {"words": "slow"}), bash("echo mcp__tickets__close")]

NEW_TOOL = """
@server.tool()
def set_owner(name: str) -> str:
    return f"{name} has it."


server.run()
"""

exercise = Exercise(
    title="One MCP server",
    task="""
    `mcp_matcher/.mcp.json` starts two servers: `tickets`, which changes the team's tracker, and
    `tickets_archive`, which only searches old tickets. Mend the matcher in
    `mcp_matcher/.claude/settings.json` so that the supplied `note.sh` records each call to
    `tickets` before it is made. The grader's copy of that server has gained a tool.
    """,
    hints=[
        "`mcp__tickets` has only letters and underscores, so it must equal a tool's whole name.",
        "Write out the full name of one tool from each server. How far do they agree?",
        "Keep everything up to and including the separator after the server's name, "
        "and let a regular expression stand for the rest.",
    ],
    supplied=[matchers.SCRIPT, ".mcp.json", "tickets.py", "archive.py"],
)


def session(attempt: Attempt) -> Run:
    upgraded = attempt.text("tickets.py").replace("\nserver.run()\n", NEW_TOOL)
    run = attempt.run(
        Scenario(
            [*KNOWN, NEW, *OTHERS],
            files={"tickets.py": upgraded},
            allowed_tools=["Bash", *(f"mcp__{name}" for name in SERVERS)],
        )
    )
    for name in SERVERS:
        expect(
            run.mcp_servers.get(name) == "connected",
            f"The `{name}` server did not connect, so its tools could not be called.",
            "Look for a setting that switches it off, or a file of yours that hides a module.",
        )
    return run


@exercise.passes_when("`note.sh` runs before every tool of `tickets`, also one added later")
def fires_for_the_server(attempt: Attempt) -> None:
    run = session(attempt)
    matchers.expect_noted(run, "PreToolUse", *KNOWN)
    expect(
        played(run, NEW).hooks,
        f"The hook fired for the two tools that you can see, but not for the new `{NEW.tool}`.",
        "A list of names goes stale. Match the part that all of the server's tools share.",
    )
    matchers.expect_noted(run, "PreToolUse", NEW)


@exercise.passes_when("no hook starts for `tickets_archive` or a built-in tool", control=True)
def silent_for_the_rest(attempt: Attempt) -> None:
    if unwanted := matchers.first_unwanted(session(attempt), *OTHERS):
        call, entry = unwanted
        fail(f"A hook started for `{call.tool}`.", matchers.why_matched(entry, call.tool))
