"""Put a whole run in order, as rows. The record and the diagnosis say what happened."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from hookschool.harness import (
    Cut,
    Ending,
    HookRun,
    Moment,
    Notice,
    Prompted,
    Run,
    Said,
    ShellRun,
    ToolCall,
)
from hookschool.render.excerpts import both_ends, clip, gist, pretty
from hookschool.render.timeline.calls import OUTCOMES, folded, rows_of_call, starts_a_subagent
from hookschool.render.timeline.hooks import exchange, passed_on
from hookschool.render.timeline.lanes import CLAUDE_CODE, MODEL, USER, Lane, Lanes
from hookschool.render.timeline.rows import Row, Tone

# With more calls than this, one that goes just as an earlier one did takes a single row.
MAX_CALLS_IN_FULL = 6


@dataclass(frozen=True)
class Timeline:
    lanes: Lanes
    rows: tuple[Row, ...]
    tally: str  # such as "12 calls: 11 ran, 1 blocked by a hook"
    has_folded_calls: bool


def timeline_of(run: Run, *, fold: bool = True) -> Timeline:
    teller = _Teller(run, fold and len(run.calls) > MAX_CALLS_IN_FULL)
    rejected = [
        Row(None, (), "Claude Code rejected", name, gist(why), "warn")
        for name, why in run.settings_errors
    ]
    rows = (*rejected, *teller.rows(_in_order(run)), *_early_end(run))
    return Timeline(teller.lanes, rows, _tally(run), teller.has_folded)


class _Teller:
    def __init__(self, run: Run, fold: bool) -> None:
        self.lanes = Lanes(run)
        self.has_folded = False
        self._run = run
        self._fold = fold
        self._shapes: set[object] = set()

    def rows(self, moments: Sequence[Moment]) -> Iterator[Row]:
        at, is_prompt_waiting = 0, False
        while at < len(moments):
            moment, later = moments[at], moments[at + 1 :]
            if is_prompt_waiting and isinstance(moment, ToolCall | Said):
                yield Row(CLAUDE_CODE, (MODEL,), "passes the prompt on")
            if isinstance(moment, Prompted | ToolCall | Said | Ending):
                is_prompt_waiting = isinstance(moment, Prompted)
            if isinstance(moment, ToolCall):
                inner = _within(moment, later)
                yield from self._call(moment, inner)
                at += len(inner)
            elif isinstance(moment, HookRun):
                hooks = [moment, *_beside(moment, later)]
                yield from self._hooks(hooks, later)
                at += len(hooks) - 1
            else:
                yield _row(moment)
            at += 1

    def _call(self, call: ToolCall, inner: Sequence[Moment]) -> list[Row]:
        rows = rows_of_call(self._run, self.lanes, call, self.rows(inner))
        shape = tuple((row.sender, row.receivers, row.label) for row in rows)
        if self._fold and not inner and shape in self._shapes:
            self.has_folded = True
            return [folded(self.lanes, call, rows)]
        self._shapes.add(shape)
        return rows

    def _hooks(self, hooks: list[HookRun], later: Sequence[Moment]) -> Iterator[Row]:
        hooks = sorted(hooks, key=lambda hook: self.lanes.of(hook).hook_number)
        yield from exchange(self._run, self.lanes, hooks)
        if any(hook.refused for hook in hooks):
            event, is_answered = hooks[0].event, _model_replies(later)
            if event == "UserPromptSubmit" and not is_answered:
                yield Row(CLAUDE_CODE, (), "⊘ the prompt is dropped", tone="stop")
            elif event == "Stop" and is_answered:
                yield Row(CLAUDE_CODE, (), "⊘ the model may not stop yet", tone="stop")
        yield from passed_on(self._run, self.lanes, hooks)


def _in_order(run: Run) -> list[Moment]:
    """A prompt is sent before the session has started up, but takes effect after."""
    moments = list(run.timeline)
    for at in range(1, len(moments)):
        moment = moments[at]
        starting = isinstance(moment, HookRun) and moment.event == "SessionStart"
        previous = moments[at - 1]
        if starting and isinstance(previous, Prompted) and not previous.text.startswith("/"):
            moments[at - 1], moments[at] = moment, previous
    return moments


def _is_a_subagents(moment: Moment) -> bool:
    if isinstance(moment, HookRun):
        return moment.event.startswith("Subagent")
    return isinstance(moment, ToolCall) and moment.in_subagent


def _within(call: ToolCall, later: Sequence[Moment]) -> list[Moment]:
    """What a subagent did while the call that started it waited. The record has it afterwards."""
    if not starts_a_subagent(call) or call.input.get("run_in_background") or call.in_subagent:
        return []
    inner = list(takewhile(lambda m: _is_a_subagents(m) or isinstance(m, HookRun | Notice), later))
    while inner and not _is_a_subagents(inner[-1]):
        inner.pop()
    return inner


def _beside(hook: HookRun, later: Sequence[Moment]) -> list[HookRun]:
    """The other hooks of the same firing. One that is met again belongs to the next."""
    found: list[HookRun] = []
    for other in later:
        if not isinstance(other, HookRun) or (other.event, other.stdin) != (hook.event, hook.stdin):
            break
        if other.command in (each.command for each in (hook, *found)):
            break
        found.append(other)
    return found


def _model_replies(later: Sequence[Moment]) -> bool:
    rest_of_turn = takewhile(lambda moment: not isinstance(moment, Ending | Prompted), later)
    return any(isinstance(moment, ToolCall | Said) for moment in rest_of_turn)


def _row(moment: Prompted | Said | Notice | Ending | ShellRun) -> Row:
    match moment:
        case Prompted(text):
            return _speech(USER, CLAUDE_CODE, "prompt", text)
        case Said(text):
            return _speech(MODEL, USER, "reply", text)
        case Notice(text):
            return _speech(CLAUDE_CODE, USER, "notice", text, "warn")
        case Ending(subtype=subtype, is_error=is_error, cost=cost):
            tone: Tone = "warn" if is_error else "plain"
            return Row(CLAUDE_CODE, (USER,), "end", subtype, f"${cost:.4f} so far", tone)
        case ShellRun():
            return _shell(moment)


def _speech(sender: Lane, receiver: Lane, label: str, text: str, tone: Tone = "plain") -> Row:
    start = clip(" ".join(text.split()), 300)
    details = (("in full", clip(text)),) if start != " ".join(text.split()) else ()
    return Row(sender, (receiver,), label, start, "", tone, details, begins=sender == USER)


def _shell(shell: ShellRun) -> Row:
    streams = (("stdout", shell.stdout), ("stderr", shell.stderr))
    return Row(
        None,
        (),
        "shell",
        code=gist(shell.line),
        note=f"exit {shell.exit_code}",
        tone="warn" if shell.exit_code else "plain",
        details=() if shell.stdin is None else (("stdin", pretty(shell.stdin) or "(empty)"),),
        output="\n".join(f"{name}:\n{both_ends(text)}" for name, text in streams if text.strip()),
    )


def _early_end(run: Run) -> Iterator[Row]:
    turns = [moment for moment in run.timeline if isinstance(moment, Prompted | Ending)]
    is_open = bool(turns) and isinstance(turns[-1], Prompted)
    if run.trouble:
        yield Row(None, (), "! stopped", note=run.trouble.replace("`", ""), tone="warn")
    elif is_open and any(isinstance(step, Cut) for step in run.scenario.script):
        yield Row(None, (), "The script ends the session here.")


def _tally(run: Run) -> str:
    counts = Counter(OUTCOMES[call.outcome][1] for call in run.calls)
    outcomes = ", ".join(f"{count} {words}" for words, count in counts.items())
    calls = f"{len(run.calls)} call{'s' * (len(run.calls) != 1)}"
    return f"{calls}: {outcomes}" if outcomes else calls
