"""Say in plain words why a run was cut short or cannot count."""

from dataclasses import replace

from hookschool.harness.errors import HarnessError, Starved
from hookschool.harness.evidence.debug_log import DebugLog
from hookschool.harness.evidence.raw import Stop, StopKind
from hookschool.harness.record import HookRun, Run, ShellRun
from hookschool.harness.system.limits import MAX_MEMORY_BYTES, MAX_OUTPUT_BYTES, MAX_PROCESSES

_TOO_MUCH = f"printed too much (the limit is {MAX_OUTPUT_BYTES >> 20} MB)"

OUR_FAULTS: dict[StopKind, str] = {
    "cancelled": "The run was cancelled.",
    "setup": "The project could not be set up (is git installed?): {detail}",
    "real_shell": "This Claude Code might really run the command, so it was not given it.",
    "no_room": "The disk that holds /tmp is nearly full. Make room on it, and try again.",
    "starved": "The machine is too busy to finish a run. Try again when it is quieter.",
}

MESSAGES: dict[StopKind, str] = {
    "hook_flood": f"A hook {_TOO_MUCH}. Look for a loop that prints, or a big file sent to stdout.",
    "program_flood": f"Your program {_TOO_MUCH}. Look for a loop that prints.",
    "processes": f"Your code started more than {MAX_PROCESSES} processes and was stopped.",
    "memory": f"Your code used more than {MAX_MEMORY_BYTES >> 20} MB of memory and was stopped.",
    "disk": "Your code filled the sandbox's disk and was stopped. "
    "Look for a loop that writes files.",
    "namespace": "Your code made a sandbox of its own, which is not allowed, and was stopped.",
    "slow": "Your code took over {detail} s in all and was stopped. Look for a sleep in a hook.",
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


def _stuck(run: Run, stop: Stop, log: DebugLog) -> str:
    seconds = stop["detail"]
    stuck = [hook for hook in run.hooks if hook.outcome == "unfinished" and not hook.background]
    stopped = f"did not finish, so the run was stopped after {seconds} s."
    if stuck:
        return (
            f"{_name(_with_likely_command(stuck[-1], run))} {stopped} Look for an endless loop, "
            "a long sleep, or a wait for input or an answer that never comes."
        )
    if silent := log.silent_servers:
        return (
            f"The MCP server `{min(silent)}` never answered Claude Code's greeting, so the run was "
            f"stopped after {seconds} s. Look for code that waits or loops before it serves."
        )
    if run.shells and run.shells[-1].exit_code < 0:
        return f"{_name(run.shells[-1])} {stopped} Look for an endless loop or a wait for input."
    if len(stop["running"]) < 2:
        raise Starved("Claude Code stopped answering while nothing of yours was running.")
    newest = stop["running"][-1]
    return f"`{newest}` {stopped} Look for a hook or server that is slow or never answers."


def describe(run: Run, stop: Stop | None, log: DebugLog) -> str | None:
    """Raises HarnessError unless the files under test are to blame."""
    return _why_stopped(run, stop, log) if stop else _unfit_output(run)


def _why_stopped(run: Run, stop: Stop, log: DebugLog) -> str:
    kind, detail = stop["kind"], stop["detail"]
    if kind == "setup" and run.scenario.site:
        raise HarnessError(f"The `setup` failed. {detail}".strip())
    if kind in OUR_FAULTS:
        raise HarnessError(OUR_FAULTS[kind].format(detail=detail))
    if kind == "killed":
        raise Starved("Claude Code was killed, perhaps for want of memory.")
    if kind == "claude_exited":
        if "Invalid MCP configuration" in detail:
            return f"Claude Code rejected `.mcp.json` and did not start: {' '.join(detail.split())}"
        if not run.hooks and ".mcp.json" not in run.given:
            raise HarnessError(f"Claude Code exited early: {detail}")
        return f"Claude Code exited in the middle of the run: {detail}"
    if kind == "stuck":
        return _stuck(run, stop, log)
    return MESSAGES[kind].format(detail=detail)


def _unfit_output(run: Run) -> str | None:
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
