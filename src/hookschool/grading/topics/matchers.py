"""What the matcher exercises ask: the supplied script starts for these calls, and nothing else."""

from hookschool import diagnosis
from hookschool.diagnosis import quote
from hookschool.grading.failure import expect, fail
from hookschool.grading.guards import expect_fired, played
from hookschool.harness import Call, HookRun, LoadedHook, Run, ToolCall

SCRIPT = ".claude/hooks/note.sh"
NOTES = ".claude/noted.jsonl"


def expect_noted(run: Run, event: str, *steps: Call) -> None:
    """The supplied script runs on this event for each of these calls, and they go ahead."""
    for step in steps:
        call = played(run, step)
        if not call.ran:
            fail(f"{quote(call.label)} did not run.", diagnosis.why_stopped(run, call))
        hooks = expect_fired(run, event, step)
        expect(
            NOTES in call.changed,
            f"A hook fired for {quote(call.label)}, but `{NOTES}` gained nothing.",
            diagnosis.faults_in(run, *hooks) or f"The handler's command has to run `{SCRIPT}`.",
        )


def first_unwanted(run: Run, *steps: Call) -> tuple[ToolCall, LoadedHook] | None:
    """The first of these calls for which a hook started, with that hook's entry in the settings."""
    for step in steps:
        call = played(run, step)
        if call.hooks:
            return call, _entry_of(run, call.hooks[0])
    return None


def _entry_of(run: Run, hook: HookRun) -> LoadedHook:
    entries = [entry for entry in run.loaded or () if entry.event == hook.event]
    if not entries:
        fail(f"A `{hook.event}` hook that is in no settings file started: {quote(hook.command)}.")
    # Of several, the one that filters least is the likeliest to have fired.
    return min(
        entries,
        key=lambda entry: (
            entry.config.get("command") != hook.command,
            entry.matcher not in ("", "*"),
            "if" in entry.config,
        ),
    )


def why_matched(entry: LoadedHook, tool: str) -> str:
    if entry.matcher in ("", "*"):
        return "A matcher that is `*`, empty or missing matches every tool."
    if tool in entry.matcher.replace(",", "|").replace(" ", "").split("|"):
        return f"The matcher {quote(entry.matcher)} names it."
    return (
        f"The matcher {quote(entry.matcher)} is a regular expression, "
        f"and it only has to match somewhere inside `{tool}`."
    )
