"""What happened in a run. Paths in it start with /sandbox, whatever the real folder was."""

import json
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from hookschool.harness.evidence.raw import (
    Caps,
    Rehearsal,
    ReplyKind,
    RequestKind,
    ResultSeen,
    StopKind,
)
from hookschool.harness.files import Files
from hookschool.harness.model.prices import cost_of
from hookschool.harness.scenario import Scenario
from hookschool.harness.script import ROOT, Call, Say, Tokens, calls_in, turns

HandlerKind = Literal["command", "http", "mcp_tool", "prompt", "agent", "callback"]
Decision = Literal["block", "ask", "allow"]
_DECISIONS: dict[str, Decision] = {
    "deny": "block",
    "block": "block",
    "ask": "ask",
    "allow": "allow",
    "approve": "allow",
}

# What became of an action. `invalid`: a hook rewrote a call into one that Claude Code refuses.
Fate = Decision | Literal["invalid"]

Outcome = Literal[
    "ran",
    "failed",  # it ran and ended in an error
    "blocked",  # by a hook
    "denied",  # by the permission system, or for want of an approval
    "rejected",  # no such tool, or input that the tool does not accept
    "unfinished",
]


def json_object(text: str) -> dict[str, Any] | None:
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return parsed if isinstance(parsed, dict) else None


@dataclass(frozen=True)
class HookRun:
    """One handler's answer to one event."""

    event: str  # such as `PreToolUse`
    subject: str  # what the matcher saw, such as the tool's name
    kind: HandlerKind  # the handler's `type`
    command: str  # or its URL, tool or prompt; empty where Claude Code does not say
    stdin: str  # empty if the event was not observed
    exit_code: int | None  # None unless it is a command that ended
    status: int | None  # of an HTTP handler's response
    stdout: str  # or the body of a server's answer
    stderr: str  # or the error of a handler that is no command
    outcome: Literal["success", "error", "cancelled", "unfinished"]  # as Claude Code saw it
    background: bool  # whether it is `async`
    call_id: str | None  # of the tool call that it fired for
    output_known: bool  # for some events, such as PreCompact, only the exit code is reported
    rejected: bool = False  # Claude Code found fault with its JSON, and ignored it
    ignored: tuple[str, ...] = ()  # keys that meant nothing here, as `hookSpecificOutput.reason`
    blocked_unseen: bool = False  # without `output_known`: Claude Code says that its JSON blocked
    complaint: str = ""  # why Claude Code could not use what it returned, though it exited 0
    # By the wall clock. None on an event that Claude Code does not stream, and in the background.
    seconds: float | None = field(default=None, repr=False, compare=False)

    @property
    def payload(self) -> dict[str, Any]:
        """`stdin`, parsed."""
        return json_object(self.stdin) or {}

    @property
    def answer(self) -> dict[str, Any]:
        """The JSON object that is the whole of stdout, if it is one."""
        return json_object(self.stdout) or {}

    @property
    def specific(self) -> dict[str, Any]:
        """The `hookSpecificOutput` of its answer."""
        specific = self.answer.get("hookSpecificOutput")
        return specific if isinstance(specific, dict) else {}

    @property
    def decision(self) -> Decision | None:
        """What it decided, in any of the ways that Claude Code accepts.

        Whether the event can be blocked at all is another matter.
        """
        if self.exit_code == 2 and self._is_heeded:
            return "block"
        return self.json_decision

    @property
    def json_decision(self) -> Decision | None:
        """What its JSON decided, whatever its exit code."""
        if not self._is_heeded:
            return None
        if self.blocked_unseen:
            return "block"
        if self.rejected or (self.kind != "command" and self.outcome != "success"):
            return None
        if self.kind in ("prompt", "agent"):
            return "block" if self.answer.get("ok") is False else None
        match self.specific:
            case {"permissionDecision": str(word)} if self.event == "PreToolUse":
                return _DECISIONS.get(word)
            case {"decision": {"behavior": str(word)}} if self.event == "PermissionRequest":
                return _DECISIONS.get(word)
        return _DECISIONS.get(str(self.answer.get("decision")))

    @property
    def _is_heeded(self) -> bool:
        return not self.background and self.outcome not in ("cancelled", "unfinished")

    @property
    def refused(self) -> bool:
        """Whether its decision is `block`."""
        return self.decision == "block"

    @property
    def ends_the_turn(self) -> bool:
        """Whether it answered `continue: false`."""
        return self.answer.get("continue") is False and not self.rejected

    @property
    def halts(self) -> bool:
        """Whether it refused, or ended the turn."""
        return self.refused or self.ends_the_turn

    @property
    def rewrite(self) -> dict[str, Any] | None:
        """The input that it put in the place of the model's."""
        decision = self.specific.get("decision")
        given = (decision if isinstance(decision, dict) else self.specific).get("updatedInput")
        return given if isinstance(given, dict) and self._is_heeded and not self.rejected else None

    @property
    def shown(self) -> tuple[str, ...]:
        """What it gave the user, apart from the warnings that are in the run's `notices`."""
        given = (
            self.answer.get("terminalSequence"),
            self.answer.get("stopReason") if self.ends_the_turn else None,
            self.specific.get("permissionDecisionReason")
            if self.event == "PreToolUse" and self.decision
            else None,
            self.answer.get("systemMessage") if self.event == "SessionStart" else None,
            self.stderr if self.exit_code == 2 else None,
        )
        return tuple(text for text in given if isinstance(text, str) and not self.rejected)

    @property
    def words(self) -> tuple[str, ...]:
        """Whatever it addressed to the model, in any of the places where that can go."""
        decision = self.specific.get("decision")
        given = (
            self.specific.get("permissionDecisionReason"),
            decision.get("message") if isinstance(decision, dict) else None,
            None if self.answer.get("ok") is True else self.answer.get("reason"),
            self.stderr if self.exit_code == 2 else None,
            self.specific.get("additionalContext"),
        )
        texts = (text.strip() for text in given if isinstance(text, str))
        return tuple(filter(None, texts))


