"""Put the messages of a run in order: prompts, calls, firings of events, and endings."""

import json
import re
from dataclasses import dataclass

from hookschool.harness.evidence.firings import Firing, Identifier, StartedHook, time_of
from hookschool.harness.evidence.raw import Message
from hookschool.harness.model.requests import text_of
from hookschool.harness.record import Ending, Notice, Outcome, Prompted, Said
from hookschool.knowledge.events import TOOL_EVENTS

# Until a turn's result lists its denials, only these words tell one from a call that is invalid.
_DENIED_FILE = re.compile(r"<tool_use_error>File is .* by your permission settings")


@dataclass
class PendingCall:
    use: Message
    in_subagent: bool
    outcome: Outcome = "unfinished"
    result: str = ""


Item = Prompted | Said | Notice | Ending | PendingCall | Firing | Message


def _outcome(result: Message, meta: Message) -> Outcome:
    if not result.get("is_error"):
        return "ran"
    by_its_words = outcome_of_error(text_of(result))
    if meta.get("refused_by") == "hook" or by_its_words == "blocked":
        return "blocked"
    return "denied" if meta.get("non_execution_kind") else by_its_words


def outcome_of_error(text: str) -> Outcome:
    if text.startswith("PreToolUse:"):
        return "blocked"
    if _DENIED_FILE.match(text):
        return "denied"
    return "rejected" if text.startswith("<tool_use_error>") else "failed"


class Stream:
    def __init__(self, log: list[Message], identifier: Identifier) -> None:
        self.items: list[Item] = []  # a Message among them is the end of a Shell step
        self.answers: dict[str, Message] = {}  # to the harness's own questions
        self.mcp_servers: dict[str, str] = {}
        self.approvals: dict[str, bool] = {}  # by call
        self._identifier = identifier
        self._calls: dict[str, PendingCall] = {}
        self._awaited: dict[str, tuple[Firing, StartedHook]] = {}
        self._starting: Firing | None = None
        # A subagent's hooks can be streamed before its call is. These wait for one, by tool.
        self._early: dict[str, list[Firing]] = {}
        for message in log:
            kind = message["subtype"] if message["type"] == "system" else message["type"]
            if kind != "hook_started":
                self._starting = None
            if handle := getattr(self, f"_on_{kind}", None):
                handle(message)

    def _on_prompt(self, message: Message) -> None:
        self.items.append(Prompted(message["text"]))

    def _on_shell(self, message: Message) -> None:
        self.items.append(message)

    def _on_program_ended(self, message: Message) -> None:
        self._identifier.session_ended(message["at"])

    def _on_user_answer(self, message: Message) -> None:
        self.approvals[message["call_id"]] = message["approved"]

    def _on_init(self, message: Message) -> None:
        servers = message.get("mcp_servers", [])
        self.mcp_servers |= {server["name"]: server["status"] for server in servers}

    def _on_informational(self, message: Message) -> None:
        self.items.append(Notice(message["content"]))

    def _on_assistant(self, message: Message) -> None:
        in_subagent = message.get("parent_tool_use_id") is not None
        for block in message["message"]["content"]:
            if block["type"] == "tool_use":
                self._calls[block["id"]] = PendingCall(block, in_subagent)
                self.items.append(self._calls[block["id"]])
                for firing in self._early.pop(block["name"], []):
                    firing.open_call = block["id"]
            elif block["type"] == "text" and not in_subagent:
                self.items.append(Said(block["text"]))

    def _on_user(self, message: Message) -> None:
        metas = {meta["id"]: meta for meta in message.get("tool_result_meta", [])}
        for block in message["message"]["content"]:
            if isinstance(block, dict) and (call := self._calls.get(block.get("tool_use_id", ""))):
                call.outcome = _outcome(block, metas.get(call.use["id"], {}))
                call.result = text_of(block)

    def _on_result(self, message: Message) -> None:
        for denial in message.get("permission_denials", []):
            call = self._calls.get(denial["tool_use_id"])
            if call and call.outcome in ("failed", "rejected"):
                call.outcome = "denied"
        self.items.append(
            Ending(
                subtype=message["subtype"],
                is_error=message["is_error"],
                cost=message["total_cost_usd"],
                turns=message["num_turns"],
                text=message.get("result") or "",
                session_id=message["session_id"],
                cost_by_model={
                    model: used["costUSD"] for model, used in message.get("modelUsage", {}).items()
                },
            )
        )

    def _on_hook_started(self, message: Message) -> None:
        if self._starting is None or self._starting.name != message["hook_name"]:
            self._starting = self._fire(message["hook_name"], message)
            self._identifier.fired(self._starting)
        self._await(message["hook_id"], self._starting, StartedHook())

    def _on_hook_response(self, message: Message) -> None:
        # An MCP tool can get two: its answer, and then Claude Code's rejection of that answer.
        awaited = self._awaited.get(message["hook_id"])
        if awaited and (awaited[1].answer is None or message["outcome"] == "error"):
            self._identifier.answered(*awaited, message)

    def _on_unstreamed_hook(self, message: Message) -> None:
        firing = self._fire(message["name"], message)
        firing.stdin = message["stdin"]
        firing.handlers.append(StartedHook(message, message["kind"], message["command"]))

    def _on_control_request(self, message: Message) -> None:
        request = message["request"]
        if request["subtype"] != "hook_callback":
            return
        payload = request["input"]
        name = ":".join(filter(None, (payload["hook_event_name"], payload.get("tool_name"))))
        firing = self._fire(name, message)
        firing.stdin = json.dumps(payload, separators=(",", ":"), ensure_ascii=False)
        if request["callback_id"] != "veto":
            self._await(message["request_id"], firing, StartedHook(None, "callback", "callback"))

    def _on_control_response(self, message: Message) -> None:
        response = message["response"]
        if response["subtype"] == "success":
            self.answers[response["request_id"]] = response.get("response", {})

    def _on_sent(self, message: Message) -> None:
        """What an SDK program wrote to Claude Code: a prompt, or a callback's answer."""
        sent = message["message"]
        if sent["type"] == "user":
            self.items.append(Prompted(text_of(sent["message"])))
        elif sent["type"] == "control_response":
            reply = sent["response"]
            if awaited := self._awaited.pop(reply["request_id"], None):
                awaited[1].answer = {
                    "outcome": reply["subtype"],
                    "stdout": json.dumps(reply["response"]) if reply.get("response") else "",
                    "stderr": reply.get("error", ""),
                }

    def _fire(self, name: str, message: Message) -> Firing:
        unfinished = [key for key, call in self._calls.items() if call.outcome == "unfinished"]
        about_a_call = unfinished and name.partition(":")[0] in TOOL_EVENTS
        firing = Firing(name, time_of(message), unfinished[-1] if about_a_call else None)
        tool = name.partition(":")[2]
        if firing.open_call and self._calls[firing.open_call].use["name"] != tool:
            self._early.setdefault(tool, []).append(firing)
        self.items.append(firing)
        return firing

    def _await(self, key: str, firing: Firing, handler: StartedHook) -> None:
        firing.handlers.append(handler)
        self._awaited[key] = (firing, handler)
