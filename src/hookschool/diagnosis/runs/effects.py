"""Why some words did not reach the model or the user, or did, and why a file is not as expected."""

import re
from collections.abc import Iterator

from hookschool.diagnosis.events import PLAIN_TEXT_IS_CONTEXT
from hookschool.diagnosis.runs.audience import Audience, Utterance, is_ignored, utterances
from hookschool.diagnosis.runs.output import answer_faults, ignored_keys, reason_faults
from hookschool.diagnosis.runs.scene import Scene, why_idle
from hookschool.diagnosis.runs.suspects import suspects_in, why_broke
from hookschool.harness import HookRun
from hookschool.project.finding import Finding, quote
from hookschool.project.scripts import code_of, place_in_source

_WHO = {"model": "only the model", "user": "only the user", "nobody": "nobody"}
_TAKE_CONTEXT = (
    *("SessionStart", "Setup", "SubagentStart", "UserPromptSubmit", "UserPromptExpansion"),
    *("PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch", "Stop", "SubagentStop"),
)


def why_unheard(scene: Scene, text: str, by: Audience) -> list[Finding]:
    """Why the model, or the user, did not get a text."""
    for hook in scene.hooks:
        for said in (each for each in utterances(scene.run, hook) if text in each.text):
            if said.audience != by or not said.whole:
                return _misdelivered(scene, hook, said, text, by)
    scene = scene.about(re.escape(text))
    found = list(_lost_exports(scene)) or _general_causes(scene)
    for hook in scene.hooks:
        if by == "model" and hook.refused and not hook.words:
            found += reason_faults(scene.project, hook)
    return found


def _general_causes(scene: Scene) -> list[Finding]:
    project = scene.project
    found = [each for hook in scene.hooks for each in suspects_in(scene.run, hook, project)]
    for hook in (each for each in scene.hooks if each.background and each.outcome != "success"):
        if handler := project.handler_of(hook):
            problem = "The hook is `async`, and had not finished when the session ended."
            fix = "Nothing waits for it. If its work must be done, remove `async`."
            found.append(Finding("execution", "async hook", handler.place("async"), problem, fix))
    if scene.meant and scene.hooks:
        return found
    return [*found, *why_idle(scene)] if scene.hooks else why_idle(scene)


def _misdelivered(
    scene: Scene, hook: HookRun, said: Utterance, text: str, by: Audience
) -> list[Finding]:
    project = scene.project
    handler = project.handler_of(hook)
    if found := why_broke(scene.run, hook, project) or list(answer_faults(project, hook)):
        return found
    if is_ignored(hook, said.channel):
        return list(ignored_keys(project, hook))
    key = said.channel.rpartition(".")[2]
    place = place_in_source(
        project, handler, re.escape(text[:40] if key.startswith("std") else key)
    )
    if not said.whole:
        problem = (
            f"The hook's text has {len(said.text):,} characters. Over 10,000, Claude Code saves it "
            "to a file and gives the model only a preview of its start."
        )
        return [Finding("output", "output too long", place, problem, "Keep it under that limit.")]
    if hook.background and handler:
        problem = "The hook is `async`, so its words come late or never, and not to the user."
        return [Finding("output", "async hook", handler.place("async"), problem, "Remove `async`.")]
    where = {"stdout": "plain stdout", "stderr": f"stderr, with exit {hook.exit_code}"}
    problem = (
        f"The hook put {quote(text)} in {where.get(key, f'`{key}`')}. On `{hook.event}`, "
        f"that reached {_WHO[said.audience]}."
    )
    fix = (
        _way_to_the_model(hook)
        if by == "model"
        else "Put it in `systemMessage`, in JSON on stdout."
    )
    return [Finding("output", "words go astray", place, problem, fix)]


def _way_to_the_model(hook: HookRun) -> str:
    if hook.refused and hook.event == "UserPromptSubmit":
        return "A blocked prompt never gets to the model. To add a note, print it and exit 0."
    if hook.exit_code == 2 and hook.event not in PLAIN_TEXT_IS_CONTEXT and not hook.stderr.strip():
        return "On exit 2 the model gets stderr: `>&2` in shell, `file=sys.stderr` in Python."
    if hook.refused and hook.event == "PreToolUse":
        return "The model gets the reason for a denial from `permissionDecisionReason`."
    if hook.answer.get("decision") == "block" and hook.event != "SessionStart":
        return "The model gets the reason for a block from `reason`."
    if hook.event in PLAIN_TEXT_IS_CONTEXT:
        return "Print it to stdout, and exit 0."
    if hook.event in _TAKE_CONTEXT:
        return "Return it as JSON, in `hookSpecificOutput.additionalContext`."
    return "This event cannot tell the model anything."


def why_heard(scene: Scene, text: str) -> list[Finding]:
    """Why a text did reach the model."""
    found = [finding for hook in scene.hooks for finding in _passed_on(scene, hook, text)]
    return found or _general_causes(scene.about(r"(?i)updated\w+|redact|suppressOutput"))


def _passed_on(scene: Scene, hook: HookRun, text: str) -> Iterator[Finding]:
    project, call = scene.project, scene.call
    handler = project.handler_of(hook)
    for said in utterances(scene.run, hook):
        if said.audience == "model" and text in said.text:
            problem = f"The hook gave the model {quote(text)}, in `{said.channel}`."
            place = place_in_source(project, handler, re.escape(text[:40]))
            yield Finding("logic", "hook tells too much", place, problem, "Leave that out.")
    if hook.event != "PostToolUse" or not call or text not in call.result or hook.ignored:
        return
    response = hook.payload.get("tool_response")
    fix = "Return `updatedToolOutput` in the shape of `tool_response`"
    fix += f", with {', '.join(map(quote, response))}." if isinstance(response, dict) else "."
    for key in {"updatedToolOutput", "updatedMCPToolOutput"} & hook.specific.keys():
        if text not in str(hook.specific[key]):
            problem = f"Claude Code did not take the hook's `{key}`, and kept the tool's result."
            place = place_in_source(project, handler, key)
            yield Finding("output", "replacement is ignored", place, problem, fix)
    if hook.refused or hook.answer.get("suppressOutput"):
        problem = "Neither a block nor `suppressOutput` hides the tool's result from the model."
        yield Finding(
            "output", "result is not hidden", place_in_source(project, handler), problem, fix
        )


def why_file_differs(scene: Scene, name: str) -> list[Finding]:
    scene = scene.about(re.escape(name.rpartition("/")[2]))
    return list(_lost_exports(scene)) or _general_causes(scene)


def _lost_exports(scene: Scene) -> Iterator[Finding]:
    project = scene.project
    for handler in (each for each in project.handlers if each.event == "SessionStart"):
        code = code_of(project, handler)
        for name in re.findall(r"(?m)(?:^|[;&])\s*export (\w+)=", code):
            if scene.call and name in scene.call.label and "CLAUDE_ENV_FILE" not in code:
                problem = f"`export {name}` ends with the hook, so later commands do not have it."
                fix = "Append the `export` line to the file `$CLAUDE_ENV_FILE`."
                place = place_in_source(project, handler, f"export {name}")
                yield Finding("logic", "export is lost", place, problem, fix)
