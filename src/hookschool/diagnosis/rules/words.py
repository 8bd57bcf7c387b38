"""Why some words did not reach the model or the user, or did, and why some work was not done."""

import re
from collections.abc import Iterator

from hookschool.diagnosis.audience import Utterance, is_ignored, utterances
from hookschool.diagnosis.rule import Example, Fault, Stage, hook_rule, scene_rule
from hookschool.diagnosis.rules.answers import DECISION, answering, printing
from hookschool.diagnosis.rules.filters import has_an_ignored_filter
from hookschool.diagnosis.scene import Fired, Listed, Scene
from hookschool.harness import HookRun, bash
from hookschool.knowledge.events import Trait, has
from hookschool.project import quote

_WHO = {"model": "only the model", "user": "only the user", "nobody": "nobody"}
_TELLS = answering(additionalContext="Mind the gap.")


def _undelivered(fired: Fired) -> list[Utterance]:
    """The hook's words that hold the wanted text, and did not get whole to the right reader."""
    reader = "model" if fired.scene.wanted == "tell" else "user"
    return [
        said
        for said in utterances(fired.scene.run, fired.hook)
        if fired.scene.about in said.text and not is_ignored(fired.hook, said.channel)
        if said.audience != reader or not said.whole
    ]


def _line_with(text: str, said: Utterance) -> str:
    key = said.channel.rpartition(".")[2]
    return re.escape(text[:40] if key.startswith("std") else key)


@hook_rule(
    "output too long",
    "output",
    Stage.OUTCOME,
    Example("seq 4000; echo The end.", event="SessionStart", wanted="tell", about="The end."),
    only=["tell", "show"],
)
def too_long(fired: Fired) -> Iterator[Fault]:
    for said in (each for each in _undelivered(fired) if not each.whole):
        problem = (
            f"The hook's text has {len(said.text):,} characters. Over 10,000, Claude Code saves it "
            "to a file and gives the model only a preview of its start."
        )
        place = fired.place(_line_with(fired.scene.about, said))
        yield Fault(place, problem, "Keep it under that limit.")


@hook_rule(
    "async hook",
    "output",
    Stage.OUTCOME,
    Example("echo Late.", entry={"async": True}, wanted="show", about="Late."),
    only=["tell", "show"],
)
def words_from_the_background(fired: Fired) -> Iterator[Fault]:
    if fired.hook.background and _undelivered(fired):
        problem = "The hook is `async`, so its words come late or never, and not to the user."
        yield Fault(fired.handler.place("async"), problem, "Remove `async`.")


@hook_rule(
    "async hook",
    "execution",
    Stage.CANNOT_RUN,
    Example("sleep 60; touch a", event="Stop", entry={"async": True}, wanted="file", about="a"),
    only=["tell", "not_tell", "show", "file"],
)
def unfinished_in_the_background(fired: Fired) -> Iterator[Fault]:
    if fired.hook.background and fired.hook.outcome in ("unfinished", "cancelled"):
        problem = "The hook is `async`, and had not finished when the session ended."
        fix = "Nothing waits for it. If its work must be done, remove `async`."
        yield Fault(fired.handler.place("async"), problem, fix)


@hook_rule(
    "words go astray",
    "output",
    Stage.OUTCOME,
    Example("echo Log it.", event="PostToolUse", wanted="tell", about="Log it."),
    only=["tell", "show"],
)
def words_go_astray(fired: Fired) -> Iterator[Fault]:
    hook, text = fired.hook, fired.scene.about
    streams = {"stdout": "plain stdout", "stderr": f"stderr, with exit {hook.exit_code}"}
    for said in _undelivered(fired)[:1]:
        key = said.channel.rpartition(".")[2]
        problem = (
            f"The hook put {quote(text)} in {streams.get(key, f'`{key}`')}. On `{hook.event}`, "
            f"that reached {_WHO[said.audience]}."
        )
        fix = "Put it in `systemMessage`, in JSON on stdout."
        if fired.scene.wanted == "tell":
            fix = _way_to_the_model(hook)
        yield Fault(fired.place(_line_with(text, said)), problem, fix)


def _way_to_the_model(hook: HookRun) -> str:
    takes_plain_text = has(hook.event, Trait.PLAIN_TEXT)
    if hook.refused and hook.event == "UserPromptSubmit":
        return "A blocked prompt never gets to the model. To add a note, print it and exit 0."
    if hook.exit_code == 2 and not takes_plain_text and not hook.stderr.strip():
        return "On exit 2 the model gets stderr: `>&2` in shell, `file=sys.stderr` in Python."
    if hook.refused and hook.event == "PreToolUse":
        return "The model gets the reason for a denial from `permissionDecisionReason`."
    if hook.answer.get("decision") == "block" and hook.event != "SessionStart":
        return "The model gets the reason for a block from `reason`."
    if takes_plain_text:
        return "Print it to stdout, and exit 0."
    if has(hook.event, Trait.CONTEXT):
        return "Return it as JSON, in `hookSpecificOutput.additionalContext`."
    return "This event cannot tell the model anything."


