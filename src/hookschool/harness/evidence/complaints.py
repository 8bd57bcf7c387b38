"""Hooks that exit 0, and whose failure Claude Code reports somewhere else."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from hookschool.harness.record import HookRun, Moment, ToolCall


def with_complaints(
    timeline: Sequence[Moment], wrong_shapes: Mapping[str, str]
) -> tuple[Moment, ...]:
    """`wrong_shapes` has the commands whose `updatedToolOutput` did not fit the tool."""

    def noted(hook: HookRun, call: ToolCall | None) -> HookRun:
        if hook.command in wrong_shapes and "updatedToolOutput" in hook.specific:
            return replace(hook, complaint=wrong_shapes[hook.command])
        if hook.event == "WorktreeCreate" and hook.outcome == "success" and call:
            return replace(hook, complaint=call.result if _has_no_worktree(call) else "")
        return hook

    moments: list[Moment] = []
    call = None  # the last one to start
    for moment in timeline:
        if isinstance(moment, ToolCall):
            call = moment
            moment = replace(call, hooks=tuple(noted(hook, call) for hook in call.hooks))
        moments.append(noted(moment, call) if isinstance(moment, HookRun) else moment)
    return tuple(moments)


def _has_no_worktree(call: ToolCall) -> bool:
    needs_one = call.tool == "EnterWorktree" or call.input.get("isolation") == "worktree"
    return needs_one and call.outcome == "failed"
