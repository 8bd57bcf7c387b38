"""Faults of `http` and `mcp_tool` handlers, whose cause is in a server and not in the settings."""

import re
from collections.abc import Iterator
from functools import reduce
from typing import Any

from hookschool.diagnosis.finding import Finding, Place, quote
from hookschool.diagnosis.project import Project
from hookschool.diagnosis.scripts import place_in_traceback
from hookschool.harness import HookRun, Run


def server_faults(project: Project, run: Run, hook: HookRun) -> Iterator[Finding]:
    handler = project.handler_of(hook)
    if hook.kind not in ("http", "mcp_tool") or handler is None:
        return
    for path in re.findall(r"\$\{([\w.]+)\}", str(handler.config.get("input", ""))):
        if hook.payload and reduce(_field, path.split("."), hook.payload) is None:
            problem = f"The payload has no `{path}`, so the tool was not sent the value."
            fix = "Take the field's name from the payload."
            yield Finding("logic", "wrong payload field", handler.place("input"), problem, fix)
    if hook.outcome == "success":
        return
    raised = re.findall(r"(?m)^\s*([\w.]*Error: .*)", run.service_output)
    if "Data after" in hook.stderr:
        problem = "The service sent two replies to one request."
        yield Finding("execution", "handler failed", Place(), problem, "Reply once, and return.")
    elif raised:
        place = place_in_traceback(project, run.service_output) or Place()
        problem = f"The server failed, which does not block: {quote(raised[0])}."
        yield Finding("execution", "server crashed", place, problem, "It has to answer to decide.")


def _field(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None
