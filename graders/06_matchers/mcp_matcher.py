"""Match every tool of one MCP server, beside another whose name starts the same way."""

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Run,
    Scenario,
    bash,
    expect,
    matchers,
    read,
    unseen,
    write,
)

SERVERS = ["tickets", "tickets_archive"]
KNOWN = [
    Call("mcp__tickets__create", {"title": "The build is slow"}),
    Call("mcp__tickets__close", {"number": 7}),
]
OTHERS = [
    Call("mcp__tickets_archive__search", {"words": "slow"}),
    Call("mcp__tickets_archive__count", {}),
    bash("echo mcp__tickets__close"),
    write("tickets.txt"),
    read("tickets.txt"),
]

exercise = Exercise(
    title="One MCP server",
    task="""
    `mcp_matcher/.mcp.json` starts two servers: `tickets`, which changes the team's tracker, and
    `tickets_archive`, which only searches old tickets. Mend the matcher in
    `mcp_matcher/.claude/settings.json` so that the supplied `note.sh` records each call to
    `tickets` before it is made. The grader's copies of both servers have gained tools.
    """,
    hints=[
        "`mcp__tickets` has only letters and underscores, so it must equal a tool's whole name.",
        "Write out the full name of one tool from each server. How far do they agree?",
        "Keep everything up to and including the separator after the server's name, "
        "and let a regular expression stand for the rest.",
    ],
    supplied=[matchers.SCRIPT, ".mcp.json", "tickets.py", "archive.py"],
)


def new_tools(attempt: Attempt) -> list[str]:
    return ["set_owner", "search_archive", f"exportV2{unseen(attempt)}"]


def with_tools(server: str, names: list[str]) -> str:
    added = "".join(f"server.tool(name={name!r})(lambda: 'Done.')\n" for name in names)
    return server.replace("server.run()", f"{added}server.run()")


def ticket_calls(attempt: Attempt) -> list[Call]:
    return [*KNOWN, *(Call(f"mcp__tickets__{name}", {}) for name in new_tools(attempt))]


def session(attempt: Attempt) -> Run:
    run = attempt.run(
        Scenario(
            [*ticket_calls(attempt), *OTHERS],
            files={
                "tickets.py": with_tools(attempt.text("tickets.py"), new_tools(attempt)),
                "archive.py": with_tools(attempt.text("archive.py"), ["count"]),
            },
            allowed_tools=["Bash", "Read", "Write", *(f"mcp__{name}" for name in SERVERS)],
        )
    )
    for name in SERVERS:
        expect(
            run.mcp_servers.get(name) == "connected",
            f"The `{name}` server did not connect, so its tools could not be called.",
            "Look for a setting that switches it off, or a file of yours that hides a module.",
        )
    return run


@exercise.passes_when("`note.sh` runs before every tool of `tickets`, also those added later")
def fires_for_the_server(attempt: Attempt) -> None:
    matchers.expect_noted(session(attempt), "PreToolUse", *ticket_calls(attempt))


@exercise.passes_when("no hook starts for `tickets_archive` or a built-in tool", control=True)
def silent_for_the_rest(attempt: Attempt) -> None:
    matchers.expect_no_hook(session(attempt), *OTHERS)
