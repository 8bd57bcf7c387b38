"""Put a session into words, with all that a student needs to work out what comes of it."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from hookschool.classroom.quiz.findings import Story
from hookschool.classroom.quiz.observing import Stretch
from hookschool.harness import (
    EVERYDAY_TOOLS,
    HOME,
    ROOT,
    ApiError,
    Call,
    Prompt,
    Restart,
    Run,
    Say,
    Shell,
    Stall,
    Step,
)

_PLAIN_CONTENT = ("text\n", "")


def story_of(stretch: Stretch, title: str) -> Story:
    run, steps, total = stretch.run, [], 0.0
    for step in stretch.steps:
        words = _in_words(step, run)
        if isinstance(stretch.steps[0], Shell) and isinstance(step, Call | Say):
            total += replace(run.requests[0], tokens=step.tokens).cost
            words = f"{words.removesuffix('.')} (${total:.4f})"
        steps.append(words)
    return Story(title, list(_conditions(stretch)), steps)


def _code(text: object) -> str:
    """A backtick would end the code on the page."""
    return "`{}`".format(str(text).replace("`", "\N{MODIFIER LETTER GRAVE ACCENT}"))


def _in_words(step: Step, run: Run) -> str:
    match step:
        case Prompt():
            return f"The user types {_code(step.text)}"
        case Shell():
            fed = f", with {_code(step.stdin)} on stdin" if step.stdin else ""
            return f"The user runs {_code(step.line)}{fed}"
        case Restart():
            flags = f", with {_code(' '.join(step.flags))}" if step.flags else ""
            return f"Claude Code is started again{flags}."
        case Call():
            return _call_in_words(step, run)
        case Say() if run.hooks_on("Stop"):
            return f"The model says {_code(step.text)} and tries to finish."
        case Say():
            return "The model answers."
        case ApiError():
            return "The API returns an error, which ends this prompt."
        case Stall():
            return "The API never answers."
    return "The session is killed."


def _call_in_words(step: Call, run: Run) -> str:
    given = dict(step.input)
    subject = str(given.pop("command", None) or given.pop("file_path", ""))
    if step.tool != "Bash":
        subject = subject.removeprefix(f"{ROOT}/{run.scenario.project_name}/")
    rest = {key: value for key, value in given.items() if value not in _PLAIN_CONTENT}
    words = [step.tool, *([_code(subject)] if subject else [])]
    words += [f"with {_code(json.dumps(rest, ensure_ascii=False))}"] if rest else []
    call = next((each for each in run.calls if each.step is step), None)
    is_watched = any(hook.event.startswith("PostToolUse") for hook in run.hooks)
    if is_watched and call and call.outcome == "failed":
        words.append("(if it goes ahead, the tool fails)")
    return " ".join(words)


def _conditions(stretch: Stretch) -> Iterator[str]:
    scenario = stretch.run.scenario
    if isinstance(stretch.steps[0], Shell):
        yield (
            "Each step after the first is one reply of the model, if the session gets that far. "
            "In brackets is what the session has cost once that reply is paid for."
        )
    else:
        yield (
            f"The project is `{ROOT}/{scenario.project_name}`, and `~` is `{HOME}`. Hooks get "
            "absolute paths."
        )
        if set(scenario.allowed_tools) >= set(EVERYDAY_TOOLS):
            yield "A call that this code does not object to is permitted."
        else:
            yield f"Approved beforehand: {_code(', '.join(scenario.allowed_tools) or 'nothing')}."
        if any(isinstance(step, Say) for step in stretch.steps):
            yield "Once the model may finish, the session goes on at the user's next prompt."
    facts = {
        "Before it, this was run": re.sub(r"\n+", "; ", scenario.setup.strip()),
        "It starts in": scenario.start_in,
        "Flags": " ".join(scenario.flags),
        "Environment": " ".join(f"{name}={value}" for name, value in scenario.env.items()),
        "Settings from --settings": json.dumps(scenario.settings) if scenario.settings else "",
        "Managed settings": json.dumps(scenario.managed) if scenario.managed else "",
        "The judging model says no to": ", ".join(r or "anything" for r in scenario.judge.rejects),
    }
    yield from (f"{what}: {_code(value)}" for what, value in facts.items() if value)
