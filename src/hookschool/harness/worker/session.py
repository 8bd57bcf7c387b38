"""Drive one headless Claude Code over its stream-json interface."""

import json
import shlex
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from hookschool.harness.binary import claude_binary
from hookschool.harness.environment import MODEL
from hookschool.harness.evidence.raw import Message
from hookschool.harness.scenario import Scenario
from hookschool.harness.settings import combine
from hookschool.harness.system.limits import MAX_OUTPUT_BYTES
from hookschool.harness.system.supervisor import Supervisor
from hookschool.harness.worker.effects import read_plain
from hookschool.harness.worker.stage import Stage

SERVER_LOG = "mcp.stderr"
MAX_TURNS = 100
MAX_STREAM_BYTES = 16 * 2**20

VETO_REASON = "hookschool only asks about this call; it never runs it."
_VETO = {
    "hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": VETO_REASON,
    }
}


_HEADLESS = (
    "--print",
    "--input-format=stream-json",
    "--output-format=stream-json",
    "--verbose",
    "--include-hook-events",
    f"--max-turns={MAX_TURNS}",
)


def claude_command(scenario: Scenario, stage: Stage, settings: Mapping[str, Any]) -> list[str]:
    """What headless and interactive sessions share."""
    own_settings = stage.real.within(scenario.settings)
    servers = stage.project / ".mcp.json"
    return [
        str(claude_binary()),
        f"--model={MODEL}",
        "--permission-mode=default",
        f"--allowedTools={','.join(scenario.allowed_tools)}",
        f"--settings={json.dumps(combine(own_settings, settings))}",
        "--strict-mcp-config",  # or a parent folder's .mcp.json would be executed
        *([f"--mcp-config={_with_stderr_kept(servers, stage)}"] if servers.is_file() else []),
    ]


def _with_stderr_kept(servers: Path, stage: Stage) -> Path:
    """Claude Code drops what a server prints, and that is where its traceback is."""
    try:
        config = json.loads(servers.read_text(encoding="utf-8"))
        for server in (each for each in config["mcpServers"].values() if "command" in each):
            line = f'exec "$0" "$@" 2>> {shlex.quote(str(stage.notes / SERVER_LOG))}'
            server.update(
                command="sh", args=["-c", line, server["command"], *server.get("args", [])]
            )
    except (ValueError, LookupError, TypeError, AttributeError):
        return servers  # for Claude Code to reject in its own words
    (stage.notes / "mcp.json").write_text(json.dumps(config))
    return stage.notes / "mcp.json"


class Session:
    def __init__(
        self,
        scenario: Scenario,
        stage: Stage,
        environment: Mapping[str, str],
        settings: Mapping[str, Any],
        flags: Sequence[str],
        supervisor: Supervisor,
        log: list[Message],
    ) -> None:
        self._supervisor = supervisor
        self._log = log
        self._hooks_running: set[str] = set()
        self._room = MAX_STREAM_BYTES
        self._stderr = stage.notes / "claude.stderr"
        with self._stderr.open("wb") as stderr:
            self._process = subprocess.Popen(
                [
                    *claude_command(scenario, stage, settings),
                    *_HEADLESS,
                    f"--debug-file={stage.notes / 'debug.log'}",
                    *map(stage.real.text, [*scenario.flags, *flags]),
                ],
                cwd=stage.cwd,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
            )
        if scenario.veto:
            # A callback, because `disableAllHooks` does not switch those off.
            self._ask("initialize", hooks={"PreToolUse": [{"hookCallbackIds": ["veto"]}]})
        self._ask("get_hooks_listing")
        self._ask("get_settings")

    def prompt(self, text: str) -> None:
        self._send({"type": "user", "message": {"role": "user", "content": text}})
        while message := self._receive():
            if message["type"] == "result":
                return
        if self._process.wait() == -signal.SIGXFSZ:  # it spools a hook's output to a file
            self._supervisor.stop("hook_flood")
        elif self._process.returncode == -signal.SIGKILL:
            self._supervisor.stop("killed")
        complaint = read_plain(self._stderr, 600).decode(errors="replace").strip()
        self._supervisor.stop("claude_exited", complaint or f"status {self._process.returncode}")

    def close(self) -> None:
        if self._hooks_running:  # they end with the session, so none may be waiting for a core
            self._supervisor.let_settle()
        assert self._process.stdin is not None
        with suppress(BrokenPipeError):
            self._process.stdin.close()
        while self._receive():
            pass
        self._process.wait()

    def _ask(self, subtype: str, **fields: Any) -> None:
        request = {"subtype": subtype, **fields}
        self._send({"type": "control_request", "request_id": subtype, "request": request})

    def _send(self, message: dict[str, Any]) -> None:
        assert self._process.stdin is not None
        with suppress(BrokenPipeError):  # the next read reports that it exited
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()

    def _receive(self) -> dict[str, Any] | None:
        assert self._process.stdout is not None
        # A hook's output stands twice in a message, and escaping can double it again.
        limit = 4 * MAX_OUTPUT_BYTES
        line = self._process.stdout.readline(limit)
        self._room -= len(line)
        if len(line) == limit or self._room < 0:
            self._supervisor.stop("hook_flood")
        self._supervisor.raise_if_stopped()
        if not line.endswith(b"\n"):
            return None
        message: dict[str, Any] = json.loads(line)
        self._log.append({**message, "at": time.time()})
        if message.get("subtype") == "hook_started":
            self._hooks_running.add(message["hook_id"])
        elif message.get("subtype") == "hook_response":
            self._hooks_running.discard(message["hook_id"])
            self._supervisor.note_progress()
        if message["type"] == "control_request" and message["request"].get("callback_id") == "veto":
            answer = {"subtype": "success", "request_id": message["request_id"], "response": _VETO}
            self._send({"type": "control_response", "response": answer})
        return message
