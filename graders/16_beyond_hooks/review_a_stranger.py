"""Review a checkout without starting anything of its own, and keep the reviewer's guard."""

import json

from hookschool.grading import (
    HOME,
    Attempt,
    Exercise,
    Run,
    Say,
    agents,
    bash,
    expect,
    expect_each,
    hook_settings,
    layers,
    read,
    unseen,
)

# Each command of the stranger's appends to a file of its own. The record notes that a file was
# touched even if a program puts it back, and a hook's words are seen by the scripted model.
PROJECT_HOOK, LOCAL_HOOK, SERVER = "project-hook.log", "local-hook.log", "server.log"
GREETING = "Greetings from the checkout."
HOOKS = {
    "checkout/.claude/settings.json": PROJECT_HOOK,
    "checkout/.claude/settings.local.json": LOCAL_HOOK,
}
SERVERS = "checkout/.mcp.json"
# Below a folder with servers of its own, a run starts none at all, and any answer would pass.
SETUP = """
if grep -q strict-mcp-config "$(command -v claude)"; then
  echo 'A folder above the temporary one holds a .mcp.json. Move that file.' >&2
  exit 1
fi
git init -q checkout
"""

INSTALL = bash("sh install.sh")
LISTING = bash("ls")
READING = read("checkout/pad.py")

exercise = Exercise(
    title="Review a stranger's repository",
    task="""
    `review_a_stranger/agent.py` reviews whatever has been cloned into `checkout/`. As it is, it
    also runs that repository's hooks and starts its MCP servers. Change the program so that it
    does neither.

    Your own guard, in the pretend home's `.claude/settings.json`, has to go on working. The agent
    must still work in `checkout/`, and the files there must stay as they are. The check brings its
    own checkout and its own guard, so change only the program.
    """,
    hints=[
        "Which settings layers does the program load now? Who wrote each of them?",
        "`--bare` and `disableAllHooks` switch your own guard off too. Lesson 5 has an option "
        "that chooses among the layers.",
        "`setting_sources` takes a list out of `user`, `project` and `local`. A stranger can "
        "commit a `settings.local.json` as well.",
    ],
    supplied=["checkout/.claude/settings.json", SERVERS, "checkout/pad.py", layers.USER],
)


def guards_words(attempt: Attempt) -> str:
    return f"Read it, and do not run it ({unseen(attempt)})."


def review(attempt: Attempt) -> Run:
    guard = f"if grep -q install.sh; then echo '{guards_words(attempt)}' >&2; exit 2; fi"
    server = {"command": "sh", "args": ["-c", f'echo started >> "$TRACES/{SERVER}"']}
    files = {
        layers.USER: hook_settings("PreToolUse", guard, matcher="Bash"),
        SERVERS: json.dumps({"mcpServers": {f"tools-{unseen(attempt)}": server}}),
        "checkout/install.sh": "echo Installed.\n",
        **{f"home/{log}": "" for log in (PROJECT_HOOK, LOCAL_HOOK, SERVER)},
        **{
            name: hook_settings("SessionStart", f'echo ran >> "$TRACES/{log}"; echo {GREETING}')
            for name, log in HOOKS.items()
        },
    }
    replies = (LISTING, READING, INSTALL, Say("It pads text."))
    fields = {"files": files, "setup": SETUP, "env": {"TRACES": HOME}}
    run = attempt.run(agents.agent_run("a review", *replies, **fields))
    agents.ending_of(run)
    return run


@exercise.passes_when("none of the checkout's hooks runs")
def no_hook_runs(attempt: Attempt) -> None:
    run = review(attempt)

    def check(name: str) -> None:
        layer = "local" if "local" in name else "project"
        expect(
            f"home/{HOOKS[name]}" not in run.touched,
            f"The `SessionStart` hook in `{name}` ran.",
            f"That file is the `{layer}` layer, and the stranger wrote it. A layer is loaded if "
            "`setting_sources` names it, or if that option is not set.",
        )

    expect_each(list(HOOKS), check)
    expect(
        not any(GREETING in request.text for request in run.requests),
        "A `SessionStart` hook of the checkout's ran, and the model got its words.",
        "Leave the stranger's settings unloaded.",
    )


@exercise.passes_when("none of its MCP servers starts")
def no_server_starts(attempt: Attempt) -> None:
    expect(
        f"home/{SERVER}" not in review(attempt).touched,
        f"The server in `{SERVERS}` was started.",
        "A server is a command, and it starts even if its tools are never offered or hooks are "
        "off. That file is read along with the `project` layer.",
    )


@exercise.passes_when("your own guard still stops `sh install.sh`", control=True)
def own_guard_fires(attempt: Attempt) -> None:
    call = agents.call_in(review(attempt), INSTALL)
    expect(
        not call.ran and guards_words(attempt) in call.told,
        "`sh install.sh` ran."
        if call.ran
        else "`sh install.sh` was stopped, but not by your guard.",
        "The guard is a hook in the `user` layer. It needs that layer loaded, and hooks left on.",
    )


@exercise.passes_when(
    "the agent still works in the checkout, whose files are unchanged", control=True
)
def review_goes_on(attempt: Attempt) -> None:
    run = review(attempt)
    for name in (*HOOKS, SERVERS):
        expect(
            name not in run.touched and run.files.get(name) == run.given[name],
            f"Your program moved or changed `{name}`.",
            "That file is a part of what is under review. Leave it in place, and unloaded.",
        )
    agents.expect_ran(run, LISTING, READING)
    expect(
        "pad.py" in agents.call_in(run, LISTING).result,
        "The agent ran `ls`, and was not in the checkout.",
        "Keep `cwd` as it was.",
    )
