"""Read a Messages API request: who is asking, and what it says."""

import json
import re
from typing import Any

from hookschool.harness.evidence.raw import RequestKind, ResultSeen
from hookschool.harness.scenario import Judge
from hookschool.harness.script import Call, Reply, Say

SUMMARY = "<summary>The user and the agent worked on the project.</summary>"


def text_of(content: Any) -> str:
    """The words in a message, a content block or a list of either."""
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        if content.get("type") == "tool_use":
            return f"{content['name']} {json.dumps(content['input'], ensure_ascii=False)}"
        return text_of(content.get("text") or content.get("content"))
    return ""


def _new_messages(request: dict[str, Any]) -> list[Any]:
    messages = list(request["messages"])
    own = [at for at, message in enumerate(messages) if message["role"] == "assistant"]
    return messages[max(own, default=-1) + 1 :]


def news_in(request: dict[str, Any]) -> str:
    """What the model is told for the first time: all that follows its own last message."""
    return text_of(_new_messages(request))


def results_in(request: dict[str, Any]) -> dict[str, ResultSeen]:
    """How each call in the news went, by its id."""
    return {call: _result_seen(block) for call, block in _result_blocks(request).items()}


def result_texts_in(request: dict[str, Any]) -> dict[str, str]:
    return {call: text_of(block) for call, block in _result_blocks(request).items()}


def _result_blocks(request: dict[str, Any]) -> dict[str, dict[str, Any]]:
    contents = (message["content"] for message in _new_messages(request))
    blocks = (block for content in contents if isinstance(content, list) for block in content)
    return {each["tool_use_id"]: each for each in blocks if "tool_use_id" in each}


def _result_seen(block: dict[str, Any]) -> ResultSeen:
    if not block.get("is_error"):
        return "output"
    return "exit_code" if re.match(r"Exit code \d", text_of(block)) else "error"


def session_of(request: dict[str, Any]) -> str:
    found = re.search(r'"session_id":"([^"]*)', request.get("metadata", {}).get("user_id", ""))
    return found[1] if found else ""


def tools_in(request: dict[str, Any]) -> list[str]:
    return [tool["name"] for tool in request.get("tools", [])]


def kind_of(request: dict[str, Any]) -> RequestKind:
    system = text_of(request.get("system"))
    if "You are evaluating a" in system and "hook in Claude Code" in system:
        return "agent_hook" if "StructuredOutput" in tools_in(request) else "prompt_hook"
    news = news_in(request)
    if "<summary>" in news and "create a detailed summary" in news:
        return "compaction"
    return "subagent" if "cc_is_subagent=true" in system else "main"


def side_reply(request: dict[str, Any], judge: Judge) -> Reply | None:
    """The answer to a request that Claude Code makes for itself, outside any script."""
    kind = kind_of(request)
    if kind == "compaction":
        return Say(SUMMARY)
    if kind not in ("prompt_hook", "agent_hook"):
        return None
    verdict = verdict_on(request, judge)
    return Call("StructuredOutput", json.loads(verdict)) if kind == "agent_hook" else Say(verdict)


def verdict_on(request: dict[str, Any], judge: Judge) -> str:
    asked = text_of(request["messages"])
    rejected = any(words in asked for words in judge.rejects)
    return json.dumps({"ok": not rejected, "reason": judge.reason if rejected else "No objection."})
