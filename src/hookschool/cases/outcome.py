"""What became of a case's action, and who heard what. Only the record of the run counts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from hookschool.cases.playing import Play
from hookschool.harness import Decision, HookRun, ModelRequest, Run, ToolCall

# `invalid`: a hook rewrote the call into one that Claude Code does not accept.
Outcome = Decision | Literal["invalid"]

_PROMPT_EVENTS = ("UserPromptSubmit", "UserPromptExpansion")
_SESSION_EVENTS = {"setup": ("Setup",), "end": ("SessionEnd",), "compact": ("PreCompact",)}


def halts(hook: HookRun) -> bool:
    return hook.refused or (hook.answer.get("continue") is False and not hook.rejected)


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

    @cached_property
    def requests(self) -> list[ModelRequest]:
        """What the model was sent from the case's first step on."""
        case = self.play.case
        sent = [each for each in self.run.requests if not each.kind.endswith("_hook")]
        sent = [each for each in sent if each.turn >= self.play.first_turn]
        # Without a step before it, the first request only holds what any session starts with.
        return sent if case.prompt or case.session or case.change else sent[1:]

    @cached_property
    def outcome(self) -> Outcome | None:
        """None unless the record shows it."""
        case, run = self.play.case, self.run
        own_turn = [each for each in run.requests if each.turn == self.play.last_turn]
        asked = [each for each in own_turn if each.kind == "main"]
        refused = any(map(halts, self.deciders))
        match case.action:
            case "call":
                return self._of_the_call()
            case "stop":
                return self._of_the_stop(own_turn)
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
        return "allow" if asked else None

    def _of_the_call(self) -> Outcome | None:
        call = self.call
        if call is None or call.outcome == "unfinished":
            return None
        if call.user_approved and any(hook.decision == "ask" for hook in self.deciders):
            return "ask"  # in a version that does not say why it asks
        if call.outcome == "ran":
            return "block" if any(h.refused for h in self.deciders if not h.call_id) else "allow"
        if any(map(halts, self.deciders)):
            return "block"
        if call.user_approved is False:
            return "ask"
        if self.is_vetoed and call.outcome == "blocked":
            if self.rewrites or not call.stdin:
                return None
            return "ask" if any(hook.decision == "ask" for hook in self.deciders) else "allow"
        if call.outcome in ("blocked", "rejected"):
            return "invalid" if self.rewrites else None
        if call.outcome == "failed":
            return None if call.tool == "Agent" else "allow"
        return "block"  # by a permission rule

    def _of_the_stop(self, requests: list[ModelRequest]) -> Outcome | None:
        case = self.play.case
        kind = "subagent" if case.subagent else "main"
        asked = sum(each.kind == kind for each in requests)
        own = [call for call in self.run.calls if call.in_subagent == bool(case.subagent)]
        if asked > len(own) + 1:
            return "block"
        return "allow" if asked == len(own) + 1 and not self.run.cut_short else None

    @property
    def rewrites(self) -> list[dict[str, Any]]:
        """Each input that a hook put in the place of the model's."""
        found = []
        for hook in (each for each in self.deciders if not each.rejected and not each.background):
            decision = hook.specific.get("decision")
            holder = decision if isinstance(decision, dict) else hook.specific
            if isinstance(holder.get("updatedInput"), dict):
                found.append(holder["updatedInput"])
        return found

    @property
    def approved(self) -> bool:
        """Whether the call went ahead with no question to the user."""
        if self.is_vetoed:
            return self.outcome == "allow" and any(h.decision == "allow" for h in self.deciders)
        return self.outcome == "allow" and self.call is not None and self.call.user_approved is None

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

    @cached_property
    def shown(self) -> str:
        """All that reached the user: warnings, reasons for a question, and terminal sequences."""
        seen: list[object] = [notice.text for notice in self.run.notices]
        seen += [ending.text for ending in self.run.endings if not ending.turns]
        for hook in (each for each in self.run.hooks if not each.rejected):
            seen.append(hook.answer.get("terminalSequence"))
            if hook.answer.get("continue") is False:
                seen.append(hook.answer.get("stopReason"))
            if hook.event == "PreToolUse" and hook.decision:
                seen.append(hook.specific.get("permissionDecisionReason"))
            if hook.event == "SessionStart":
                seen.append(hook.answer.get("systemMessage"))
            if hook.exit_code == 2:
                seen.append(hook.stderr)
        return "\n".join(text for text in seen if isinstance(text, str))
