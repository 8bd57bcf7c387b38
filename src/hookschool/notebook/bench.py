"""The payload bench: pick or edit a payload, run a script on it, and read what came back."""

import json

import ipywidgets as widgets

from hookschool.notebook.display import Shown, at_rest
from hookschool.notebook.events import captured_payloads
from hookschool.notebook.rerun import redraw_with
from hookschool.notebook.runs import pipe
from hookschool.render.excerpts import both_ends
from hookschool.render.html import render
from hookschool.render.words import visible


def _samples(asked: str) -> dict[str, str]:
    captured = captured_payloads()
    call = {"tool_input": {}, **captured["PreToolUse"]}  # first, where it can be seen and edited
    call["tool_input"] = {"command": asked}
    without_input = {key: value for key, value in call.items() if key != "tool_input"}
    return {
        f"PreToolUse: {asked}": json.dumps(call, indent=2),
        "PreToolUse: ls": json.dumps({**call, "tool_input": {"command": "ls"}}, indent=2),
        "broken: no command": json.dumps({**call, "tool_input": {}}, indent=2),
        "broken: no tool_input": json.dumps(without_input, indent=2),
        "broken: cut off": json.dumps(call)[:80],
        "broken: empty": "",
        **{event: json.dumps(payload, indent=2) for event, payload in captured.items()},
    }


def _as_sent(text: str) -> tuple[str, str]:
    """A payload as Claude Code sends it, in one compact line, and a warning if it is not JSON."""
    try:
        return json.dumps(json.loads(text), separators=(",", ":"), ensure_ascii=False) + "\n", ""
    except json.JSONDecodeError as error:
        fault = f"is not valid JSON. {error.msg.removesuffix(' at')}: line {error.lineno}"
        fault = f"{fault}, column {error.colno}" if text.strip() else "is empty"
    except (ValueError, RecursionError):
        fault = "is too deep or too large to read as JSON"
    return text, f"This payload {fault}. It was sent as it is, which Claude Code would never do."


def _stream(text: str) -> str:
    return both_ends(text) or ("(only white space)" if text else "(empty)")


def _try(project: str, command: str, payload: str) -> Shown:
    stdin, warning = _as_sent(payload)
    run = pipe(project, command, stdin)
    warnings = [each for each in (warning, run.trouble) if each]
    ending, streams = "", {}
    for shell in run.shells:  # none, if it had to be stopped
        ending = f"exit {shell.exit_code}"
        streams = {"stdout": _stream(shell.stdout), "stderr": _stream(shell.stderr)}
    lines = [*warnings, ending, *(f"{name}: {text}" for name, text in streams.items())]
    page = render("bench.html", warnings=warnings, ending=ending, streams=streams)
    return Shown(visible("\n".join(lines)), page)


def bench(project: str, command: str, asked: str) -> Shown:
    """Run `command` in a copy of a project. The first payload is a Bash call of `asked`."""
    samples = _samples(asked)
    wide = {"width": "95%", "max_width": "60em"}
    picker = widgets.Dropdown(options=list(samples), description="payload", layout=wide)
    editor = widgets.Textarea(samples[picker.value], rows=9, description="stdin", layout=wide)
    line = widgets.Text(command, description="run", layout=wide)
    button = widgets.Button(description="Run")
    first = _try(project, command, editor.value)
    picture = widgets.HTML(first.html)
    redraw = redraw_with(picture, lambda: str(_try(project, line.value, editor.value).html))

    def load(change: object) -> None:
        editor.value = samples[picker.value]
        redraw(change)

    picker.observe(load, "value")
    button.on_click(redraw)
    box = widgets.VBox([picker, editor, line, button, picture])
    return Shown(first.text, first.html, widget=box, resting=at_rest("open the payload bench"))
