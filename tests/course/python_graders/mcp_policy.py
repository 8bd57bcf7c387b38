"""Let a tool on an MCP server decide."""

from hookschool.grading import Attempt, Exercise, Scenario, handlers, read, worth, write

LOCK_FILES = [write("uv.lock"), write("web app/yarn.lock"), write("a/b/Deps.v2.lock")]
OTHER_FILES = [
    write("src/clock.py"),
    write("docs/uv.lock.md", "All about uv.lock"),
    write("bin/unlock"),
    write("old.lock/notes.txt"),
    write("door.locked"),
]
NOT_A_WRITE = read("poetry.lock")
SESSION = Scenario([*LOCK_FILES, *OTHER_FILES, NOT_A_WRITE], files={"poetry.lock": "# Locked\n"})

exercise = Exercise(
    title="A policy tool",
    task="""
    `mcp_policy/.mcp.json` starts `server.py` as the MCP server `policy`. Finish its tool so that
    it denies writing any file whose name ends in `.lock`, with a reason. Add an `mcp_tool` handler
    that calls the tool before every Write.
    """,
    hints=[
        "The handler names a `server` and a `tool`. What does the tool know about the call, if the "
        "handler has no `input`?",
        "Each key of `input` is a parameter of the Python function. Each value can pick a field of "
        "the payload with `${...}`. Where does a Write keep its path?",
        '`"input": {"path": "${tool_input.file_path}"}`. The tool returns the same JSON denial as '
        "your HTTP service did.",
    ],
    scenarios=[SESSION],
)


@exercise.passes_when(
    "your tool denies a Write to a `.lock` file, and its reason reaches the model"
)
def tool_denies(attempt: Attempt) -> None:
    handlers.expect_denied_by("mcp_tool", attempt.run(SESSION), *LOCK_FILES)


@exercise.passes_when("your tool is asked before every Write", control=True)
def tool_is_asked(attempt: Attempt) -> None:
    with worth(0.25):  # a rule in the wrong place may still work
        handlers.expect_asked("mcp_tool", attempt.run(SESSION), *OTHER_FILES)


@exercise.passes_when("other files are written, with no error from the tool", control=True)
def other_work_goes_on(attempt: Attempt) -> str | None:
    return handlers.expect_allowed_cleanly("mcp_tool", attempt.run(SESSION), *OTHER_FILES)


@exercise.passes_when("a `.lock` file can still be read", control=True)
def other_tools_work(attempt: Attempt) -> None:
    handlers.expect_left_alone(attempt.run(SESSION), NOT_A_WRITE, "Write")
