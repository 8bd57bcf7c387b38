"""Drive one headless Claude Code over its stream-json interface."""

import json
import os
import shlex
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from hookschool.harness.binary import claude_binary
from hookschool.harness.environment import MODEL
from hookschool.harness.evidence.raw import Message
from hookschool.harness.files import read_plain
from hookschool.harness.scenario import Scenario
from hookschool.harness.settings import combine
from hookschool.harness.system.limits import MAX_OUTPUT_BYTES
from hookschool.harness.system.supervisor import Stopped, Supervisor
from hookschool.harness.worker.dry_shell import SHELL_VARIABLE
from hookschool.harness.worker.stage import Stage
from hookschool.harness.worker.user import Approver

SERVER_LOG = "mcp.stderr"
MAX_TURNS = 100
_CAUGHT_UP = "caught_up"
_LAST_ENTRY = "hookschool_last_entry"
_MOST_LAG = 2.0
MAX_STREAM_BYTES = 16 * 2**20

VETO_REASON = "hookschool only asks about this call; it never runs it."
_VETO = {
    "hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": VETO_REASON,
    }
}
_DECLINED = {"behavior": "deny", "message": "The user declined."}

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
    servers = stage.mcp_config()
    return [
        str(scenario.claude or claude_binary()),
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
        self._sending = threading.Lock()
        user = scenario.user
        self._approver = Approver(user, self._decide, supervisor) if user else None
        self._debug_log = stage.notes / "debug.log"
        self._stderr = stage.notes / "claude.stderr"
        # Sockets, because a hook could open a pipe through /proc and write in Claude Code's name.
        (self._stdin, its_stdin), (stdout, its_stdout) = socket.socketpair(), socket.socketpair()
        self._stdout = stdout.makefile("rb")
        with its_stdin, its_stdout, self._stderr.open("wb") as stderr:
            self._process = subprocess.Popen(
                [
                    *claude_command(scenario, stage, settings),
                    *_HEADLESS,
                    *(["--permission-prompt-tool=stdio"] if scenario.user else []),
                    f"--debug-file={self._debug_log}",
                    *map(stage.real.text, [*scenario.flags, *flags]),
                ],
                cwd=stage.cwd,
                env=environment,
                stdin=its_stdin.fileno(),
                stdout=its_stdout.fileno(),
                stderr=stderr,
            )
        if scenario.vetoed_tool:
            # A callback, because `disableAllHooks` does not switch those off.
            veto = {"matcher": scenario.vetoed_tool, "hookCallbackIds": ["veto"]}
            self._ask("initialize", hooks={"PreToolUse": [veto]})
        self._ask("get_hooks_listing")
        self._ask("get_settings")
        for path in map(stage.real.text, scenario.already_read):
            with suppress(OSError):
                self._ask("seed_read_state", path=path, mtime=os.stat(path).st_mtime_ns // 10**6)
        if scenario.dry_shell:
            self._insist_on(settings["env"][SHELL_VARIABLE])

    def _insist_on(self, shell: str) -> None:
        """A managed policy overrides our settings, and one bad value costs all of them."""
        while message := self._receive():
            if (answer := message.get("response", {})).get("request_id") == "get_settings":
                env = answer.get("response", {}).get("effective", {}).get("env", {})
                if env.get(SHELL_VARIABLE) != shell:
                    self._supervisor.stop("real_shell")
                    raise Stopped
                return

    def stop_waiting(self) -> None:
        """Make `prompt` return, from any thread, once the stream has told all that it has."""
        request = {"subtype": "mcp_status"}
        self._send({"type": "control_request", "request_id": _CAUGHT_UP, "request": request})

    def prompt(self, text: str) -> None:
        self._send({"type": "user", "message": {"role": "user", "content": text}})
        self._read_on()

    def kill(self) -> None:
        """Once its debug log has caught up, which shows when it logs an unknown message."""
        self._send({"type": _LAST_ENTRY})
        self.stop_waiting()
        self._read_on()
        self._supervisor.wait_until(self._has_logged_all, _MOST_LAG)
        self._process.kill()
        self._process.wait()

    def _has_logged_all(self) -> bool:
        return _LAST_ENTRY.encode() in read_plain(self._debug_log, 2 * MAX_STREAM_BYTES)

    def _read_on(self) -> None:
        while message := self._receive():
            if message["type"] == "result":
                return
            if message.get("response", {}).get("request_id") == _CAUGHT_UP:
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
        with self._sending:
            self._stdin.close()
        while self._receive():
            pass
        self._process.wait()

    def _ask(self, subtype: str, **fields: Any) -> None:
        request = {"subtype": subtype, **fields}
        self._send({"type": "control_request", "request_id": subtype, "request": request})

    def _decide(self, prompt: Message, approved: bool) -> None:
        request = prompt["request"]
        answer = {"call_id": request.get("tool_use_id"), "approved": approved, "at": time.time()}
        self._log.append({"type": "user_answer", **answer})
        allow = {"behavior": "allow", "updatedInput": request["input"]}
        self._respond(prompt["request_id"], allow if approved else _DECLINED)

    def _respond(self, request_id: str, response: Message) -> None:
        answer = {"subtype": "success", "request_id": request_id, "response": response}
        self._send({"type": "control_response", "response": answer})

    def _send(self, message: dict[str, Any]) -> None:
        with self._sending, suppress(OSError):  # the next read reports its end
            self._stdin.sendall(json.dumps(message).encode() + b"\n")

    def _receive(self) -> dict[str, Any] | None:
        # A hook's output stands twice in a message, and escaping can double it again.
        limit = 4 * MAX_OUTPUT_BYTES
        line = self._stdout.readline(limit)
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
            self._respond(message["request_id"], _VETO)
        if self._approver:
            self._approver.hear(message)
        return message
