"""Host the interactive Claude Code in a terminal, and note what it changed."""

import json
import math
import signal
import subprocess
from contextlib import suppress

from hookschool.harness.evidence.raw import LiveEvidence
from hookschool.harness.job import Job
from hookschool.harness.model.live import LiveModel
from hookschool.harness.model.server import serve_model
from hookschool.harness.scenario import Scenario
from hookschool.harness.system.supervisor import Stopped, Supervisor
from hookschool.harness.system.terminal import Terminal
from hookschool.harness.worker.commands import Commands
from hookschool.harness.worker.effects import Effects
from hookschool.harness.worker.repository import git_setup
from hookschool.harness.worker.session import claude_command
from hookschool.harness.worker.stage import Stage, ignoring_parents

# Only the interactive Claude Code does these things, and each would reach outside the copy.
_ENVIRONMENT = {
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",  # a download, then a git clone
    "CLAUDE_CODE_DISABLE_AGENT_VIEW": "1",  # starts a daemon
    "CLAUDE_CODE_AUTO_CONNECT_IDE": "false",
    "CLAUDE_CODE_IDE_SKIP_AUTO_INSTALL": "1",
    "DISABLE_UPDATES": "1",
    "DISABLE_LOGIN_COMMAND": "1",
    "DISABLE_LOGOUT_COMMAND": "1",
    # Requests that the learner did not make.
    "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION": "false",
    "CLAUDE_CODE_ENABLE_AWAY_SUMMARY": "0",
    # The course's introduction stays on the screen, and so does the session afterwards.
    "CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN": "1",
}
_SETTINGS = {
    "disableAutoMode": "disable",  # it asks a model whether each call is safe
    "disableDeepLinkRegistration": "disable",  # it would register this copy with the desktop
    "spinnerTipsEnabled": False,
    "theme": "auto",
}


def _answer_first_questions(stage: Stage, key: str) -> None:
    answers = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": [key[-20:]]}}
    config = stage.home / ".claude.json"
    config.write_text(json.dumps(json.loads(config.read_bytes()) | answers))


def _set_up(scenario: Scenario, stage: Stage, env: dict[str, str], supervisor: Supervisor) -> None:
    commands = Commands(stage, env, supervisor)
    commands.set_up(git_setup(stage.remote) + scenario.setup)
    for service in scenario.services:
        commands.start_service(service)
    supervisor.patience = math.inf  # the learner may stay as long as they like


def host(job: Job, stage: Stage, supervisor: Supervisor, terminal: Terminal) -> LiveEvidence:
    scenario = job.scenario
    signal.signal(signal.SIGHUP, lambda *_: None)  # the lifeline ends us, after we have cleaned up
    terminal.take()
    effects = Effects(stage, scenario.home_folder)
    stage.lay_out(job.files)
    status = None
    try:
        with serve_model(LiveModel(stage.cwd, scenario.judge).answer) as url, suppress(Stopped):
            env = stage.environment(url) | _ENVIRONMENT | terminal.variables
            _set_up(scenario, stage, env, supervisor)
            _answer_first_questions(stage, env["ANTHROPIC_API_KEY"])
            effects.snapshot(with_home=True)
            command = claude_command(scenario, stage, ignoring_parents(stage.root) | _SETTINGS)
            claude = subprocess.Popen(
                [*command, *map(stage.real.text, scenario.flags)],
                cwd=stage.cwd,
                env=env,
                stdin=terminal.device,
                stdout=terminal.device,
                stderr=terminal.device,
                process_group=0,
            )
            status = terminal.wait_for(claude.pid)
    finally:
        supervisor.finish()
    effects.snapshot(with_home=True)
    return {"snapshots": effects.snapshots, "stopped": supervisor.stopped, "status": status}
