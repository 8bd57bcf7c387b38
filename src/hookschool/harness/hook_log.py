"""Piece hook runs together from the stream, the observer and the debug log."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from hookschool.harness.observer import MARK
from hookschool.harness.record import HookRun, json_object

# The stream leaves out which command answered. The debug log names them, in the same order.
_FINISH = re.compile(
    r"Hooks: (?P<name>\S+) \[(?P<command>.*)\] "
    r"(?:finished with status (?P<status>\d+)|(?P<other>failed to start|timed out|moved to))",
    re.DOTALL,
)
_HTTP = re.compile(r"Hooks: HTTP hook POST to (\S+)")


def debug_entries(debug_log: str) -> Iterator[tuple[str, str]]:
    """Each entry's time and text."""
    for stamp, entry in re.findall(r"(?m)^(\d{4}-\S+Z) \[\w+\] (.*)$", debug_log):
        with suppress(ValueError):  # an entry of several lines is a JSON string, unless cut off
            yield stamp, json.loads(entry) if entry.startswith('"') else entry


class CommandNames:
    def __init__(self, debug_log: str) -> None:
        self._finishes: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
        urls = set(_HTTP.findall(debug_log))
        self._only_url = urls.pop() if len(urls) == 1 else ""
        for _, entry in debug_entries(debug_log):
            if (found := _FINISH.match(entry)) and MARK not in found["command"]:
                self._finishes[found["name"]].append(found)

    def take(self, response: dict[str, Any]) -> tuple[str, bool]:
        """The command behind a response, and whether it ran in the background."""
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
                    return found["command"], how == "moved to"
        return (self._only_url if "outcome" in response else ""), False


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
            command, background = names.take(response)
            self.responses[key] = {**response, "command": command, "background": background}

    def hook_runs(self, names: CommandNames) -> list[HookRun]:
        runs = []
        for response in self.responses.values():
            if response is None:
                command, background = names.take({"hook_name": self.name})
                response = {"command": command, "background": background}
            runs.append(
                HookRun(
                    event=self.event,
                    subject=self.name.partition(":")[2],
                    command=response["command"],
                    stdin=self.stdin,
                    exit_code=response.get("exit_code"),
                    stdout=response.get("stdout", ""),
                    stderr=response.get("stderr", ""),
                    outcome=response.get("outcome", "unfinished"),
                    background=response.get("background", False),
                    call_id=self.call_id,
                    output_known=response.get("output_known", True),
                )
            )
        return runs
