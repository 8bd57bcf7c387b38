"""Say in plain words why a run was cut short or cannot count."""

import re
from collections.abc import Mapping
from dataclasses import replace

from hookschool.harness.errors import HarnessError
from hookschool.harness.record import HookRun, Run, ShellRun
from hookschool.harness.system.supervisor import MAX_MEMORY_BYTES, MAX_OUTPUT_BYTES, MAX_PROCESSES

_TOO_MUCH = f"printed too much (the limit is {MAX_OUTPUT_BYTES >> 20} MB)"

MESSAGES = {
    "hook_flood": f"A hook {_TOO_MUCH}. Look for a loop that prints, or a big file sent to stdout.",
    "program_flood": f"Your program {_TOO_MUCH}. Look for a loop that prints.",
    "processes": f"Your code started more than {MAX_PROCESSES} processes and was stopped.",
    "memory": f"Your code used more than {MAX_MEMORY_BYTES >> 20} MB of memory and was stopped.",
    "disk": "Your code filled the sandbox's disk and was stopped. "
    "Look for a loop that writes files.",
    "leftovers": "Your code left a process running after it finished: `{detail}`. "
    "It has been ended. Wait for what you start, or leave out the `&`.",
    "service_exited": "Your server exited before it took a connection. Its last words: {detail}",
    "service_silent": "Your server (`{detail}`) never started to listen, and was stopped. "
    "It has to listen on 127.0.0.1, on the port in $PORT.",
}


def _name(speaker: HookRun | ShellRun) -> str:
    if isinstance(speaker, ShellRun):
        return f"`{speaker.line}`"
    return f"A {speaker.event} hook" + (f" (`{speaker.command}`)" if speaker.command else "")


def _with_likely_command(stuck: HookRun, run: Run) -> HookRun:
    """Claude Code names a command only once it ends, so name the one left by elimination."""
    firing = (stuck.event, stuck.call_id, stuck.stdin)
    answered = {
        hook.command for hook in run.hooks if (hook.event, hook.call_id, hook.stdin) == firing
    }
    listed = {hook.label for hook in run.loaded or () if hook.event == stuck.event}
    suspects = listed - answered
    return replace(stuck, command=suspects.pop()) if len(suspects) == 1 else stuck


def _overdue(run: Run, seconds: str) -> str:
    stuck = [hook for hook in run.hooks if hook.outcome == "unfinished" and not hook.background]
    stopped = f"did not finish, so the run was stopped after {seconds} s."
    if stuck:
        return (
            f"{_name(_with_likely_command(stuck[-1], run))} {stopped} Look for an endless loop, "
            "a long sleep, or a wait for input or an answer that never comes."
        )
    greeted = set(re.findall(r'MCP server "(.+?)": Starting connection', run.debug_log))
    settled = re.findall(
        r'MCP server "(.+?)": (?:Successfully conn|Connection fail)', run.debug_log
    )
    if silent := greeted.difference(settled):
        return (
            f"The MCP server `{min(silent)}` never answered Claude Code's greeting, so the run was "
            f"stopped after {seconds} s. Look for code that waits or loops before it serves."
        )
    if run.shells and run.shells[-1].exit_code < 0:
        return f"{_name(run.shells[-1])} {stopped} Look for an endless loop or a wait for input."
    return f"Claude Code {stopped} Look for a hook or server that is slow or never answers."


def describe(run: Run, trouble: Mapping[str, str] | None) -> str | None:
    kind, detail = (trouble["kind"], trouble["detail"]) if trouble else ("", "")
    if kind == "cancelled":
        raise HarnessError("The run was cancelled.")
    if kind == "setup":
        raise HarnessError(f"The project could not be set up (is git installed?): {detail}")
    if kind == "claude_exited":
        if "Invalid MCP configuration" in detail:
            return f"Claude Code rejected `.mcp.json` and did not start: {' '.join(detail.split())}"
        if not run.hooks and ".mcp.json" not in run.given:
            raise HarnessError(f"Claude Code exited early: {detail}")
        return f"Claude Code exited in the middle of the run: {detail}"
    if kind == "deadline":
        return _overdue(run, detail)
    if kind:
        return MESSAGES[kind].format(detail=detail)
    speakers: list[HookRun | ShellRun] = [*run.hooks, *run.shells]
    for speaker in speakers:
        printed = speaker.stdout + speaker.stderr
        if len(printed) > MAX_OUTPUT_BYTES:
            return f"{_name(speaker)} {_TOO_MUCH}."
        if "\N{REPLACEMENT CHARACTER}" in printed:
            return (
                f"{_name(speaker)} printed bytes that are not valid UTF-8. Print text only, "
                "and save the script as UTF-8."
            )
    return None
