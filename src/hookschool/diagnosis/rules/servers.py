"""Faults of `http` and `mcp_tool` handlers, whose cause is in a server and not in the settings."""

import re
from collections.abc import Iterator
from functools import reduce
from http import HTTPStatus
from typing import Any

from hookschool.diagnosis.rule import Example, Fault, Stage, hook_rule
from hookschool.diagnosis.scene import Fired
from hookschool.harness import Service
from hookschool.project import quote
from hookschool.project.scripts import place_in_text, place_in_traceback

_HAS_TO_ANSWER = "It has to answer to decide."


def _served(reply: str) -> Example:
    """An `http` handler whose service runs this line for each request."""
    service = (
        "import os\nfrom http.server import BaseHTTPRequestHandler\n"
        "from socketserver import TCPServer\n"
        "class Policy(BaseHTTPRequestHandler):\n    def do_POST(self):\n"
        f"        self.rfile.read(int(self.headers['Content-Length']))\n        {reply}\n"
        "TCPServer(('127.0.0.1', int(os.environ['PORT'])), Policy).serve_forever()\n"
    )
    return Example(
        entry={"type": "http", "url": "http://127.0.0.1:8765/"},
        files={"service.py": service},
        scenario={"services": [Service("python3 service.py", 8765)]},
    )


def _with_a_tool(arguments: dict[str, str], command: str = "python3") -> Example:
    """An `mcp_tool` handler whose tool takes a `line`."""
    server = (
        "from mcp.server.mcpserver import MCPServer\nserver = MCPServer('policy')\n"
        "@server.tool()\ndef check(line: str) -> str:\n    return '{}'\nserver.run()\n"
    )
    servers = {"mcpServers": {"policy": {"command": command, "args": ["server.py"]}}}
    return Example(
        entry={"type": "mcp_tool", "server": "policy", "tool": "check", "input": arguments},
        files={".mcp.json": servers, "server.py": server},
    )


@hook_rule("wrong payload field", "logic", Stage.BROKE, _with_a_tool({"line": "${cmd}"}, "false"))
def input_from_a_missing_field(fired: Fired) -> Iterator[Fault]:
    payload = fired.hook.payload
    for path in re.findall(r"\$\{([\w.]+)\}", str(fired.handler.config.get("input", ""))):
        if payload and reduce(_field, path.split("."), payload) is None:
            problem = f"The payload has no `{path}`, so the tool was not sent the value."
            fix = "Take the field's name from the payload."
            yield Fault(fired.handler.place("input"), problem, fix)


def _field(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None


def _has_failed(fired: Fired) -> bool:
    return fired.hook.kind in ("http", "mcp_tool") and fired.hook.outcome != "success"


@hook_rule("wrong tool arguments", "execution", Stage.BROKE, _with_a_tool({"text": "${cwd}"}))
def wrong_arguments(fired: Fired) -> Iterator[Fault]:
    if fired.hook.kind == "mcp_tool" and "validation error" in fired.hook.stderr:
        problem = f"The tool did not accept its arguments: {quote(fired.hook.stderr)}."
        fix = "The keys of the handler's `input` have to be the tool's parameters."
        yield Fault(fired.handler.place("input"), problem, fix)


@hook_rule("server crashed", "execution", Stage.BROKE, _served("{}['command']"))
def server_crashed(fired: Fired) -> Iterator[Fault]:
    output, stderr = fired.scene.run.service_output, fired.hook.stderr
    # The output may begin in mid-word, so a name has to be whole.
    raised = re.findall(r"(?m)^\s*((?:\w+\.)*[A-Z]\w*Error: .*)", output)
    if (
        _has_failed(fired)
        and "Data after" not in stderr
        and (raised or "Error executing tool" in stderr)
    ):
        problem = f"The server failed, which does not block: {quote((raised or [stderr])[0])}."
        place = place_in_traceback(fired.project, output) or fired.place()
        yield Fault(place, problem, _HAS_TO_ANSWER)


@hook_rule("server not connected", "execution", Stage.BROKE, _with_a_tool({}, "false"))
def server_not_connected(fired: Fired) -> Iterator[Fault]:
    server = fired.handler.config.get("server", "")
    if _has_failed(fired) and fired.scene.run.mcp_servers.get(server, "connected") != "connected":
        problem = f"The server {quote(server)} never answered Claude Code, which does not block."
        yield Fault(fired.place(), problem, "It has to start, and then go on serving.")


@hook_rule("HTTP status as a verdict", "output", Stage.BROKE, _served("self.send_error(403)"))
def status_as_a_verdict(fired: Fired) -> Iterator[Fault]:
    status = fired.hook.status
    if not status or status // 100 == 2:
        return
    spellings = "|".join([str(status), *(each.name for each in HTTPStatus if each == status)])
    places = (
        place_in_text(name, file.text, rf"\b({spellings})\b")
        for name, file in fired.project.files.items()
        if name.endswith((".py", ".js", ".mjs", ".ts", ".rb", ".go"))
    )
    chosen_at = next((place for place in places if place.line), None)
    fix = "A status is no verdict. Answer 200, with the decision as JSON in the body."
    if chosen_at is None and status in (404, 405, 501):
        fix = "The service has to take a POST at the handler's `url`."
    problem = f"The service answered {status}, which means that the hook broke."
    yield Fault(chosen_at or fired.place(), problem, fix)


@hook_rule("handler failed", "execution", Stage.BROKE, _served("pass"))
def handler_failed(fired: Fired) -> Iterator[Fault]:
    hook = fired.hook
    if _has_failed(fired) and "Data after" in hook.stderr:
        problem = "The service sent two replies to one request."
        yield Fault(fired.place(), problem, "Reply once, and return.")
    elif "incorrect event name" in hook.stderr:
        return  # it did answer, and "JSON rejected" says what is wrong with that
    elif hook.exit_code is None and hook.outcome == "error":
        problem = f"The handler failed, which does not block: {quote(hook.stderr)}."
        yield Fault(fired.handler.place(), problem, _HAS_TO_ANSWER)