def _lacks_a_reason(fired: Fired) -> bool:
    return fired.scene.wanted == "reason" or (fired.hook.refused and not fired.hook.words)


@hook_rule(
    "reason on the wrong stream",
    "output",
    Stage.OUTCOME,
    Example("echo No.; exit 2", wanted="reason"),
    only=["reason", "tell", "be_heeded"],
)
def reason_on_stdout(fired: Fired) -> Iterator[Fault]:
    hook = fired.hook
    if _lacks_a_reason(fired) and hook.exit_code == 2 and hook.stdout.strip() and not hook.answer:
        yield Fault(
            fired.place(re.escape(hook.stdout.strip()[:20])),
            f"The reason {quote(hook.stdout)} went to stdout, and on exit 2 the model gets stderr.",
            "Send it there: `>&2` in shell, `file=sys.stderr` in Python.",
        )


@hook_rule(
    "block without a reason",
    "output",
    Stage.OUTCOME,
    Example("exit 2", wanted="reason"),
    only=["reason", "tell", "be_heeded"],
)
def no_reason(fired: Fired) -> Iterator[Fault]:
    hook = fired.hook
    if not _lacks_a_reason(fired) or (hook.ignored and fired.scene.wanted == "tell"):
        return
    if hook.exit_code == 2:
        problem = "The hook exited 2 without a word, so the model can only guess what to do next."
        yield Fault(fired.place(r"exit\W{0,2}2"), problem, "Say why, on stderr.")
    elif hook.answer:
        field = "permissionDecisionReason" if hook.specific else "reason"
        yield Fault(
            fired.place(DECISION), "The JSON decision carries no reason.", f"Add `{field}`."
        )


@hook_rule(
    "hook tells too much",
    "logic",
    Stage.OUTCOME,
    Example(_TELLS, wanted="not_tell", about="the gap"),
    only=["not_tell"],
)
def tells_too_much(fired: Fired) -> Iterator[Fault]:
    text = fired.scene.about
    if has_an_ignored_filter(fired):  # then the words are right, and the hook should not have run
        return
    for said in utterances(fired.scene.run, fired.hook):
        if said.audience == "model" and text in said.text:
            problem = f"The hook gave the model {quote(text)}, in `{said.channel}`."
            yield Fault(fired.place(re.escape(text[:40])), problem, "Leave that out.")


def _after_a_secret(command: str) -> Example:
    secret = bash("echo hunter2")
    return Example(command, event="PostToolUse", call=secret, wanted="not_tell", about="hunter2")


@hook_rule(
    "replacement is ignored",
    "output",
    Stage.OUTCOME,
    _after_a_secret(answering("PostToolUse", updatedToolOutput="hidden")),
    only=["not_tell", "run_cleanly"],
)
def ignored_replacement(fired: Fired) -> Iterator[Fault]:
    hook = fired.hook
    for key in {"updatedToolOutput", "updatedMCPToolOutput"} & hook.specific.keys():
        is_left_out = fired.scene.about not in str(hook.specific[key])
        if hook.complaint or (is_left_out and _is_in_the_result(fired)):
            problem = f"Claude Code did not take the hook's `{key}`, and kept the tool's result."
            yield Fault(fired.place(key), problem, _how_to_replace(hook))


@hook_rule(
    "result is not hidden",
    "output",
    Stage.OUTCOME,
    _after_a_secret(printing({"suppressOutput": True})),
    only=["not_tell"],
)
def result_is_not_hidden(fired: Fired) -> Iterator[Fault]:
    hook = fired.hook
    if _is_in_the_result(fired) and (hook.refused or hook.answer.get("suppressOutput")):
        problem = "Neither a block nor `suppressOutput` hides the tool's result from the model."
        yield Fault(fired.place(), problem, _how_to_replace(hook))


def _is_in_the_result(fired: Fired) -> bool:
    call, hook = fired.scene.call, fired.hook
    is_there = call is not None and fired.scene.about in call.result
    return is_there and hook.event == "PostToolUse" and not hook.ignored


def _how_to_replace(hook: HookRun) -> str:
    response = hook.payload.get("tool_response")
    fields = f", with {', '.join(map(quote, response))}" if isinstance(response, dict) else ""
    return f"Return `updatedToolOutput` in the shape of `tool_response`{fields}."


@scene_rule(
    "export is lost",
    "logic",
    Stage.OUTCOME,
    Example(
        "export STAGE=test",
        event="SessionStart",
        call=bash("printenv STAGE > stage"),
        wanted="file",
        about="stage",
    ),
    only=["tell", "show", "file"],
)
def lost_export(scene: Scene) -> Iterator[Fault]:
    for handler in (each for each in scene.project.handlers if each.event == "SessionStart"):
        listed = Listed(scene.project, handler)
        for name in re.findall(r"(?m)(?:^|[;&])\s*export (\w+)=", listed.code):
            if scene.call and name in scene.call.label and "CLAUDE_ENV_FILE" not in listed.code:
                problem = f"`export {name}` ends with the hook, so later commands do not have it."
                fix = "Append the `export` line to the file `$CLAUDE_ENV_FILE`."
                yield Fault(listed.place(f"export {name}"), problem, fix)
