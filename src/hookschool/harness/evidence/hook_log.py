"""Piece hook runs together from the stream, the observer and the debug log."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from hookschool.harness.record import HookRun, json_object
from hookschool.harness.worker.observer import MARK

# The stream leaves out which command answered. The debug log names them, in the same order.
_FINISH = re.compile(
    r"Hooks: (?P<name>\S+) \[(?P<command>.*)\] (?:\(plugin [^)]*\) )?"
    r"(?:finished with status (?P<status>\d+)|(?P<other>failed to start|timed out|moved to))",
    re.DOTALL,
)
_HTTP = re.compile(r"Hooks: HTTP hook POST to (\S+)")
_MCP = re.compile(r"Hooks: mcp_tool (?:calling (\S+) with|hook skipped)")


def debug_entries(debug_log: str) -> Iterator[tuple[str, str]]:
    """Each entry's time and text."""
    for stamp, entry in re.findall(r"(?m)^(\d{4}-\S+Z) \[\w+\] (.*)$", debug_log):
        with suppress(ValueError):  # an entry of several lines is a JSON string, unless cut off
            yield stamp, json.loads(entry) if entry.startswith('"') else entry


class CommandNames:
    def __init__(self, debug_log: str) -> None:
        self._finishes: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
        self._urls = set(_HTTP.findall(debug_log))
        self._tools = set(_MCP.findall(debug_log))
        for _, entry in debug_entries(debug_log):
            if (found := _FINISH.match(entry)) and MARK not in found["command"]:
                self._finishes[found["name"]].append(found)

    def take(self, response: dict[str, Any]) -> dict[str, Any]:
        """The response, with what the debug log adds about the handler behind it."""
        if "Error occurred while executing hook command" in response.get("stderr", ""):
            wanted = "failed to start"
        elif response.get("outcome") == "cancelled":
            wanted = "timed out"
        else:
            wanted = str(response.get("exit_code"))
        finishes = self._finishes[response["hook_name"]]
        for how in (wanted, "moved to"):
            for found in finishes:
                if how in (found["status"], found["other"]):
                    finishes.remove(found)
                    return {**response, "command": found["command"], "background": how != wanted}
        return {**response, **self._not_a_command(response)}

    def _not_a_command(self, response: dict[str, Any]) -> dict[str, Any]:
        """Claude Code reports an HTTP status as an exit code, and makes one up for an MCP tool."""
        code = response.get("exit_code")
        if "outcome" in response and self._tools and code in (0, 1):
            return {"kind": "mcp_tool", "command": _only(self._tools), "exit_code": None}
        if "outcome" in response and self._urls:
            status = code if code and code >= 100 else None
            return {
                "kind": "http",
                "command": _only(self._urls),
                "exit_code": None,
                "status": status,
            }
        return {"command": ""}


def _only(names: set[str]) -> str:
    return min(names) if len(names) == 1 else ""


@dataclass
class Firing:
    """One occurrence of an event, with every handler that it started."""

    name: str
    open_call: str | None
    stdin: str = ""
    responses: dict[str, dict[str, Any] | None] = field(default_factory=dict)

    @property
    def event(self) -> str:
        return self.name.partition(":")[0]

    @property
    def call_id(self) -> str | None:
        return (json_object(self.stdin) or {}).get("tool_use_id", self.open_call)

    def answered(self, key: str, response: dict[str, Any], names: CommandNames) -> None:
        if response.get("stderr", "").startswith(MARK):
            self.stdin = response["stderr"].removeprefix(MARK)
            del self.responses[key]
        elif "command" in response:
            self.responses[key] = response
        else:
            self.responses[key] = names.take(response)

    def hook_runs(self, names: CommandNames) -> list[HookRun]:
        runs = []
        for response in self.responses.values():
            response = response or names.take({"hook_name": self.name})
            runs.append(
                HookRun(
                    event=self.event,
                    subject=self.name.partition(":")[2],
                    kind=response.get("kind", "command"),
                    command=response["command"],
                    stdin=self.stdin,
                    exit_code=response.get("exit_code"),
                    status=response.get("status"),
                    stdout=response.get("stdout", ""),
                    stderr=response.get("stderr", ""),
                    outcome=response.get("outcome", "unfinished"),
                    background=response.get("background", False),
                    call_id=self.call_id,
                    output_known=response.get("output_known", True),
                )
            )
        return runs
