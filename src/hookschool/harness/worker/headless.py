"""Play a scenario's script on the headless Claude Code, and gather the evidence."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from hookschool.harness.evidence.raw import Evidence, Message
from hookschool.harness.job import Job
from hookschool.harness.model.scripted import ScriptedModel
from hookschool.harness.model.server import serve_model
from hookschool.harness.script import Cut, Prompt, Reply, Restart, turns
from hookschool.harness.settings import combine
from hookschool.harness.system.supervisor import Stopped, Supervisor
from hookschool.harness.worker.commands import Commands
from hookschool.harness.worker.dry_shell import dry_shell_settings
from hookschool.harness.worker.effects import Effects
from hookschool.harness.worker.growing_file import GrowingFile
from hookschool.harness.worker.hook_player import HookPlayer
from hookschool.harness.worker.observer import events_named_in, observer_settings
from hookschool.harness.worker.repository import git_setup
from hookschool.harness.worker.session import Session
from hookschool.harness.worker.stage import Stage, ignoring_parents
from hookschool.harness.worker.traces import Traces
from hookschool.harness.worker.unreported_output import output_kept, wrapper_env


class HeadlessRun:
    def __init__(self, job: Job, stage: Stage, supervisor: Supervisor) -> None:
        self.supervisor = supervisor
        self._files = job.files
        self._scenario = scenario = job.scenario
        self._stage = stage
        self._effects = Effects(stage, scenario.home_folder, scenario.site)
        self._model = ScriptedModel(stage, self._effects, scenario.judge)
        self._log: list[Message] = []
        self._debug_log = GrowingFile(stage.notes / "debug.log")
        self._payloads = GrowingFile(stage.payloads)
        hidden = scenario.hidden_hooks
        self._player = HookPlayer(hidden, stage.project) if hidden else None
        self._session: Session | None = None
        self._unplayed = 0
        self._service_output = ""
        self._traces = Traces(scenario.site)

    def evidence(self) -> Evidence:
        self._stage.lay_out(self._files)
        try:
            with serve_model(self._answer) as model_url, suppress(Stopped):
                self._play(self._stage.environment(model_url))
        finally:
            self.supervisor.finish()
        self._effects.snapshot()  # the state after a call that was cut short
        self._effects.snapshot(with_home=True)
        return {
            "payloads": self._payloads.text(),
            "log": self._log,
            "service_output": self._service_output,
            "requests": self._model.requests,
            "snapshots": self._effects.snapshots,
            "debug_log": self._debug_log.text(),
            "unplayed": self._unplayed,
            "debug_log_whole": self._debug_log.is_whole,
            "printed": output_kept(self._stage.notes),
            "rehearsals": self._player.rehearsals if self._player else [],
            "traces": self._traces.look(),
            "refusals": self.supervisor.refusals,
            "stopped": self.supervisor.stopped,
            "clock": self.supervisor.clock.readings,
        }

    def _answer(self, request: dict[str, Any]) -> tuple[Reply, str]:
        self.supervisor.note_progress()
        self._traces.look()
        self._debug_log.catch_up()
        self._payloads.catch_up()
        reply, call_id = self._model.answer(request)
        if isinstance(reply, Cut) and self._session:
            self._session.stop_waiting()
        return reply, call_id

    def _play(self, env: dict[str, str]) -> None:
        scenario, stage = self._scenario, self._stage
        if self._player:
            env |= self._player.environment
        observed = scenario.observe
        if observed is None:
            observed = events_named_in(self._files, scenario.settings, scenario.managed)
        settings = observer_settings(observed, stage.payloads) | ignoring_parents(stage.root)
        if scenario.dry_shell:
            settings |= dry_shell_settings(stage.notes)
            env |= settings["env"]  # for a Claude Code that a program starts
        if scenario.overhear:
            settings = combine(settings, {"env": wrapper_env(stage.notes)})
        (stage.notes / "settings.json").write_text(json.dumps(settings))

        commands = Commands(stage, env, self.supervisor)
        if not scenario.site:
            commands.set_up(git_setup(stage.remote) + scenario.setup)
        elif scenario.setup:
            commands.set_up(scenario.setup)
        for service in scenario.services:
            commands.start_service(service)
        self.supervisor.open_ports()
        self._effects.snapshot()

        session: Session | None = None
        flags: Sequence[str] = ()
        for opening, replies in turns(scenario.script):
            self._model.begin_turn(opening, replies)
            self.supervisor.note_progress()
            if isinstance(opening, Restart):
                if session:
                    session.close()
                session, flags = None, opening.flags
            elif isinstance(opening, Prompt):
                self._log.append({"type": "prompt", "text": opening.text, "at": time.time()})
                self._session = session = session or Session(
                    scenario, stage, env, settings, flags, self.supervisor, self._log
                )
                session.prompt(stage.real.text(opening.text))
                self._unplayed += self._model.unplayed
                self._effects.snapshot()
            else:
                # The tap fits the pinned SDK alone, and a real project brings its own.
                seen, outcome = commands.run(opening, self._model.was_asked, not scenario.site)
                step = {"line": opening.line, "stdin": opening.stdin, "at": time.time()}
                after = self._effects.snapshot()
                if seen:
                    seen.append({"type": "program_ended", "at": step["at"]})
                self._log += [*seen, {"type": "shell", **step, **outcome, "snapshot": after}]
            self.supervisor.raise_if_stopped()
        if session and isinstance(cut := scenario.script[-1], Cut):
            self.supervisor.wait_for_hooks(cut.wait, spared=commands.setup_sessions)
            session.kill()
        elif session:
            session.close()
        self._service_output = commands.service_output()
        if not scenario.site:  # a real project's hooks may well start a daemon
            self.supervisor.report_leftovers(spared=commands.service_sessions)
