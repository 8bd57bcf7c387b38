"""Ask Claude Code what it makes of a project's settings and handlers.

None of the project's code runs. No script is copied, and each settings file is given one wrong
value: Claude Code then applies nothing of it, and still reports its other errors.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from hookschool import harness
from hookschool.harness import HarnessError, Run, Say, Scenario
from hookschool.project.handler import Handler
from hookschool.project.layout import LOCAL, SHARED
from hookschool.project.located import line_of
from hookschool.project.project import Project, Rulings
from hookschool.project.shape import Rejection

_SPOILER = {"model": 0}
# The four places that one session in `pkg/` reads settings from.
_SLOTS = (f"home/{SHARED}", f"pkg/{SHARED}", f"pkg/{LOCAL}", LOCAL)
# What `shape` knows in full, so that a project with nothing else needs no run.
_PLAIN_SETTINGS = {"$schema", "hooks", "disableAllHooks"}
_PLAIN_FIELDS = {"type", "command", "timeout", "async", "if"}


def with_rulings(project: Project) -> Project:
    names = [name for name in project.settings if name not in project.managed]
    unusual = [each for each in project.handlers if each.config.keys() - _PLAIN_FIELDS]
    if not (unusual or any(project.settings[n].keys() - _PLAIN_SETTINGS for n in names)):
        return project
    files: dict[str, Any] = {slot: dict(_SPOILER) for slot in _SLOTS}
    for slot, name in zip(_SLOTS, names, strict=False):
        files[slot] = {**project.settings[name], "hooks": {}, **_SPOILER}
    # Errors in a handler are reported only under an event that guards calls.
    files[_SLOTS[0]]["hooks"] = {"PreToolUse": [{"hooks": [each.config]} for each in unusual]}
    scenario = Scenario([Say("Done.")], start_in="pkg", observe=())
    try:
        run = harness.run({slot: json.dumps(top) for slot, top in files.items()}, scenario)
    except HarnessError as error:
        return replace(project, rulings=Rulings(unasked=str(error)))
    if run.trouble:
        return replace(project, rulings=Rulings(unasked=run.trouble))
    rejections = tuple(_rejections(project, run, names, unusual))
    return replace(project, rulings=Rulings(rejections))


def _rejections(
    project: Project, run: Run, names: list[str], handlers: list[Handler]
) -> Iterator[tuple[str, Rejection]]:
    asked = Project.of(run)
    for path, complaint in run.settings_errors:
        key, _, message = complaint.partition(": ")
        if of_a_field := re.fullmatch(r"hooks\.PreToolUse\.(\d+)\.hooks\.0\.(\w+).*", key):
            handler, field = handlers[int(of_a_field[1])], of_a_field[2]
            line = handler.config.lines.get(field, handler.config.line)
            yield handler.file, Rejection(line, field, message, handler.config)
        elif key.partition(".")[0] not in ("hooks", *_SPOILER):
            name = names[_SLOTS.index(asked.key_of(path))]
            yield name, Rejection(line_of(project.settings[name], key), key, message)