@dataclass(frozen=True)
class ToolCall:
    """One call by the model, and what became of it."""

    id: str  # the `tool_use_id` of its payloads
    tool: str  # its name
    input: Mapping[str, Any]  # as the model wrote it
    outcome: Outcome  # ran, failed, blocked (by a hook), denied, rejected or unfinished
    result: str  # what it returned to the model
    told: str  # all that was new in the model's next request: the result, and any added context
    hooks: tuple[HookRun, ...]  # those that fired for it, on any event
    stdin: str  # the PreToolUse payload, if observed, whether or not any hook matched
    before: Files  # the project's files before the call
    after: Files  # and after the call and its hooks
    remote_moved: bool  # whether it pushed
    in_subagent: bool  # whether a subagent made it
    step: Call | None = field(default=None, repr=False, compare=False)  # the script's own
    user_approved: bool | None = None  # None unless a scenario's user was asked
    touched: frozenset[str] = frozenset()  # files that it changed, even if they were put back

    @property
    def ran(self) -> bool:
        """Whether the tool was started, even if it then failed."""
        return self.outcome in ("ran", "failed")

    @property
    def deciders(self) -> tuple[HookRun, ...]:
        """The hooks that had a say in whether it ran."""
        return (*self.hooks_on("PreToolUse"), *self.hooks_on("PermissionRequest"))

    @property
    def fate(self) -> Fate | None:
        """`block`, `ask`, `allow` or `invalid`. None if Claude Code itself refused the call.

        A call that a hook rewrote and that then ran was allowed.
        """
        was_asked = any(hook.decision == "ask" for hook in self.deciders)
        if self.outcome == "unfinished":
            return None
        if self.ran:  # some versions do not say why they ask, and then the user approves
            return "ask" if self.user_approved and was_asked else "allow"
        if any(hook.halts for hook in self.deciders):
            return "block"
        if self.user_approved is False:
            return "ask"
        if self.outcome == "denied":
            return "ask" if was_asked else "block"
        return "invalid" if self.rewrites else None

    @property
    def approved(self) -> bool:
        """Whether it went ahead with no question to the user."""
        return self.fate == "allow" and self.user_approved is None

    @property
    def rewrites(self) -> tuple[dict[str, Any], ...]:
        """Each input that a hook put in the place of the model's."""
        return tuple(hook.rewrite for hook in self.deciders if hook.rewrite is not None)

    @property
    def altered(self) -> bool:
        """Whether a hook changed or dropped a part of the model's input."""
        return any(not self.input.items() <= each.items() for each in self.rewrites)

    @property
    def payload(self) -> dict[str, Any]:
        """`stdin`, parsed."""
        return json_object(self.stdin) or {}

    @property
    def label(self) -> str:
        """The call in a few words: its command, or its tool and file."""
        if self.tool == "Bash":
            return str(self.input.get("command"))
        path = str(self.input.get("file_path") or self.input.get("notebook_path") or "")
        inside = path.split("/", 3)[-1] if path.startswith(f"{ROOT}/") else path
        return f"{self.tool} {inside or self.input.get('description', '')}".strip()

    @property
    def changed(self) -> tuple[str, ...]:
        """The project's files that the call or its hooks made, altered or removed."""
        names = sorted({*self.before, *self.after})
        return tuple(name for name in names if self.before.get(name) != self.after.get(name))

    @property
    def reason(self) -> str:
        """A hook's own words, if they reached the model."""
        heard = self.told or self.result
        awaited = (hook for hook in self.hooks if not hook.background)
        return next((said for hook in awaited for said in hook.words if said in heard), "")

    def hooks_on(self, event: str) -> tuple[HookRun, ...]:
        """Those of its hooks that fired on this event."""
        return tuple(hook for hook in self.hooks if hook.event == event)


