"""Where each of a hook's words went: to the model, to the user or to nobody."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from hookschool.harness import HookRun, Run
from hookschool.knowledge.events import Trait, has

Audience = Literal["model", "user", "nobody"]

# These steer Claude Code, and are no words.
_NOT_WORDS = (
    "hookEventName",
    "permissionDecision",
    "behavior",
    "updatedInput",
    "updatedPermissions",
)
_FOR_THE_MODEL = ("additionalContext", "reason", "permissionDecisionReason", "message")
_FOR_THE_USER = ("systemMessage", "terminalSequence", "displayContent", "sessionTitle")
_REPLACES_A_RESULT = ("updatedToolOutput", "updatedMCPToolOutput")
_OPENING = 200  # characters that even a shortened text keeps


@dataclass(frozen=True)
class Utterance:
    channel: str  # `stdout`, `stderr`, or a key such as `hookSpecificOutput.additionalContext`
    text: str
    audience: Audience
    whole: bool = True  # if not, the model got only its beginning


def utterances(run: Run, hook: HookRun) -> list[Utterance]:
    """Only a request to the model shows that the model heard something.

    Empty for a silent hook, and for one without `output_known`.
    """
    sent = [request.text for request in run.requests if not request.kind.endswith("_hook")]
    found = []
    for channel, text in _texts_of(hook):
        if _may_reach_the_model(hook, channel) and any(text[:_OPENING] in each for each in sent):
            whole = any(text in each for each in sent)
            found.append(Utterance(channel, text, "model", whole))
        else:
            found.append(Utterance(channel, text, "user" if _is_shown(hook, channel) else "nobody"))
    return found


def _texts_of(hook: HookRun) -> Iterator[tuple[str, str]]:
    said = [*_strings_in(hook.answer, "")] if hook.answer else [("stdout", hook.stdout)]
    if hook.stdout.strip() == "{}":
        said = []
    if not hook.rejected:  # or it is Claude Code's complaint
        said.append(("stderr", hook.stderr))
    return ((channel, text.strip()) for channel, text in said if text.strip())


def _strings_in(value: Any, channel: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str) and not channel.endswith("decision"):
        yield channel, value
    elif isinstance(value, list):
        for item in value:
            yield from _strings_in(item, channel)
    elif isinstance(value, dict):
        for key in (key for key in value if key not in _NOT_WORDS):
            yield from _strings_in(value[key], f"{channel}.{key}".lstrip("."))


def is_ignored(hook: HookRun, channel: str) -> bool:
    return any(f"{channel}.".startswith(f"{key}.") for key in hook.ignored)


def _may_reach_the_model(hook: HookRun, channel: str) -> bool:
    keys = channel.split(".")
    if hook.rejected or hook.outcome == "cancelled" or is_ignored(hook, channel):
        return False
    if channel == "stdout":
        # What `/compact` prints, its hooks' output included, stays in the conversation.
        is_context = has(hook.event, Trait.PLAIN_TEXT) or hook.event == "PostCompact"
        return is_context and hook.exit_code == 0
    if channel == "stderr":
        return hook.exit_code == 2
    if hook.background or set(keys) & set(_REPLACES_A_RESULT):
        return True
    # Without a user at hand, the reason for a question goes to the model as a denial.
    return keys[-1] in _FOR_THE_MODEL and (keys[-1] == "additionalContext" or hook.refused)


def _is_shown(hook: HookRun, channel: str) -> bool:
    key = channel.rpartition(".")[2]
    if hook.rejected or hook.background or hook.outcome == "cancelled" or is_ignored(hook, channel):
        return False
    if channel == "stderr":
        if hook.exit_code == 2:
            return not has(hook.event, Trait.DEAF_TO_EXIT_2)
        return hook.outcome == "error"
    if key == "stopReason":
        return hook.answer.get("continue") is False
    if key == "permissionDecisionReason":
        return hook.decision is not None
    return key in _FOR_THE_USER or (
        key == "reason" and hook.refused and hook.event != "SessionStart"
    )
