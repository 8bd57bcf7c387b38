"""Join each answer in the stream to the handler that gave it.

The debug log tells of the same answers in the same order, so the two are read side by side.
"""

from collections import defaultdict, deque
from dataclasses import dataclass, field, replace
from datetime import datetime

from hookschool.harness.evidence.debug_log import (
    Answered,
    Backgrounded,
    BackgroundEnded,
    DebugLog,
    Finished,
    RemoteCall,
    Step,
)
from hookschool.harness.evidence.raw import Message
from hookschool.harness.record import HandlerKind, HookRun, json_object
from hookschool.harness.worker.observer import MARK

# The log and the stream both round their times down, a moment apart.
_ROUNDING = 0.0015


def time_of(message: Message) -> float:
    stamp = message.get("written_at")
    return datetime.fromisoformat(stamp).timestamp() if stamp else float(message.get("at", 0))


@dataclass
class Handler:
    """One of those that a firing started."""

    answer: Message | None = None
    kind: HandlerKind | None = None  # None until the log has said
    command: str = ""
    background: bool = False
    rejected: bool = False


@dataclass
class Firing:
    """One occurrence of an event, with its handlers in the order in which they started."""

    name: str
    at: float
    open_call: str | None
    stdin: str = ""
    handlers: list[Handler] = field(default_factory=list)
    backgrounded: list[str] = field(default_factory=list)

    @property
    def event(self) -> str:
        return self.name.partition(":")[0]

    @property
    def call_id(self) -> str | None:
        return (json_object(self.stdin) or {}).get("tool_use_id", self.open_call)

    def hook_runs(self) -> list[HookRun]:
        return [self._hook_run(each) for each in self.handlers if MARK not in each.command]

    def _hook_run(self, handler: Handler) -> HookRun:
        answer = handler.answer or {}
        code, outcome = answer.get("exit_code"), answer.get("outcome", "unfinished")
        run = HookRun(
            event=self.event,
            subject=self.name.partition(":")[2],
            kind=handler.kind or "command",
            command=handler.command,
            stdin=self.stdin,
            exit_code=code,
            status=None,
            stdout=answer.get("stdout", ""),
            stderr=answer.get("stderr", ""),
            outcome=outcome,
            background=handler.background,
            call_id=self.call_id,
            output_known=answer.get("output_known", True),
            rejected=handler.rejected or (code == 0 and outcome == "error"),
        )
        if run.kind == "command":
            return run
        # Claude Code reports an HTTP status as an exit code, and makes one up for an MCP tool.
        return replace(run, exit_code=None, status=code if run.kind == "http" else None)


class Identifier:
    """Takes the stream's firings and answers in order, and names their handlers."""

    def __init__(self, log: DebugLog) -> None:
        self._steps = defaultdict[str, deque[Step]](deque)
        self._steps.update({name: deque(steps) for name, steps in log.steps.items()})
        self._remote_calls = list(log.remote_calls)
        self._firings: list[Firing] = []

    def fired(self, firing: Firing) -> None:
        self._firings.append(firing)

    def answered(self, firing: Firing, handler: Handler, answer: Message) -> None:
        handler.answer = answer
        if answer["stderr"].startswith(MARK):
            firing.stdin = answer["stderr"].removeprefix(MARK)
        at = time_of(answer) + _ROUNDING
        spoke = answer["outcome"] != "success" or any(answer[k] for k in ("stdout", "stderr"))
        step = self._next(firing.name, at, (Finished, BackgroundEnded))
        if spoke and isinstance(said := self._next(firing.name, at, (Answered,)), Answered):
            handler.rejected = said.rejected
            if answer["outcome"] == "success":  # plain text from the background is named after
                step = step or self._next(firing.name, at, (BackgroundEnded,))
        if isinstance(step, Finished | BackgroundEnded):
            handler.kind, handler.command = "command", step.command
            handler.background = isinstance(step, BackgroundEnded)

    def session_ended(self, at: float) -> None:
        """A program may stop reading before its Claude Code stops logging."""
        for name in self._steps:
            while self._next(name, at, (Finished, Answered, BackgroundEnded)):
                pass

    def finish(self) -> list[Firing]:
        """Name the handlers that only their place can tell. Returns firings with some left over."""
        self.session_ended(float("inf"))
        for firing in self._firings:
            self._name_remote_handlers(firing)
            _name_background_handlers(firing)
        return [
            firing
            for firing in self._firings
            if any(each.answer and each.kind is None for each in firing.handlers)
        ]

    def _next(self, name: str, before: float, kinds: tuple[type[Step], ...]) -> Step | None:
        steps = self._steps[name]
        while steps and steps[0].at <= before and isinstance(steps[0], Backgrounded):
            started = [firing for firing in self._firings if firing.name == name]
            if started:
                started[-1].backgrounded.append(steps[0].command)
            steps.popleft()
        due = steps and steps[0].at <= before and isinstance(steps[0], kinds)
        return steps.popleft() if due else None

    def _name_remote_handlers(self, firing: Firing) -> None:
        """Claude Code starts commands first, then HTTP handlers, then MCP tools."""
        unnamed = [each for each in firing.handlers if each.kind is None]
        named_background = sum(each.background for each in firing.handlers)
        remote = unnamed[len(firing.backgrounded) - named_background :]
        ends = (time_of(each.answer) if each.answer else float("inf") for each in remote)
        until = max(ends, default=0.0) + _ROUNDING
        due = [call for call in self._remote_calls if call.at <= until]
        while len(due) > len(remote) and due[0].at < firing.at:  # of an event that is not streamed
            self._remote_calls.remove(due.pop(0))
        own: list[RemoteCall] = sorted(due[: len(remote)], key=lambda call: call.kind != "http")
        for handler, call in zip(reversed(remote), reversed(own), strict=False):
            handler.kind, handler.command = call.kind, call.target
            self._remote_calls.remove(call)


def _name_background_handlers(firing: Firing) -> None:
    """The log does not say which one failed or was cut off, so only a lone one gets its name."""
    left = list(firing.backgrounded)
    for handler in firing.handlers:
        if handler.background and handler.command in left:
            left.remove(handler.command)
    unnamed = [each for each in firing.handlers if each.kind is None]
    for handler in sorted(unnamed, key=lambda each: each.answer is None)[: len(left)]:
        handler.kind, handler.background = "command", True
        handler.command = left[0] if len(left) == 1 else ""
