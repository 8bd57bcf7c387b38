"""Run a scenario's shell commands: its set-up, its services and its Shell steps."""

import socket
import subprocess
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from hookschool.harness.evidence.raw import Message
from hookschool.harness.files import read_plain
from hookschool.harness.scenario import Service
from hookschool.harness.script import Program, Shell
from hookschool.harness.system.limits import MAX_OUTPUT_BYTES
from hookschool.harness.system.supervisor import Supervisor
from hookschool.harness.worker.observer import MARK
from hookschool.harness.worker.session import SERVER_LOG
from hookschool.harness.worker.stage import Stage
from hookschool.harness.worker.tap_receiver import TapReceiver

_SDK_TAP = Path(__file__).with_name("sdk_tap")


class Commands:
    def __init__(self, stage: Stage, env: Mapping[str, str], supervisor: Supervisor) -> None:
        self.service_sessions: list[int] = []
        self.setup_sessions: list[int] = []
        self._service_logs = [stage.notes / SERVER_LOG]
        self._stage = stage
        self._env = env
        self._supervisor = supervisor

    @cached_property
    def _tap(self) -> TapReceiver:
        return TapReceiver()

    def set_up(self, line: str) -> None:
        process, _, stderr = self._start(line, {}, self._stage.project)
        self.setup_sessions.append(process.pid)
        if process.wait():
            self._supervisor.stop("setup", self._output(stderr))
        self._supervisor.raise_if_stopped()

    def start_service(self, service: Service) -> None:
        port = self._stage.ports[service.port]
        process, _, stderr = self._start(service.command, {"PORT": str(port)}, self._stage.project)
        self.service_sessions.append(process.pid)
        self._service_logs.append(stderr)
        while process.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
                return
            time.sleep(0.02)
        if (stopped := self._supervisor.stopped) and stopped["kind"] == "stuck":
            stopped["kind"], stopped["detail"] = "service_silent", service.command
        last_words = "".join(self._output(stderr).strip().splitlines()[-1:])
        self._supervisor.stop("service_exited", last_words or "nothing")
        self._supervisor.raise_if_stopped()

    def service_output(self) -> str:
        return "".join(map(self._output, self._service_logs))[-4000:]

    def _tapping_env(self) -> dict[str, str]:
        search_path = ":".join(filter(None, (str(_SDK_TAP), self._env.get("PYTHONPATH"))))
        return {
            "PYTHONPATH": search_path,
            "HOOKSCHOOL_NOTES": str(self._stage.notes),
            "HOOKSCHOOL_MARK": MARK,
            "HOOKSCHOOL_MCP_FLAGS": " ".join(self._stage.mcp_flags),
            "HOOKSCHOOL_TAP": str(self._tap.port),
        }

    def run(
        self, step: Shell, has_asked: Callable[[], bool], tapped: bool
    ) -> tuple[list[Message], Message]:
        """What any SDK session inside the command saw, and how the command ended."""
        env = self._tapping_env() if tapped else {}
        if step.stdin is not None:  # fed like a hook, so given what a hook is given
            env["CLAUDE_PROJECT_DIR"] = str(self._stage.project)
        began = time.time()
        process, stdout, stderr = self._start(step.line, env, self._stage.cwd, step.stdin or "")
        deadline = self._wait_for(process, step.limit, has_asked)
        overran = process.poll() is None
        outcome: Message = {"began": began, "ended": time.time()}
        left: list[str] = []
        if step.limit is not None:
            spared = [*self.service_sessions, *self.setup_sessions]
            until = deadline if isinstance(step, Program) else 0.0
            left = [] if overran else self._supervisor.leftovers(spared, until)
            self._supervisor.end_processes()
        outcome |= {"code": process.wait(), "overran": overran, "left_running": left}
        outcome |= {"stdout": self._output(stdout), "stderr": self._output(stderr)}
        return self._tap.take() if tapped else [], outcome

    def _wait_for(
        self, process: subprocess.Popen[bytes], limit: float | None, has_asked: Callable[[], bool]
    ) -> float:
        """Its end or its limit, which is returned as a reading of the run's clock.

        Starting up is free, since that varies by machine.
        """
        if limit is None:
            process.wait()
            return 0.0
        while process.poll() is None and not has_asked():
            time.sleep(0.01)
        deadline = self._supervisor.clock.seconds + limit
        self._supervisor.wait_until(lambda: process.poll() is not None, limit)
        return deadline

    def _start(
        self, line: str, env: Mapping[str, str], cwd: Path, stdin: str = ""
    ) -> tuple[subprocess.Popen[bytes], Path, Path]:
        self._supervisor.note_progress()
        # Files, not pipes: a child left in the background cannot hold a file open against us.
        number = len(self._supervisor.outputs)
        source, out, err = (self._stage.notes / f"{number}.{end}" for end in ("in", "out", "err"))
        source.write_text(self._stage.real.text(stdin), encoding="utf-8")
        with source.open("rb") as given, out.open("ab") as stdout, err.open("ab") as stderr:
            process = subprocess.Popen(
                ["/bin/sh", "-c", self._stage.real.text(line)],
                cwd=cwd,
                env={**self._env, **env},
                stdin=given,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        self._supervisor.outputs += [out, err]
        return process, out, err

    def _output(self, path: Path) -> str:
        data = read_plain(path, MAX_OUTPUT_BYTES + 1)
        if len(data) > MAX_OUTPUT_BYTES:
            self._supervisor.stop("program_flood")
            data = data[:1000]
        return data.decode(errors="replace")