@dataclass(frozen=True)
class Prompted:
    text: str


@dataclass(frozen=True)
class Said:
    text: str


@dataclass(frozen=True)
class Notice:
    """A warning that Claude Code shows the user."""

    text: str


@dataclass(frozen=True)
class Ending:
    """The result message that closes a prompt. `cost` is the session's running total."""

    subtype: str
    is_error: bool
    cost: float
    turns: int
    text: str
    session_id: str
    cost_by_model: Mapping[str, float] = field(default_factory=dict, repr=False, hash=False)


@dataclass(frozen=True)
class ShellRun:
    line: str
    stdin: str | None
    exit_code: int
    stdout: str
    stderr: str
    after: Files
    overran: bool = False  # it was ended at its step's limit
    left_running: tuple[str, ...] = ()  # the commands that outlived it, if its step has a limit
    began: float = field(default=0.0, repr=False, compare=False)  # by the wall clock
    ended: float = field(default=0.0, repr=False, compare=False)

    @property
    def last_words(self) -> str:
        return "".join(self.stderr.strip().splitlines()[-1:])


@dataclass(frozen=True)
class ModelRequest:
    kind: RequestKind
    turn: int  # which Prompt, Shell or Restart of the script it follows, from 0
    model: str
    tools: tuple[str, ...]
    effort: str | None
    text: str  # the whole conversation as sent
    news: str  # the part after the model's last message
    tokens: Tokens  # what the reply claimed
    at: float = field(default=0.0, repr=False, compare=False)  # by the wall clock
    session: str = field(default="", repr=False, compare=False)  # the id of the one that sent it
    reply: ReplyKind = field(default="say", repr=False)  # `none` for an API error or a stall
    caps: Caps | None = field(default=None, repr=False, hash=False)  # known only for a program
    results: tuple[ResultSeen, ...] = field(default=(), repr=False)  # of the calls in `news`

    @property
    def cost(self) -> float:
        """Of the reply, in dollars. It is worked out from the scripted model's own counts."""
        return cost_of(self.model, self.tokens)


@dataclass(frozen=True)
class LoadedHook:
    """A handler in Claude Code's own listing, the one behind /hooks."""

    event: str
    matcher: str
    source: str  # userSettings, projectSettings, localSettings, flagSettings, policySettings, ...
    config: Mapping[str, Any]
    disabled: bool

    def __repr__(self) -> str:
        off = ", off" if self.disabled else ""
        return f"<{self.event} [{self.matcher or '*'}] {self.label} ({self.source}{off})>"

    @property
    def label(self) -> str:
        """Its command, URL or tool, as a HookRun would name it."""
        if "server" in self.config:
            return f"{self.config['server']}/{self.config.get('tool')}"
        words = [self.config.get("command") or self.config.get("url"), *self.config.get("args", ())]
        return " ".join(filter(None, words))

    @property
    def shell_line(self) -> str:
        """A line that starts this command handler from a shell."""
        command = str(self.config.get("command", ""))
        if self.config.get("args") is None:
            return command
        line = shlex.join([command, *self.config["args"]])
        return line.replace("${CLAUDE_PROJECT_DIR}", "'\"$CLAUDE_PROJECT_DIR\"'")


Moment = Prompted | ToolCall | HookRun | Said | Notice | Ending | ShellRun
_M = TypeVar("_M", bound=Moment)


def _are_equal(one: Call, other: Call) -> bool:
    return (one.tool, one.input) == (other.tool, other.input)


