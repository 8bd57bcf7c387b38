"""Copy what passes between an SDK program and Claude Code to a file, and show it nothing extra.

Python imports this at start-up in the programs that a Shell step runs. It waits for the program
to import the SDK, so other scripts pay nothing.
"""

import json
import os
import sys
import time
from collections.abc import AsyncIterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

TRANSPORT = "claude_agent_sdk._internal.transport.subprocess_cli"


def _note(message: Any) -> None:
    with Path(os.environ["HOOKSCHOOL_NOTES"], "tap.jsonl").open("a", encoding="utf-8") as tap:
        tap.write(json.dumps({**message, "at": time.time()}) + "\n")


def _with_harness_flags(command: list[str], cwd: Path) -> list[str]:
    notes = Path(os.environ["HOOKSCHOOL_NOTES"])
    settings = json.loads((notes / "settings.json").read_bytes())
    if "--settings" in command:
        from hookschool.harness.settings import combine

        at = command.index("--settings")
        own = command[at + 1]
        loaded = json.loads(own if own.lstrip().startswith("{") else (cwd / own).read_bytes())
        settings = combine(loaded, settings)
        del command[at : at + 2]
    return [
        *command,
        "--include-hook-events",
        "--strict-mcp-config",
        f"--debug-file={notes / 'debug.log'}",
        f"--settings={json.dumps(settings)}",
    ]


def _tap(transport: Any) -> None:
    build, read, write = transport._build_command, transport.read_messages, transport.write

    def build_command(self: Any) -> list[str]:
        return _with_harness_flags(build(self), Path(self._options.cwd or "."))

    async def read_messages(self: Any) -> AsyncIterator[Any]:
        wanted = getattr(self._options, "include_hook_events", False)
        mark = os.environ["HOOKSCHOOL_MARK"]
        async for message in read(self):
            _note(message)
            about_hooks = str(message.get("subtype")).startswith("hook_")
            if not about_hooks or (wanted and not message.get("stderr", "").startswith(mark)):
                yield message

    async def write_and_note(self: Any, data: str) -> None:
        _note({"type": "sent", "message": json.loads(data)})
        await write(self, data)

    transport._build_command = build_command
    transport.read_messages = read_messages
    transport.write = write_and_note


class _WhenImported:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == TRANSPORT else None
        if spec is not None:
            loader: Any = spec.loader
            execute = loader.exec_module

            def execute_and_tap(module: ModuleType) -> None:
                execute(module)
                _tap(module.SubprocessCLITransport)

            loader.exec_module = execute_and_tap
        return spec


sys.meta_path.insert(0, _WhenImported())
