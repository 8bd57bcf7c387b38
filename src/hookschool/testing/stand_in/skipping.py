"""Leave hooks out of a stand-in, so that no made-up event starts them."""

import json
import os
from collections.abc import Sequence
from typing import Any

from hookschool.errors import ExplainedError
from hookschool.harness import json_object
from hookschool.project import Handler, Project, quote


def handlers_named(project: Project, texts: Sequence[str]) -> list[Handler]:
    """Those on the event that a text names, or with it in their command.

    The hooks of a skill, command or agent come into force together, and so are left out together.
    """
    named = []
    for text in texts:
        found = [each for each in project.handlers if text == each.event or text in each.command]
        if not found or not text.strip():
            raise ExplainedError(f"No hook has {quote(text)} as its event or in its command.")
        named += found
    for handler in (each for each in named if each.file in project.managed):
        raise ExplainedError(f"The hook at {handler.place()} is managed, and cannot be left out.")
    whole = {each.file for each in named if not _is_in_json(each)}
    return [each for each in project.handlers if each in named or each.file in whole]


def files_without(project: Project, handlers: Sequence[Handler]) -> dict[str, bytes]:
    """By their real paths."""
    files = {}
    for name in {each.file for each in handlers if _is_in_json(each)}:
        top = json_object(project.files[name].text.removeprefix("\ufeff"))
        for handler in (each for each in handlers if each.file == name):
            top = _without(top, handler, on_its_event=False)
        files[os.path.realpath(project.path_of(name))] = json.dumps(top, indent=2).encode()
    return files


def _is_in_json(handler: Handler) -> bool:
    return handler.source.kind in ("settings", "plugin")


def _without(value: Any, handler: Handler, on_its_event: bool) -> Any:
    if isinstance(value, dict):
        return {
            key: _without(each, handler, on_its_event or key == handler.event)
            for key, each in value.items()
        }
    if isinstance(value, list):
        kept = (each for each in value if not (on_its_event and each == handler.config))
        return [_without(each, handler, on_its_event) for each in kept]
    return value
