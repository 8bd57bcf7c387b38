"""The settings-layer explorer: choose what each layer holds, and see what really fires."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from hookschool.harness import HarnessError, Run, Step, bash, chosen_sandbox, hook_settings
from hookschool.notebook.display import Shown, at_rest
from hookschool.notebook.rerun import redraw_with
from hookschool.notebook.runs import Project, play
from hookschool.render.html import prose, timeline_html
from hookschool.render.text import timeline_text

FILES = {
    "user": "home/.claude/settings.json",
    "project": ".claude/settings.json",
    "local": ".claude/settings.local.json",
}
# As Claude Code's own listing names them.
LAYER_OF = {
    "userSettings": "user",
    "projectSettings": "project",
    "localSettings": "local",
    "flagSettings": "--settings",
    "policySettings": "managed",
}
HOOKS = ("no hook", "its own hook", "the same hook", "a hook that denies", "a hook that allows")
SETTINGS: dict[str, dict[str, Any]] = {
    "no other setting": {},
    **{f"env COLOUR={name}": {"env": {"COLOUR": name}} for name in ("red", "green", "blue")},
    "disableAllHooks: true": {"disableAllHooks": True},
    "disableAllHooks: false": {"disableAllHooks": False},
}
CALL = bash("echo COLOUR is ${COLOUR:-unset}")


@dataclass(frozen=True)
class Row:
    layer: str
    switch: Any
    hook: Any
    setting: Any

    @property
    def settings(self) -> dict[str, Any]:
        command = _command(self.hook.value, self.layer)
        hooks = hook_settings("PreToolUse", command, matcher="Bash") if command else {}
        return {**hooks, **SETTINGS[self.setting.value]}


def _command(hook: str, layer: str) -> str:
    decision = {"a hook that denies": "deny", "a hook that allows": "allow"}.get(hook)
    if decision:
        answer = {"hookEventName": "PreToolUse", "permissionDecision": decision}
        return f": {layer}; echo '{json.dumps({'hookSpecificOutput': answer})}'"
    return {"its own hook": f"echo {layer}", "the same hook": "echo same"}.get(hook, "")


def _row(layer: str, on: bool) -> Row:
    narrow = {"width": "14em"}
    return Row(
        layer,
        widgets.Checkbox(on, description=layer, indent=False, layout={"width": "8em"}),
        widgets.Dropdown(options=HOOKS, value="its own hook", layout=narrow),
        widgets.Dropdown(options=list(SETTINGS), layout=narrow),
    )


def _run(rows: list[Row]) -> Run:
    chosen = {row.layer: row.settings for row in rows if row.switch.value}
    files = {FILES[layer]: settings for layer, settings in chosen.items() if layer in FILES}
    return play(files, CALL, settings=chosen.get("--settings", {}), managed=chosen.get("managed"))


def _whose_hooks(run: Run) -> list[str]:
    """A line for each handler, with the layers that hold it."""
    fired = {hook.command for hook in run.calls[0].hooks}
    holders: dict[tuple[str, bool], list[str]] = {}
    for hook in run.loaded or ():
        ran = hook.label in fired and not hook.disabled
        holders.setdefault((hook.label, ran), []).append(f"`{LAYER_OF[hook.source]}`")
    lines = []
    for (_, ran), layers in holders.items():
        if len(layers) == 1:
            subject, how = f"The {layers[0]} layer's hook", "ran"
        else:
            subject = f"The hook that {', '.join(layers[:-1])} and {layers[-1]} share"
            how = "ran once"
        lines.append(f"✓ {subject} {how}." if ran else f"⊘ {subject} was switched off.")
    if any(hook.disabled and LAYER_OF[hook.source] == "managed" for hook in run.loaded or ()):
        lines.append("Only the managed layer's own `disableAllHooks` can switch its hook off.")
    return lines or ["No layer holds a hook."]


def _summary(run: Run) -> str:
    if run.trouble:
        raise HarnessError(run.trouble)
    call = run.calls[0]
    fate = f"The call ran, and `{call.result.strip()}`." if call.ran else "The call was blocked."
    return "\n".join([*_whose_hooks(run), fate])


def _page(run: Run) -> str:
    return f'<div style="line-height:1.55"><b>{prose(_summary(run))}</b></div>{timeline_html(run)}'


def layer_explorer() -> Shown:
    """Every change plays one Bash call on Claude Code, with the chosen layers."""
    rows = [_row(layer, layer in ("user", "project")) for layer in (*FILES, "--settings")]
    if chosen_sandbox().sandbox.can_mount:
        rows.append(_row("managed", on=False))
    run = _run(rows)
    picture = widgets.HTML(_page(run))
    redraw = redraw_with(picture, lambda: _page(_run(rows)))
    lines = [widgets.HBox([row.switch, row.hook, row.setting]) for row in rows]
    for row in rows:
        for menu in (row.hook, row.setting):
            widgets.dlink((row.switch, "value"), (menu, "disabled"), lambda on: not on)
    for control in (control for line in lines for control in line.children):
        control.observe(redraw, "value")
    resting = at_rest("choose the layers", _page(run))
    text = f"{_summary(run)}\n{timeline_text(run)}"
    return Shown(text, _page(run), widget=widgets.VBox([*lines, picture]), resting=resting)


def play_managed(project: Project, *script: Step, managed: Mapping[str, Any]) -> Run | Shown:
    """Play with a managed layer, or say why this machine cannot show one."""
    if not chosen_sandbox().sandbox.can_mount:
        return Shown(
            "Only bubblewrap can give a run managed settings. With it, you would see the managed "
            "hook exit 2 and the call blocked, whatever the other layers say."
        )
    return play(project, *script, managed=managed)
