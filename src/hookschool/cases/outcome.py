"""What became of a case's action, and who heard what. Only the record of the run counts."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from hookschool.cases.playing import Play
from hookschool.harness import Fate, HookRun, ModelRequest, Run, ToolCall

_PROMPT_EVENTS = ("UserPromptSubmit", "UserPromptExpansion")
_SENT_BACK = re.compile(r"Stop hook (feedback|blocking error)")
_NOT_OFFERED = re.compile(r"<tool_use_error>(Error: )?No such tool available")
_SESSION_EVENTS = {"setup": ("Setup",), "end": ("SessionEnd",), "compact": ("PreCompact",)}


@dataclass(frozen=True)
class Observed:
    play: Play
    run: Run

    @cached_property
    def call(self) -> ToolCall | None:
        return self.run.call(self.play.call) if self.play.call else None

    @property
    def is_vetoed(self) -> bool:
        return bool(self.run.scenario.vetoed_tool)

    @property
    def events(self) -> tuple[str, ...]:
        """Those whose hooks decide the action, the usual one first."""
        case = self.play.case
        match case.action:
            case "call":
                own = {"TaskCreate": ("TaskCreated",), "TaskUpdate": ("TaskCompleted",)}
                return ("PreToolUse", "PermissionRequest", *own.get(case.tool or "", ()))
            case "stop":
                return ("SubagentStop",) if case.subagent else ("Stop",)
            case "api_error":
                return ("StopFailure",)
            case "prompt":
                return _PROMPT_EVENTS
            case "change":
                return ("ConfigChange", "FileChanged")
        return _SESSION_EVENTS.get(str(case.session), ("SessionStart",))

    @property
    def hooks(self) -> list[HookRun]:
        """Without those of the ordinary start that leads up to a resume, clear or compaction."""
        session = self.play.case.session
        if session not in ("resume", "clear", "compact"):
            return list(self.run.hooks)
        return [h for h in self.run.hooks if h.event != "SessionStart" or h.subject == session]

    @property
    def deciders(self) -> list[HookRun]:
        hooks = [hook for hook in self.hooks if hook.event in self.events]
        if self.play.case.action == "call":
            own = (None, self.call.id) if self.call else ()
            return [hook for hook in hooks if hook.call_id in own]
        return hooks

    @property
    def own_hooks(self) -> list[HookRun]:
        """Those that fired for the action itself, before it or after."""
        hooks = [*self.deciders, *(self.call.hooks if self.call else ())]
        return list({id(hook): hook for hook in hooks}.values())

    @property
    def folder(self) -> str | None:
        """The agent's current folder at the action, if any hook was told it."""
        payloads = [self.call.payload if self.call else {}, *(h.payload for h in self.own_hooks)]
        return next((str(each["cwd"]) for each in payloads if "cwd" in each), None)

    @cached_property
    def requests(self) -> list[ModelRequest]:
        """What the model was sent from the case's first step on."""
        case = self.play.case
        sent = [each for each in self.run.requests if not each.kind.endswith("_hook")]
        sent = [each for each in sent if each.turn >= self.play.first_turn]
        # Without a step before it, the first request only holds what any session starts with.
        return sent if case.prompt or case.session or case.change or case.program else sent[1:]

    @cached_property
    def outcome(self) -> Fate | None:
        """None unless the record shows it."""
        case, run = self.play.case, self.run
        if case.program:
            return self._in_a_program()
        refused = any(hook.halts for hook in self.deciders)
        match case.action:
            case "call":
                return self._of_the_call()
            case "stop":
                return run.fate_of_stop(self.play.last_turn, in_subagent=bool(case.subagent))
            case "change":
                return (
                    "block"
                    if any(h.refused for h in run.hooks_on("ConfigChange"))
                    else ("allow" if self.deciders else None)
                )
            case "session" if case.session == "compact":
                compacted = any(each.kind == "compaction" for each in run.requests)
                return "allow" if compacted else "block" if refused else None
            case "prompt" if refused:
                return "block"
        return "allow" if run.requests_in(self.play.last_turn) else None

    def _in_a_program(self) -> Fate | None:
        case, call = self.play.case, self.call
        if case.action == "stop":
            kind = "subagent" if case.subagent else "main"
            own = [each for each in self.run.replies if each.kind == kind]
            if any(_SENT_BACK.search(each.news) for each in own):
                return "block"
            return "allow" if any(each.reply == "say" for each in own) else None
        if case.action == "program":
            return "allow" if self.run.requests else None
        if call is None:
            return None
        if call.outcome in ("blocked", "denied") or _NOT_OFFERED.match(call.result):
            return "block"
        return "allow" if call.ran else None

    def _of_the_call(self) -> Fate | None:
        call = self.call
        if call is None or (call.tool, call.outcome) == ("Agent", "failed"):
            return None
        if any(hook.refused for hook in self.deciders if not hook.call_id):
            return "block"  # on a task's own event, which comes once its tool has started
        if self.is_vetoed and call.outcome == "blocked" and call.fate in (None, "invalid"):
            if self.rewrites or not call.stdin:
                return None
            return "ask" if any(hook.decision == "ask" for hook in self.deciders) else "allow"
        return call.fate

    @property
    def rewrites(self) -> tuple[dict[str, Any], ...]:
        return self.call.rewrites if self.call else ()

    @property
    def approved(self) -> bool:
        """Whether the call went ahead with no question to the user."""
        if self.is_vetoed:
            return self.outcome == "allow" and any(h.decision == "allow" for h in self.deciders)
        return self.outcome == "allow" and self.call is not None and self.call.approved

    @cached_property
    def told(self) -> str:
        """All that reached the model."""
        heard = [request.news for request in self.requests]
        if self.is_vetoed:  # the veto's reason may have taken the place of theirs
            heard += [said for hook in self.deciders if hook.refused for said in hook.words]
        for hook in (
            each for each in self.run.hooks_on("SessionStart") if each.subject == "resume"
        ):
            # Claude Code does not repeat what the resumed conversation already holds.
            said = (hook.stdout.strip(), *hook.words)
            heard += [each for each in said if any(each in sent.text for sent in self.requests)]
        return "\n".join(heard)

    @property
    def shown(self) -> str:
        """All that reached the user."""
        if self.play.case.program:
            return "".join(shell.stdout + shell.stderr for shell in self.run.shells)
        return self.run.shown

    @property
    def reason(self) -> str:
        """A hook's own words, if they reached the model or, for a blocked prompt, the user."""
        awaited = [hook for hook in self.own_hooks if not hook.background]
        if self.play.case.action == "prompt" and self.outcome == "block":
            given = [
                (*h.shown, h.answer.get("reason"), h.answer.get("systemMessage")) for h in awaited
            ]
            return "".join(text.strip() for each in given for text in each if isinstance(text, str))
        heard = (said for hook in awaited for said in hook.words if said in self.told)
        return next(heard, self.call.reason if self.call else "")
