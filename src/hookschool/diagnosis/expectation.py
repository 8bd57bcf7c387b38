"""What should have happened in a run, and did not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

from hookschool.harness import HookRun, ToolCall

Wanted = Literal[
    "load",  # Claude Code accepts the settings and the plugins
    "fire",  # a hook starts on the event in `about`
    "skip_tool",  # no hook starts for this tool
    "skip_call",  # no hook starts for this call, though one may for its tool
    "finish",  # the run ends in time
    "run_cleanly",  # a hook does not crash, time out or have its answer rejected
    "work",  # the same, for a hook that the action has to wait for
    "be_heeded",  # what a guard answers counts, and is complete
    "block",
    "ask",
    "allow",
    "reason",  # a block tells the model why
    "approve",  # the call goes ahead with no question to the user
    "not_approve",
    "rewrite",
    "tell",  # the model gets the text in `about`
    "not_tell",
    "show",  # the user gets it
    "file",  # the file in `about` is as it should be
]


@dataclass(frozen=True)
class Expectation:
    wanted: Wanted
    # The events in question, the one that matters most first, each with what its matcher saw.
    events: Sequence[tuple[str, str]] = ()
    hooks: Sequence[HookRun] = ()  # those that fired for them
    call: ToolCall | None = None
    about: str = ""

    @classmethod
    def to_fire(cls, event: str, subject: str = "") -> Self:
        """`subject` is what the event's matcher sees, such as a tool's name."""
        return cls("fire", [(event, subject)], about=event)

    @classmethod
    def to_work(cls, *hooks: HookRun) -> Self:
        """Hooks that ran cleanly get no finding, so a grader can add a cause of its own."""
        return cls("work", hooks=hooks)

    @classmethod
    def to_block(cls, call: ToolCall) -> Self:
        return cls._of_a_call("block", call)

    @classmethod
    def to_allow(cls, call: ToolCall) -> Self:
        return cls._of_a_call("allow", call)

    @classmethod
    def to_give_a_reason(cls, call: ToolCall) -> Self:
        return cls._of_a_call("reason", call)

    @classmethod
    def _of_a_call(cls, wanted: Wanted, call: ToolCall) -> Self:
        return cls(wanted, [("PreToolUse", call.tool)], call.hooks_on("PreToolUse"), call)
