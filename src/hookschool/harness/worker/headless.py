"""The process that makes one run. A job comes in on stdin, and raw evidence goes out on stdout.

It judges nothing, because it may share a sandbox with the code under test.
"""

import json
import pickle
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from hookschool.harness.files import Files
from hookschool.harness.model.player import Player
from hookschool.harness.model.server import serve_model
from hookschool.harness.scenario import Scenario
from hookschool.harness.script import Prompt, Restart, turns
from hookschool.harness.system.supervisor import Stopped, Supervisor, confine_this_process
from hookschool.harness.worker.commands import Commands
from hookschool.harness.worker.effects import Effects, read_plain
from hookschool.harness.worker.observer import PAYLOADS, events_named_in, harness_settings
from hookschool.harness.worker.session import Session
from hookschool.harness.worker.stage import Stage, temporary_stage

_MAX_DEBUG_BYTES = 4 * 2**20


class Performance:
    def __init__(self, files: Files, scenario: Scenario, stage: Stage) -> None:
        self.supervisor = Supervisor(stage.home)
        self._files = files
        self._scenario = scenario
        self._stage = stage
        self._effects = Effects(stage, scenario.home_folder)
        self._player = Player(stage, self._effects, scenario.judge)
        self._log: list[dict[str, Any]] = []
        self._unplayed = 0
        self._service_output = ""

    def evidence(self) -> dict[str, Any]:
        self._stage.lay_out(self._files)
        try:
            with serve_model(self._player.answer) as model_url, suppress(Stopped):
                self._play(self._stage.environment(model_url))
        finally:
            self.supervisor.finish()
        self._effects.snapshot()  # the state after a call that was cut short
        self._effects.snapshot(with_home=True)
        debug_log = read_plain(self._stage.notes / "debug.log", _MAX_DEBUG_BYTES)
        payloads = read_plain(self._stage.root / PAYLOADS, _MAX_DEBUG_BYTES)
        return {
            "payloads": payloads.decode(errors="replace"),
            "log": self._log,
            "service_output": self._service_output,
            "requests": self._player.requests,
            "snapshots": self._effects.snapshots,
            "debug_log": debug_log.decode(errors="replace"),
            "unplayed": self._unplayed,
            "trouble": self.supervisor.trouble,
        }

    def _play(self, env: dict[str, str]) -> None:
        scenario, stage = self._scenario, self._stage
        observed = scenario.observe
        if observed is None:
            observed = events_named_in(self._files, scenario.settings, scenario.managed)
        settings = harness_settings(observed, stage.root)
        (stage.notes / "settings.json").write_text(json.dumps(settings))

        commands = Commands(stage, env, self.supervisor)
        commands.set_up(stage.git_setup() + scenario.setup)
        for service in scenario.services:
            commands.start_service(service)
        self._effects.snapshot()

        session: Session | None = None
        flags: Sequence[str] = ()
        for opening, replies in turns(scenario.script):
            self._player.begin_turn(replies)
            if isinstance(opening, Restart):
                if session:
                    session.close()
                session, flags = None, opening.flags
            elif isinstance(opening, Prompt):
                self._log.append({"type": "prompt", "text": opening.text, "at": time.time()})
                session = session or Session(
                    scenario, stage, env, settings, flags, self.supervisor, self._log
                )
                session.prompt(stage.real(opening.text))
                self._unplayed += self._player.unplayed
                self._effects.snapshot()
            else:
                seen, outcome = commands.run(opening)
                step = {"line": opening.line, "stdin": opening.stdin, "at": time.time()}
                after = self._effects.snapshot()
                self._log += [*seen, {"type": "shell", **step, **outcome, "snapshot": after}]
            self.supervisor.raise_if_stopped()
        if session:
            session.close()
        self._service_output = commands.service_output()
        self.supervisor.report_leftovers(spared=commands.service_sessions)


def main() -> None:
    files, scenario, deadline = pickle.load(sys.stdin.buffer)  # from our own parent
    confine_this_process()
    with temporary_stage(scenario) as stage:
        performance = Performance(files, scenario, stage)
        performance.supervisor.watch(deadline, lifeline=sys.stdin.fileno())
        evidence = stage.neutral(json.dumps(performance.evidence()))
    with suppress(BrokenPipeError):
        sys.stdout.write(evidence)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
