"""A made-up case that fires a handler, by its own event and matcher."""

import re
from collections.abc import Mapping
from dataclasses import replace

from hookschool.cases import BadCase, Case
from hookschool.doctor.sample_calls import (
    COMMAND,
    EXAMPLE,
    INPUTS,
    CannotFire,
    Keys,
    call_for,
    making,
    making_a_command,
)
from hookschool.project import Handler, Project, covers, why_off

_STOP = {"stop": "The work is done."}
_COMPACT = {"manual": {"session": "compact"}}
_SWITCH = {"prompt": "/model haiku"}
_WHATEVER_THE_MATCHER: dict[str, Keys] = {
    "UserPromptSubmit": {"prompt": "Tidy up the README."},
    "Stop": _STOP,
    "MessageDisplay": _STOP,
    "StopFailure": {"api_error": "The request was refused."},
    "PostToolBatch": {"bash": COMMAND},
    "TaskCreated": {"tool": "TaskCreate", "input": INPUTS["TaskCreate"]},
    "TaskCompleted": {"tool": "TaskUpdate", "input": INPUTS["TaskUpdate"]},
    "CwdChanged": {"setup": f"mkdir -p {EXAMPLE}", "bash": f"cd {EXAMPLE}", "really_run": True},
    "WorktreeCreate": {"tool": "EnterWorktree", "input": {"name": EXAMPLE}, "really_run": True},
    "PreModelSwitch": _SWITCH,
    "PostModelSwitch": _SWITCH,
}
# For each event, what its matcher may see, and how to bring that about.
_BY_THE_MATCHER: dict[str, Mapping[str, Keys]] = {
    "Setup": {"init": {"session": "setup"}},
    "SessionStart": {how: {"session": how} for how in ("startup", "resume", "clear", "compact")},
    "SessionEnd": {"other": {"session": "end"}, "clear": {"session": "clear"}},
    "PreCompact": _COMPACT,
    "PostCompact": _COMPACT,
    "InstructionsLoaded": {
        "session_start": {"setup": "echo Text. >> CLAUDE.md", "session": "startup"}
    },
    "Notification": {
        "permission_prompt": {
            "bash": COMMAND,
            "notification": "permission_prompt",
            "mode": "default",
        }
    },
    "ConfigChange": {
        "project_settings": {"change": ".claude/settings.json"},
        "local_settings": {"change": ".claude/settings.local.json"},
    },
}
_OUT_OF_REACH = {
    "PermissionDenied": "it takes auto mode, and so a real model",
    "TeammateIdle": "it takes an agent team",
    "Interrupt": "it takes a person at the keyboard",
    "Elicitation": "it takes an MCP server that asks a question",
    "ElicitationResult": "it takes an MCP server that asks a question",
}


def case_for(project: Project, handler: Handler) -> Case:
    """Raises CannotFire."""
    if off := why_off(project, handler):
        raise CannotFire(f"it is off: {off}")
    keys, source = dict(_keys_for(project, handler)), handler.source
    if source.kind in ("skill", "command"):
        keys["prompt"] = f"/{source.name}"
    elif source.kind == "agent":
        keys["subagent"] = source.name
    if any(each.config.get("type") in ("prompt", "agent") for each in project.handlers):
        keys["judge"] = "yes"
    try:
        case = Case(**keys, fires=handler.event)
    except BadCase as error:
        raise CannotFire(f"no case fits it ({error})") from None
    if source.kind in ("settings", "plugin"):
        return case
    return replace(case, name=f"{case.name}, under the {source}")


def _keys_for(project: Project, handler: Handler) -> Keys:
    event, matcher = handler.event, handler.matcher
    if event in _WHATEVER_THE_MATCHER:
        return _WHATEVER_THE_MATCHER[event]
    if event in _BY_THE_MATCHER:
        return _first_fitting(matcher, _BY_THE_MATCHER[event])
    match event:
        case "PreToolUse" | "PostToolUse" | "PostToolUseFailure":
            return call_for(project, handler)
        case "PermissionRequest":
            return {"mode": "default", **call_for(project, handler)}
        case "SubagentStart" | "SubagentStop":
            kinds = ("general-purpose", "Explore", "Plan", *_names_like(matcher))
            return _first_fitting(matcher, {kind: {"subagent": kind} for kind in kinds})
        case "UserPromptExpansion":
            names = (EXAMPLE, *_names_like(matcher))
            typed = {
                name: {"setup": making_a_command(name), "prompt": f"/{name}"} for name in names
            }
            return _first_fitting(matcher, typed)
        case "FileChanged":
            name = matcher.split("|")[0]  # here the matcher is a list of files to watch
            if name in ("", "*") or "/" in name:
                raise CannotFire("its matcher names no file in the project's own folder")
            return {"setup": making(name, ""), "change": name}
    raise CannotFire(_OUT_OF_REACH.get(event, "a scripted session cannot bring this event about"))


def _names_like(matcher: str) -> list[str]:
    return re.findall(r"\w[\w:-]*", matcher)


def _first_fitting(matcher: str, ways: Mapping[str, Keys]) -> Keys:
    for value, keys in ways.items():
        if covers(matcher, value):
            return keys
    known = ", ".join(f"`{value}`" for value in ways)
    raise CannotFire(f"its matcher fits nothing that the doctor can bring about ({known})")
