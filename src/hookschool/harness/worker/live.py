"""The process behind a live session. A job comes in on stdin, and what changed goes out on stdout.

It stands apart from the terminal's signals, so it can clean up however the session ends.
"""

import json
import math
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

from hookschool.harness.files import Files
from hookschool.harness.interactive import Terminal
from hookschool.harness.model.improviser import Improviser
from hookschool.harness.model.server import serve_model
from hookschool.harness.runner import DEADLINE
from hookschool.harness.scenario import Scenario
from hookschool.harness.system.supervisor import Stopped, Supervisor, confine_this_process
from hookschool.harness.worker.commands import Commands
from hookschool.harness.worker.effects import Effects
from hookschool.harness.worker.observer import harness_settings
from hookschool.harness.worker.session import claude_command
from hookschool.harness.worker.stage import Stage, temporary_stage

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
    """The learner may stay as long as they like, but this part has the usual deadline."""
    overdue = threading.Timer(DEADLINE, supervisor.stop, ["deadline"])
    overdue.start()
    try:
        commands = Commands(stage, env, supervisor)
        commands.set_up(stage.git_setup() + scenario.setup)
        for service in scenario.services:
            commands.start_service(service)
    finally:
        overdue.cancel()


def _host(files: Files, scenario: Scenario, stage: Stage, terminal: Terminal) -> dict[str, Any]:
    supervisor = Supervisor(stage.home)
    supervisor.watch(math.inf, lifeline=sys.stdin.fileno())
    effects = Effects(stage, scenario.home_folder)
    stage.lay_out(files)
    status = None
    try:
        with serve_model(Improviser(stage.cwd, scenario.judge).answer) as url, suppress(Stopped):
            env = stage.environment(url) | _ENVIRONMENT | terminal.variables
            _set_up(scenario, stage, env, supervisor)
            _answer_first_questions(stage, env["ANTHROPIC_API_KEY"])
            effects.snapshot(with_home=True)
            command = claude_command(scenario, stage, harness_settings([], stage.root) | _SETTINGS)
            status = subprocess.call(
                [*command, *map(stage.real, scenario.flags)],
                cwd=stage.cwd,
                env=env,
                stdin=terminal.keyboard,
                stdout=terminal.screen,
                stderr=terminal.screen,
                process_group=terminal.foreground,  # where resizes and Ctrl-Z arrive
            )
    finally:
        supervisor.finish()
    effects.snapshot(with_home=True)
    return {"snapshots": effects.snapshots, "trouble": supervisor.trouble, "status": status}


def main() -> None:
    files, scenario, terminal = pickle.load(sys.stdin.buffer)  # from our own parent
    confine_this_process()
    with temporary_stage(scenario) as stage:
        evidence = stage.neutral(json.dumps(_host(files, scenario, stage, terminal)))
    with suppress(BrokenPipeError):
        sys.stdout.write(evidence)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