@dataclass(frozen=True, repr=False)
class Run:
    """What happened when a scenario was played."""

    scenario: Scenario  # the one that was played
    given: Files  # the files under test, with the scenario's own laid over them
    files: Files  # the project and the home as the run left them
    timeline: tuple[Moment, ...]  # a tool call's hooks are inside the call
    requests: tuple[ModelRequest, ...]  # all that the model was sent
    loaded: tuple[LoadedHook, ...] | None  # None without a headless session to ask
    settings_errors: tuple[tuple[str, str], ...]  # each file that Claude Code dropped, and why
    mcp_servers: Mapping[str, str]  # each server's status when the session started
    plugin_errors: tuple[str, ...]  # why Claude Code could not load a plugin, or its hooks
    invalid_matchers: frozenset[str]  # those that it tried, and found to be no regular expression
    debug_log: str  # Claude Code's own
    hook_log: tuple[str, ...]  # its entries about the hooks under test
    service_output: str  # the end of what its services and MCP servers wrote to stderr
    trouble: str | None  # in plain words: it hung, flooded, left a process behind, ...
    cut_short: StopKind | None = None  # why the harness ended it, if it did
    traces: tuple[str, ...] = ()  # the paths of those that a site was watched for
    sought_network: float | None = None  # when the sandbox last refused it
    denied_network: tuple[HookRun, ...] = ()  # the hooks that were under way at each refusal
    touched: frozenset[str] = frozenset()  # files that changed, even if they were put back
    forged: bool = False  # whether the trouble is that a program falsified its own record
    rehearsals: tuple[Rehearsal, ...] = ()  # of the scenario's hidden hooks

    def _all(self, kind: type[_M]) -> tuple[_M, ...]:
        return tuple(moment for moment in self.timeline if isinstance(moment, kind))

    @property
    def calls(self) -> tuple[ToolCall, ...]:
        """In order, with those of subagents."""
        return self._all(ToolCall)

    @property
    def endings(self) -> tuple[Ending, ...]:
        """The result of each prompt."""
        return self._all(Ending)

    @property
    def notices(self) -> tuple[Notice, ...]:
        """The warnings that the user was shown."""
        return self._all(Notice)

    @property
    def shells(self) -> tuple[ShellRun, ...]:
        """What came of each `Shell` step."""
        return self._all(ShellRun)

    @property
    def hooks(self) -> tuple[HookRun, ...]:
        """All that fired, in order."""
        found: list[HookRun] = []
        for moment in self.timeline:
            if isinstance(moment, HookRun):
                found.append(moment)
            elif isinstance(moment, ToolCall):
                found += moment.hooks
        return tuple(found)

    @property
    def replies(self) -> tuple[ModelRequest, ...]:
        """The requests of agents and subagents that the model answered."""
        answered = (each for each in self.requests if each.reply != "none")
        return tuple(each for each in answered if each.kind in ("main", "subagent"))

    @property
    def turns(self) -> int:
        """Over all its sessions, by the scripted model's own count."""
        return len(self.replies)

    @property
    def spent(self) -> float:
        """In dollars, by the scripted model's own count too."""
        return sum(request.cost for request in self.requests)

    @property
    def remote_moved(self) -> bool:
        """Whether any call pushed."""
        return any(call.remote_moved for call in self.calls)

    @property
    def transcripts(self) -> Mapping[str, str]:
        """The session transcripts that Claude Code wrote, by path."""
        folder = f"{self.scenario.home_folder}.claude/projects/"
        return {
            name: file.text
            for name, file in sorted(self.files.items())
            if name.startswith(folder) and name.endswith(".jsonl")
        }

    @property
    def shown(self) -> str:
        """All that reached the user: warnings, reasons for a question, and terminal sequences."""
        texts = [notice.text for notice in self.notices]
        texts += [ending.text for ending in self.endings if not ending.turns]
        return "\n".join([*texts, *(text for hook in self.hooks for text in hook.shown)])

    def hooks_on(self, event: str) -> tuple[HookRun, ...]:
        """The hooks that fired on this event, in order."""
        return tuple(hook for hook in self.hooks if hook.event == event)

    def requests_in(self, turn: int, kind: RequestKind = "main") -> tuple[ModelRequest, ...]:
        """What the model was sent after the script's Prompt, Shell or Restart of this number."""
        return tuple(each for each in self.requests if (each.turn, each.kind) == (turn, kind))

    def told_after(self, words: Say) -> str | None:
        """What the model was sent back with after these scripted words. None if it was let go."""
        for turn, (_, replies) in enumerate(turns(self.scenario.script)):
            if words in replies:
                later = (each for each in self.requests_in(turn, "main") if words.text in each.text)
                return next((request.news for request in later), None)
        raise ValueError(f"The script does not have {words}.")

    def fate_of_stop(self, turn: int, in_subagent: bool = False) -> Fate | None:
        """`block` if the model was sent back when it first tried to finish that turn.

        It is for a run whose calls are all in that turn, and before the attempt to finish.
        """
        asked = len(self.requests_in(turn, "subagent" if in_subagent else "main"))
        needed = 1 + sum(call.in_subagent == in_subagent for call in self.calls)
        if asked > needed:
            return "block"
        return "allow" if asked == needed and not self.cut_short else None

    def call(self, step: Call) -> ToolCall | None:
        """What became of a scripted call, or None if the run ended before it.

        Equal calls are told apart by being different objects in the script.
        """
        scripted = [each for each in calls_in(self.scenario.script) if _are_equal(each, step)]
        meant = [each for each in scripted if each is step] or scripted
        if len(meant) > 1:
            raise ValueError(f"The script has {step} {len(meant)} times. Make each one separately.")
        return next((call for call in self.calls if meant and call.step is meant[0]), None)

    def text(self, path: str) -> str:
        """A file's text at the end of the run; empty if there is no such file."""
        return self.files[path].text if path in self.files else ""
