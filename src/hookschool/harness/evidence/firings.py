"""Join each answer in the stream to the handler that gave it.

The debug log tells of the same answers in the same order, so the two are read side by side.
"""

from collections import defaultdict, deque
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice
from types import UnionType

from hookschool.harness.evidence.debug_log import (
    Answered,
    Backgrounded,
    DebugLog,
    Finished,
    RemoteCall,
    Step,
)
from hookschool.harness.evidence.raw import Message
from hookschool.harness.record import HandlerKind, HookRun, json_object
from hookschool.harness.worker.observer import MARK

# Entries that Claude Code writes one straight after the other are this close, in seconds.
_AT_ONCE = 0.0025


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
    ignored: tuple[str, ...] = ()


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
            ignored=handler.ignored,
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
        self._background_ends = log.background_ends
        self._firings: list[Firing] = []

    def fired(self, firing: Firing) -> None:
        self._firings.append(firing)

    def answered(self, firing: Firing, handler: Handler, answer: Message) -> None:
        handler.answer = answer
        if answer["stderr"].startswith(MARK):
            firing.stdin = answer["stderr"].removeprefix(MARK)
        at = time_of(answer)
        self._note_backgrounded(firing.name, at)
        spoke = answer["outcome"] != "success" or any(answer[k] for k in ("stdout", "stderr"))
        # A silent answer from the background must not take the entry of one that is about to speak.
        if spoke or not (firing.backgrounded and self._next_one_speaks(firing.name)):
            step = self._next(firing.name, at, Finished)
            if isinstance(step, Finished):
                handler.kind, handler.command = "command", step.command
        if spoke and isinstance(step := self._next(firing.name, at, Answered), Answered):
            handler.rejected, handler.ignored = step.rejected, step.ignored

    def session_ended(self, at: float) -> None:
        """A program may stop reading before its Claude Code stops logging."""
        for name in self._steps:
            while self._next(name, at, Finished | Answered):
                pass

    def finish(self) -> list[Firing]:
        """Name the handlers that only their place can tell. Returns firings with some left over."""
        self.session_ended(float("inf"))
        for firing in self._firings:
            self._name_remote_handlers(firing)
            self._name_background_handlers(firing)
        return [
            firing
            for firing in self._firings
            if any(each.answer and each.kind is None for each in firing.handlers)
        ]

    def _note_backgrounded(self, name: str, before: float) -> None:
        steps = self._steps[name]
        while steps and steps[0].at <= before and isinstance(steps[0], Backgrounded):
            for firing in [each for each in self._firings if each.name == name][-1:]:
                firing.backgrounded.append(steps[0].command)
            steps.popleft()

    def _next(self, name: str, before: float, kind: type | UnionType) -> Step | None:
        self._note_backgrounded(name, before)
        steps = self._steps[name]
        due = steps and steps[0].at <= before and isinstance(steps[0], kind)
        return steps.popleft() if due else None

    def _next_one_speaks(self, name: str) -> bool:
        match list(islice(self._steps[name], 2)):
            case [Finished() as finished, Answered() as answered]:
                return answered.at - finished.at < _AT_ONCE
        return False

    def _name_remote_handlers(self, firing: Firing) -> None:
        """Claude Code starts commands first, then HTTP handlers, then MCP tools."""
        unnamed = [each for each in firing.handlers if each.kind is None]
        remote = unnamed[len(firing.backgrounded) :]
        ends = (time_of(each.answer) if each.answer else float("inf") for each in remote)
        until = max(ends, default=0.0)
        due = [call for call in self._remote_calls if call.at <= until]
        while len(due) > len(remote) and due[0].at < firing.at:  # of an event that is not streamed
            self._remote_calls.remove(due.pop(0))
        own: list[RemoteCall] = sorted(due[: len(remote)], key=lambda call: call.kind != "http")
        for handler, call in zip(reversed(remote), reversed(own), strict=False):
            handler.kind, handler.command = call.kind, call.target
            self._remote_calls.remove(call)

    def _name_background_handlers(self, firing: Firing) -> None:
        """The log names those that succeed. Of the others, only a lone one can be named."""
        left = list(firing.backgrounded)
        unnamed = [each for each in firing.handlers if each.kind is None]
        unnamed.sort(key=lambda each: time_of(each.answer) if each.answer else float("inf"))
        own = unnamed[: len(left)]
        for handler in own:
            handler.kind, handler.background = "command", True
            if handler.answer and handler.answer["outcome"] == "success":
                since = time_of(handler.answer) - _AT_ONCE
                ends = (end for end in self._background_ends if end.at >= since)
                if end := next((end for end in ends if end.command in left), None):
                    handler.command = end.command
                    left.remove(end.command)
        if len(left) == 1:
            for handler in own:
                handler.command = handler.command or left[0]
