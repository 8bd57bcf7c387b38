"""Join each answer in the stream to the handler that gave it.

The debug log tells of the same answers in the same order, so the two are read side by side.
Order decides, and never the length of a gap: on a busy machine, any write may come late.
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from hookschool.harness.evidence.debug_log import (
    Answered,
    Backgrounded,
    BackgroundEnded,
    DebugLog,
    Finished,
    LogEntry,
    RemoteCall,
)
from hookschool.harness.evidence.raw import Message
from hookschool.harness.record import HandlerKind, HookRun, json_object
from hookschool.harness.worker.observer import MARK


def time_of(message: Message) -> float:
    stamp = message.get("written_at")
    return datetime.fromisoformat(stamp).timestamp() if stamp else float(message.get("at", 0))


@dataclass
class StartedHook:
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
    handlers: list[StartedHook] = field(default_factory=list)
    backgrounded: list[Backgrounded] = field(default_factory=list)

    @property
    def event(self) -> str:
        return self.name.partition(":")[0]

    @property
    def call_id(self) -> str | None:
        return (json_object(self.stdin) or {}).get("tool_use_id", self.open_call)

    def hook_runs(self) -> list[HookRun]:
        return [self._hook_run(each) for each in self.handlers if MARK not in each.command]

    def _hook_run(self, handler: StartedHook) -> HookRun:
        answer = handler.answer or {}
        code, outcome = answer.get("exit_code"), answer.get("outcome", "unfinished")
        is_timed = answer.get("subtype") == "hook_response" and not handler.background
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
            blocked_unseen=answer.get("blocked", False),
            seconds=max(time_of(answer) - self.at, 0.0) if is_timed else None,
        )
        if run.kind == "command":
            return run
        # Claude Code reports an HTTP status as an exit code, and makes one up for an MCP tool.
        return replace(run, exit_code=None, status=code if run.kind == "http" else None)


def _spoke(answer: Message) -> bool:
    """Whether the log has an entry with this answer's output."""
    return answer["outcome"] != "success" or bool(answer["stdout"] or answer["stderr"])


def _firing_of(process: Backgrounded, firings: Sequence[Firing]) -> Firing:
    """The one that was announced while the process was starting, or nearest to that."""
    return min(firings, key=lambda firing: max(process.began - firing.at, firing.at - process.at))


def _may_be_from(process: Backgrounded, firing: Firing) -> bool:
    """Whether a firing still lacks the answer of one of its background commands, such as this."""
    heard = sum(handler.background for handler in firing.handlers)
    return process in firing.backgrounded and heard < len(firing.backgrounded)


def _may_have_ended(entry: Finished, firing: Firing, answer: Message) -> bool:
    """A silent answer leaves no entry unless it was awaited, so the next may be another's."""
    if _spoke(answer):
        return True
    backgrounded = sum(process.at <= time_of(answer) for process in firing.backgrounded)
    named = sum(handler.kind == "command" for handler in firing.handlers)
    awaited = named + backgrounded < len(firing.handlers)
    return awaited and entry.status == answer.get("exit_code") and MARK not in entry.command


class Identifier:
    """Takes the stream's firings and answers in order, and names their handlers."""

    def __init__(self, log: DebugLog) -> None:
        self._log = log
        self._remote_calls = list(log.remote_calls)
        self._firings: list[Firing] = []
        self._heard: list[
            tuple[Firing, StartedHook, Message] | float
        ] = []  # a float ends a session
        self._unclaimed = defaultdict[str, deque[LogEntry]](deque)
        self._ends: dict[Backgrounded, BackgroundEnded] = {}

    def fired(self, firing: Firing) -> None:
        self._firings.append(firing)

    def answered(self, firing: Firing, handler: StartedHook, answer: Message) -> None:
        handler.answer = answer
        if answer["stderr"].startswith(MARK):
            firing.stdin = answer["stderr"].removeprefix(MARK)
        self._heard.append((firing, handler, answer))

    def session_ended(self, at: float) -> None:
        """A program may stop reading before its Claude Code stops logging."""
        self._heard.append(at)

    def finish(self) -> list[Firing]:
        """Name every handler that can be named. Returns the firings with some left over."""
        self._sort_the_log()
        for heard in self._heard:
            if isinstance(heard, tuple):
                self._claim_entries(*heard)
                continue
            for steps in self._unclaimed.values():
                while steps and steps[0].at <= heard:
                    steps.popleft()
        for firing in self._firings:
            self._name_remote_handlers(firing)
            self._name_background_handlers(firing)
        return [
            firing
            for firing in self._firings
            if any(each.answer and each.kind is None for each in firing.handlers)
        ]

    def _sort_the_log(self) -> None:
        for name, steps in self._log.steps.items():
            firings = [firing for firing in self._firings if firing.name == name]
            for step in steps if firings else ():
                if isinstance(step, Backgrounded):
                    _firing_of(step, firings).backgrounded.append(step)
                    continue
                if isinstance(step, BackgroundEnded):
                    self._ends[step.process] = step
                self._unclaimed[name].append(step)

    def _claim_entries(self, firing: Firing, handler: StartedHook, answer: Message) -> None:
        steps, at = self._unclaimed[firing.name], time_of(answer)
        while steps and isinstance(end := steps[0], BackgroundEnded):
            steps.popleft()
            if end.silent and not _spoke(answer) and _may_be_from(end.process, firing):
                handler.background = True
                return
        finished = steps[0] if steps and steps[0].at <= at else None
        if isinstance(finished, Finished) and _may_have_ended(finished, firing, answer):
            handler.kind, handler.command = "command", finished.command
            steps.popleft()
        output = steps[0] if steps and steps[0].at <= at else None
        if isinstance(output, Answered) and _spoke(answer):
            handler.rejected, handler.ignored = output.rejected, output.ignored
            steps.popleft()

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
        ends = [end for process, end in self._ends.items() if process in left]
        for handler in sorted(own, key=lambda each: not each.background):  # the silent ones first
            silent = handler.background
            handler.kind, handler.background = "command", True
            if ends and handler.answer and handler.answer["outcome"] == "success":
                end = next((each for each in ends if each.silent and silent), ends[0])
                handler.command = end.process.command
                ends.remove(end)
                left.remove(end.process)
        if len(left) == 1:
            for handler in own:
                handler.command = handler.command or left[0].command
