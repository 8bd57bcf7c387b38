"""Faults of `http` and `mcp_tool` handlers, whose cause is in a server and not in the settings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from hookschool.harness import HookRun, Run
from hookschool.project.finding import Finding, Place, quote
from hookschool.project.project import Project
from hookschool.project.scripts import place_in_traceback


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
    # The output may begin in mid-word, so a name has to be whole.
    raised = re.findall(r"(?m)^\s*((?:\w+\.)*[A-Z]\w*Error: .*)", run.service_output)
    if "Data after" in hook.stderr:
        problem = "The service sent two replies to one request."
        yield Finding("execution", "handler failed", Place(), problem, "Reply once, and return.")
    elif hook.kind == "mcp_tool" and "validation error" in hook.stderr:
        problem = f"The tool did not accept its arguments: {quote(hook.stderr)}."
        fix = "The keys of the handler's `input` have to be the tool's parameters."
        yield Finding("execution", "wrong tool arguments", handler.place("input"), problem, fix)
    elif raised or "Error executing tool" in hook.stderr:
        place = place_in_traceback(project, run.service_output) or Place()
        problem = f"The server failed, which does not block: {quote((raised or [hook.stderr])[0])}."
        yield Finding("execution", "server crashed", place, problem, "It has to answer to decide.")
    elif (
        run.mcp_servers.get(server := handler.config.get("server", ""), "connected") != "connected"
    ):
        problem = f"The server {quote(server)} never answered Claude Code, which does not block."
        fix = "It has to start, and then go on serving."
        yield Finding(
            "execution", "server not connected", Place(_source_of(run, hook)), problem, fix
        )


def placed_in_server(run: Run, hook: HookRun, findings: Sequence[Finding]) -> list[Finding]:
    """What a server answers is decided in its source, so faults in the answer point there."""
    source = _source_of(run, hook)
    return [
        replace(finding, place=Place(source))
        if source and _is_about_the_answer(finding)
        else finding
        for finding in findings
    ]


def _is_about_the_answer(finding: Finding) -> bool:
    unplaced = finding.place.file is None and finding.boundary != "settings"
    return finding.boundary == "output" or unplaced


def _source_of(run: Run, hook: HookRun) -> str | None:
    """The one file of the project that the server behind this handler is started with."""
    if hook.kind == "http":
        starts = " ".join(service.command for service in run.scenario.services)
    else:
        starts = run.given[".mcp.json"].text if ".mcp.json" in run.given else ""
    named = {word for word in re.findall(r"\w[\w./-]*", starts) if word in run.given}
    return named.pop() if len(named) == 1 else None


def _field(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None
