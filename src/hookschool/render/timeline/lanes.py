"""Who takes part in a run."""

import re
from collections import Counter
from dataclasses import dataclass

from hookschool.harness import HookRun, Prompt, Run, Shell
from hookschool.render.excerpts import clip

_NAME_LENGTH = 32
_SCRIPT = re.compile(r"""(?<![\w.-])[\w.-]+\.(?:py|sh|bash|[cm]?js|ts|rb|pl|ps1)(?![\w.])""")


@dataclass(frozen=True)
class Lane:
    name: str
    hook_number: int = 0  # from 1, in the order in which the hooks first ran
    is_script: bool = False  # the name is that of its script, and tells it from the others


USER = Lane("user")
MODEL = Lane("model")
SUBAGENT = Lane("subagent")
CLAUDE_CODE = Lane("Claude Code")
TOOL = Lane("tool")


class Lanes:
    def __init__(self, run: Run) -> None:
        scripts = {_identity(hook): _script_of(hook) for hook in run.hooks}
        # Hooks on one event finish in any order, so only the events' order is kept.
        events = list(dict.fromkeys(hook.event for hook in run.hooks))
        hooks = sorted(run.hooks, key=lambda hook: (events.index(hook.event), hook.command))
        namesakes = Counter(scripts.values())
        self._hooks: dict[tuple[str, str], Lane] = {}
        for number, key in enumerate(dict.fromkeys(map(_identity, hooks)), start=1):
            if scripts[key] and namesakes[scripts[key]] == 1:
                self._hooks[key] = Lane(scripts[key], number, is_script=True)
            else:
                self._hooks[key] = Lane(f"hook {number}" if len(scripts) > 1 else "hook", number)
        is_typed_in = any(isinstance(step, Prompt) for step in run.scenario.script)
        self._is_program = not is_typed_in and isinstance(
            next(iter(run.scenario.script), None), Shell
        )

    @property
    def hooks(self) -> tuple[Lane, ...]:
        return tuple(self._hooks.values())

    def of(self, hook: HookRun) -> Lane:
        return self._hooks[_identity(hook)]

    def title(self, lane: Lane) -> str:
        """An SDK program stands where the user would."""
        return "program" if lane == USER and self._is_program else lane.name


def _identity(hook: HookRun) -> tuple[str, str]:
    """A callback has no name in the record, so those of one event share a lane."""
    return hook.kind, hook.event if hook.kind == "callback" else hook.command


def _script_of(hook: HookRun) -> str:
    found = _SCRIPT.search(hook.command[:1000]) if hook.kind == "command" else None
    return clip(found[0], _NAME_LENGTH) if found else ""
