"""Copy what passes between an SDK program and Claude Code to the worker, and show it nothing extra.

Python imports this at start-up in the programs that a Shell step runs. It waits for the program
to import the SDK, so other scripts pay nothing.
"""

import gc
import json
import os
import sys
import time
from collections.abc import AsyncIterator, Callable, Sequence
from functools import cache, partial
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from threading import get_ident
from types import ModuleType
from typing import Any

TRANSPORT = "claude_agent_sdk._internal.transport.subprocess_cli"
Execute = Callable[[ModuleType], None]


@cache
def _sender(process: int, thread: int) -> Callable[[bytes], None]:
    """Each has a connection of its own, so that their lines cannot mix."""
    import socket

    worker = socket.create_connection(("127.0.0.1", int(os.environ["HOOKSCHOOL_TAP"])), None)
    worker.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return worker.sendall


def _note(message: Any) -> None:
    line = json.dumps({**message, "at": time.time()}) + "\n"
    _sender(os.getpid(), get_ident())(line.encode())


def _with_harness_flags(command: list[str], cwd: Path) -> list[str]:
    notes = Path(os.environ["HOOKSCHOOL_NOTES"])
    settings = json.loads((notes / "settings.json").read_bytes())
    if "--settings" in command:
        import runpy

        # By its path: under Landlock, a program cannot search for the package in a checkout.
        combine = runpy.run_path(str(Path(__file__).parents[2] / "settings.py"))["combine"]
        at = command.index("--settings")
        own = command[at + 1]
        loaded = json.loads(own if own.lstrip().startswith("{") else (cwd / own).read_bytes())
        settings = combine(loaded, settings)
        del command[at : at + 2]
    return [
        *command,
        "--include-hook-events",
        *os.environ["HOOKSCHOOL_MCP_FLAGS"].split(),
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


def _with_tap(execute: Execute, module: ModuleType) -> None:
    execute(module)
    _tap(module.SubprocessCLITransport)


def _without_mcp(execute: Execute, module: ModuleType) -> None:
    import mcp_on_demand

    _without_collecting(partial(mcp_on_demand.execute_sdk, execute), module)


def _for_the_sdk_too(execute: Execute, module: ModuleType) -> None:
    import mcp_on_demand

    _without_collecting(partial(mcp_on_demand.execute_mcp, execute), module)


def _without_collecting(execute: Execute, module: ModuleType) -> None:
    """Searching so many classes for garbage, now and at exit, is a third of a program's time."""
    gc.disable()
    try:
        execute(module)
        gc.freeze()
    finally:
        gc.enable()


_WAYS_TO_IMPORT = {"claude_agent_sdk": _without_mcp, "mcp": _for_the_sdk_too, TRANSPORT: _with_tap}


class _WhenImported:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _WAYS_TO_IMPORT else None
        if spec is not None and spec.loader is not None:
            loader: Any = spec.loader
            loader.exec_module = partial(_WAYS_TO_IMPORT[name], loader.exec_module)
        return spec


sys.meta_path.insert(0, _WhenImported())
