"""Read a Messages API request: who is asking, and what it says."""

import json
from typing import Any

from hookschool.harness.evidence.raw import RequestKind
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


def news_in(request: dict[str, Any]) -> str:
    """What the model is told for the first time: all that follows its own last message."""
    messages = request["messages"]
    own = [at for at, message in enumerate(messages) if message["role"] == "assistant"]
    return text_of(messages[max(own, default=-1) + 1 :])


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
