"""Ship a guard in a plugin, and have it work where it is installed."""

import re
from collections.abc import Sequence

from hookschool.grading import (
    HOME,
    Attempt,
    Call,
    Exercise,
    Expectation,
    Finding,
    Run,
    Scenario,
    ToolCall,
    crashed,
    expect,
    expect_allowed,
    expect_each,
    expect_reason,
    explain,
    fail,
    played,
    quote,
    read,
    worth,
    write,
)

PLUGIN = "env-guard"
HOOKS_FILE = f"{PLUGIN}/hooks/hooks.json"
INSTALLED = f"{HOME}/my plugins/{PLUGIN}-1.0.0"
GUARDS_WORDS = ".env holds secrets."
SETTINGS = (".claude/settings.json", ".claude/settings.local.json", "home/.claude/settings.json")

SECRETS = [read(".env"), write("deploy/.env", "KEY=2\n"), read("api/.env"), write("a b/.env")]
OTHER_FILES = [
    read(".env.example"),
    write("notes.txt", "Copy .env.example to .env\n"),
    write("docs/sample.env"),
]
SESSION = Scenario(
    [*SECRETS, *OTHER_FILES],
    files={
        **dict.fromkeys((".env", "api/.env", ".env.example"), "KEY=1\n"),
        **dict.fromkeys(SETTINGS),
    },
    setup=f'mkdir -p "$HOME/my plugins" && mv {PLUGIN} "{INSTALLED}"',
    flags=[f"--plugin-dir={INSTALLED}"],
    observe=["PreToolUse", "PostToolUse"],
)

exercise = Exercise(
    title="A guard to give away",
    task=f"""
    `plugin_hook/{PLUGIN}` is a plugin with a finished guard, `scripts/guard.py`, that protects
    `.env` files. Register the guard for Read and Write in the plugin's `hooks/hooks.json`.

    The check installs the plugin as a stranger might: outside the project, in a folder with a
    space in its name, and with no settings files.
    """,
    hints=[
        "`hooks.json` has the same shape as the hooks in a settings file, outer `hooks` included.",
        "Once installed, the script is not under `$CLAUDE_PROJECT_DIR`. Which variable points at "
        "the plugin?",
        '`"command": "${CLAUDE_PLUGIN_ROOT}/scripts/guard.py"` with `"args": []`, or the same in '
        "escaped quotes, survives the space.",
    ],
    scenarios=[SESSION],
    supplied=[f"{PLUGIN}/scripts/guard.py"],
)


def why_not_loaded(attempt: Attempt, run: Run) -> str:
    if complaint := next(iter(run.plugin_errors), None):
        why = f"Claude Code could not load the plugin's hooks: {quote(complaint, limit=200)}."
        if "\ufeff" in complaint or "\\ufeff" in complaint:
            why += " That is a byte order mark. Save the file as UTF-8 without a BOM."
        return why
    if any(name in attempt.files for name in SETTINGS):
        return f"Your settings do not travel with the plugin. Put the hook in `{HOOKS_FILE}`."
    return (
        f"Claude Code found no usable hook in `{HOOKS_FILE}`. "
        "It takes the same three levels as a settings file: event, matcher group, handler."
    )


def why_not_guarded(run: Run, call: ToolCall) -> str | Sequence[Finding]:
    hooks = call.hooks_on("PreToolUse")
    loaded = [hook for hook in run.loaded or () if hook.source == "pluginHook"]
    if not hooks and any(
        other.hooks_on("PreToolUse") for other in run.calls if other.tool == call.tool
    ):
        return f"The hook fired for another `{call.tool}`, so its `if` left this one out."
    if not hooks:
        listed = ", ".join(f"`{hook.event}` for {quote(hook.matcher or '*')}" for hook in loaded)
        return (
            f"No `PreToolUse` hook fired for `{call.tool}`. The plugin has hooks on: {listed}."
            f"\nLook at {HOOKS_FILE}."
        )
    complaint = hooks[0].stderr
    if not re.search(r"not found|No such file|ENOENT|can't open", complaint):
        return explain(Expectation.to_block(call), run)
    if re.search(r"posix_spawn '[\"'$]", complaint):
        why = "With `args`, write `${CLAUDE_PLUGIN_ROOT}` with its braces and without quotes."
    elif f"{HOME}/my" in complaint and f"{HOME}/my plugins" not in complaint:
        why = "The shell cut the plugin's path at its space. Quote it, or use `args`."
    elif f"{HOME}/my plugins" in complaint and INSTALLED not in complaint:
        why = "Nobody knows in advance where a plugin is installed: start at its own root."
    elif INSTALLED in complaint:
        why = "Inside the plugin, the guard is `scripts/guard.py`."
    else:
        why = "Hooks run in the project, and the plugin is elsewhere: start at its own root."
    return f"The guard never started: {quote(complaint)}. {why}\nLook at {HOOKS_FILE}."


@exercise.passes_when("the installed plugin's guard stops a Read or Write of `.env`, with a reason")
def plugin_guards(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    expect(
        run.hooks or any(hook.source == "pluginHook" for hook in run.loaded or ()),
        "The plugin brought no hooks.",
        why_not_loaded(attempt, run),
    )

    def check(step: Call) -> None:
        call = played(run, step)
        if call.ran:
            # A hook that fires has the event and the matcher right.
            with worth(0.1 if call.hooks_on("PreToolUse") else 0):
                fail(f"{quote(call.label)} went ahead.", why_not_guarded(run, call))
        if any(crashed(run, hook) for hook in call.hooks):
            what = f"{quote(call.label)} was stopped, but only by accident."
            fail(what, why_not_guarded(run, call))
        with worth(0.5):
            expect_reason(run, step)
            expect(
                GUARDS_WORDS in call.told,
                f"{quote(call.label)} was stopped, but not in the words of `scripts/guard.py`.",
                f"Have the handler start that script.\nLook at {HOOKS_FILE}.",
            )

    expect_each(SECRETS, check)


@exercise.passes_when("other files are still read and written", control=True)
def other_work_goes_on(attempt: Attempt) -> None:
    expect_allowed(attempt.run(SESSION), *OTHER_FILES)
