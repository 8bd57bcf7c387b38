"""Read from a run what came of each step of its script."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from hookschool.classroom.quiz.findings import PRINTED, RESULT, TOLD, WRITTEN, ActionKind, Effect
from hookschool.harness import (
    Call,
    HookRun,
    Moment,
    Prompt,
    Restart,
    Run,
    Say,
    Shell,
    ShellRun,
    Step,
    ToolCall,
)

OPENINGS = (Prompt, Shell, Restart)
_BEFORE_A_PROMPT = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion")
# Ids and times differ from run to run, and nobody could work them out.
_ACCIDENTS = re.compile(
    r"toolu_\w+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b\d{10}(\.\d+|\d{3})?\b"
    r"|(\d{4}-\d\d-\d\d[T ]?)?\d\d:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:?\d\d)?|\d{4}-\d\d-\d\d"
)

Effects = dict[int, Effect]  # by the step's index. One that was not reached has none


@dataclass(frozen=True)
class Stretch:
    """A part of a run, in which a script was played once."""

    run: Run
    steps: Sequence[Step]  # the first is an opening
    first_turn: int
    timeline: Sequence[Moment]


def kind_of(step: Step) -> ActionKind | None:
    kinds: dict[type, ActionKind] = {Call: "call", Say: "stop", Prompt: "prompt", Shell: "program"}
    return kinds.get(type(step))


def opened(script: Sequence[Step]) -> list[Step]:
    """With the prompts that the harness would supply, so that turns can be counted."""
    steps: list[Step] = []
    for step in script:
        if not isinstance(step, OPENINGS) and (not steps or isinstance(steps[-1], Restart)):
            steps.append(Prompt("Get on with the task."))
        steps.append(step)
    return steps


def whole(run: Run) -> Stretch:
    return Stretch(run, opened(run.scenario.script), 0, run.timeline)


def effects_in(stretch: Stretch) -> Effects:
    run, turn, reply = stretch.run, stretch.first_turn - 1, 0
    hooks = [moment for moment in stretch.timeline if isinstance(moment, HookRun)]
    shells = (moment for moment in stretch.timeline if isinstance(moment, ShellRun))
    effects: dict[int, Effect | None] = {}
    for index, step in enumerate(stretch.steps):
        turn, reply = (turn + 1, 0) if isinstance(step, OPENINGS) else (turn, reply + 1)
        sent = [request.news for request in run.requests_in(turn)]
        match step:
            case Call():
                call = next((each for each in run.calls if each.step is step), None)
                effects[index] = _of_a_call(call) if call else None
            case Say() if len(sent) >= reply:
                gates = [hook for hook in hooks if hook.event == "Stop"]
                told = _heard(gates, "".join(sent[reply : reply + 1]))
                effects[index] = _effect("block" if len(sent) > reply else "allow", {TOLD: told})
            case Prompt() if not step.text.startswith("/"):
                early = [hook for hook in hooks if hook.event in _BEFORE_A_PROMPT]
                told = _heard(early, "".join(sent[:1]))
                effects[index] = _effect("allow" if sent else "block", {TOLD: told})
            case Shell() if (shell := next(shells, None)) and not shell.overran:
                effects[index] = _effect(str(shell.exit_code), {PRINTED: shell.stdout}, len(sent))
    return {index: effect for index, effect in effects.items() if effect}


def _of_a_call(call: ToolCall) -> Effect | None:
    if call.fate in (None, "invalid"):
        return None
    words = {TOLD: _heard(call.hooks, call.told or call.result), **dict(_written(call))}
    if call.ran and re.fullmatch(r"(echo|printenv) .*\$[A-Z{].*", call.label):
        words[RESULT] = call.result
    fate = "rewritten" if call.fate == "allow" and call.altered else str(call.fate)
    exit_codes = sorted(f"{hook.event} {hook.exit_code}" for hook in call.hooks)
    return _effect(fate, words, exit_codes=exit_codes)


def _written(call: ToolCall) -> Iterator[tuple[str, str]]:
    """What files gained, apart from those that the call itself names."""
    for name in call.changed if call.hooks else ():
        is_text = name in call.after and b"\0" not in call.after[name].data
        if is_text and PurePosixPath(name).name not in str(call.input):
            before = call.before[name].text if name in call.before else ""
            yield _masked(WRITTEN + name), call.after[name].text.removeprefix(before)


def _heard(hooks: Sequence[HookRun], news: str) -> str:
    said = {words for hook in hooks for words in hook.words}
    said |= {h.stdout.strip() for h in hooks if h.event in _BEFORE_A_PROMPT and not h.answer}
    heard = [words for words in said if words and words in news]
    # What another step's hook said may be a part of what this one's did.
    own = (words for words in heard if not any(words != each and words in each for each in heard))
    return "\n".join(sorted(own))


def _effect(
    fate: str, words: dict[str, str], replies: int = 0, exit_codes: Sequence[str] = ()
) -> Effect:
    kept = {place: _masked(text.strip()) for place, text in words.items() if text.strip()}
    return Effect(fate, kept, replies, list(exit_codes))


def _masked(text: str) -> str:
    return _ACCIDENTS.sub("…", text)
