"""The payload bench: pick or edit a payload, run a script on it, and read what came back."""

import json

import ipywidgets as widgets

from hookschool.notebook.display import Shown
from hookschool.notebook.events import captured_payloads
from hookschool.notebook.rerun import redraw_with
from hookschool.notebook.runs import pipe
from hookschool.render.html import timeline_html
from hookschool.render.text import timeline_text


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


def _as_sent(text: str) -> str:
    """JSON is laid out here to be read. Claude Code sends it as one compact line."""
    try:
        return json.dumps(json.loads(text), separators=(",", ":"), ensure_ascii=False) + "\n"
    except (ValueError, RecursionError):
        return text


def bench(project: str, command: str, asked: str) -> Shown:
    """Run `command` in a copy of a project. The first payload is a Bash call of `asked`."""
    samples = _samples(asked)
    wide = {"width": "95%", "max_width": "60em"}
    picker = widgets.Dropdown(options=list(samples), description="payload", layout=wide)
    editor = widgets.Textarea(samples[picker.value], rows=9, description="stdin", layout=wide)
    line = widgets.Text(command, description="run", layout=wide)
    button = widgets.Button(description="Run")
    first = pipe(project, command, _as_sent(editor.value))
    picture = widgets.HTML(timeline_html(first))
    redraw = redraw_with(
        picture, lambda: timeline_html(pipe(project, line.value, _as_sent(editor.value)))
    )

    def load(change: object) -> None:
        editor.value = samples[picker.value]
        redraw(change)

    picker.observe(load, "value")
    button.on_click(redraw)
    box = widgets.VBox([picker, editor, line, button, picture])
    return Shown(timeline_text(first), timeline_html(first), widget=box)
