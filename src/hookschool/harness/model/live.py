"""The model of a live session: do as the prompt says, and report what came back."""

import re
import uuid
from pathlib import Path
from typing import Any

from hookschool.harness.model.requests import news_in, side_reply, text_of
from hookschool.harness.scenario import Judge
from hookschool.harness.script import Call, Reply, Say, bash

ORDERS = {
    "run: COMMAND": "call Bash",
    "write: PATH": "call Write",
    "read: PATH": "call Read",
}
MAX_QUOTED = 1500

_ORDER = re.compile(r"\s*`?(run|write|read)\s*:\s*(\S.*?)\s*", re.IGNORECASE | re.DOTALL)
_REMINDER = re.compile(r"<system-reminder>\s*(.*?)\s*</system-reminder>", re.DOTALL)
_FROM_A_HOOK = re.compile(r"\S+ hook (success|additional context|blocking error|stopped)")
_SENT_BACK = "Stop hook feedback:"


class LiveModel:
    def __init__(self, project: Path, judge: Judge) -> None:
        self._project = project
        self._judge = judge

    def answer(self, request: dict[str, Any]) -> tuple[Reply, str]:
        reply = side_reply(request, self._judge) or self._reply(request)
        return reply, f"toolu_{uuid.uuid4().hex}"

    def _reply(self, request: dict[str, Any]) -> Reply:
        block = _last_block(request)
        text = _own_words(block)
        if block.get("type") == "tool_result":
            lead = "The call came back as an error:" if block.get("is_error") else "The call ran:"
            said = f"{lead}\n{_quoted(text)}"
        elif text.startswith(_SENT_BACK):
            said = f"A Stop hook sent me back:\n{_quoted(text.removeprefix(_SENT_BACK))}"
        elif order := _ORDER.fullmatch(text):
            return self._call(order[1].lower(), order[2])
        else:
            known = "\n".join(f"- `{form}` to {effect}" for form, effect in ORDERS.items())
            said = f"I am the scripted model, and I understand only these:\n{known}\n"
        added = [f"A hook also told me:\n{_quoted(words)}" for words in _hook_context(request)]
        return Say("\n".join([said, *added]))

    def _call(self, verb: str, subject: str) -> Call:
        if verb == "run":
            return bash(subject)
        path = subject if subject.startswith("~") else str(self._project / subject)
        if verb == "read":
            return Call("Read", {"file_path": path})
        return Call("Write", {"file_path": path, "content": "Written by the scripted model.\n"})


def _last_block(request: dict[str, Any]) -> dict[str, Any]:
    """The newest prompt or tool result. Claude Code puts reminders of its own around them."""
    for message in reversed(request["messages"]):
        content = message["content"]
        blocks = [{"text": content}] if isinstance(content, str) else content
        for block in reversed(blocks) if message["role"] == "user" else ():
            if block.get("type") == "tool_result" or _own_words(block):
                return dict(block)
    return {}


def _own_words(block: dict[str, Any]) -> str:
    return _REMINDER.sub("", text_of(block)).strip()


def _hook_context(request: dict[str, Any]) -> list[str]:
    return list(filter(_FROM_A_HOOK.match, _REMINDER.findall(news_in(request))))


def _quoted(text: str) -> str:
    """As a Markdown code block, with a fence that the text cannot close."""
    text = text.strip() or "(nothing)"
    clipped = text if len(text) <= MAX_QUOTED else f"{text[:MAX_QUOTED]}…"
    fence = "`" * (3 + max(map(len, re.findall("`+", clipped)), default=0))
    return f"{fence}\n{clipped}\n{fence}\n"
