"""Lend this terminal to the interactive Claude Code, on a throwaway copy of some files."""

import json
import pickle
import re
import subprocess
from dataclasses import dataclass

from hookschool.harness.environment import PYTHON, PYTHON_ENVIRONMENT
from hookschool.harness.errors import HarnessError
from hookschool.harness.evidence.raw import LiveEvidence, Stop
from hookschool.harness.evidence.reader import states_of
from hookschool.harness.evidence.trouble import MESSAGES, OUR_FAULTS
from hookschool.harness.files import Files, overlay
from hookschool.harness.job import Job
from hookschool.harness.scenario import Scenario
from hookschool.harness.system.jail import read_only_command
from hookschool.harness.system.limits import PATIENCE
from hookschool.harness.system.terminal import borrowed_terminal

# Claude Code's own records are its history, its hidden files and the folders in ~/.claude.
_WORTH_SHOWING_IN_HOME = re.compile(r"[^.].*|\.claude/(?!history\.jsonl)(hooks/|logs/)?[^./][^/]*")


@dataclass(frozen=True)
class LiveSession:
    """What a live session did to its copy."""

    before: Files
    after: Files
    remote_moved: bool
    trouble: str | None  # why it was cut short, in plain words
    confined: bool  # so that it could change nothing but its copy


def run_live(files: Files, scenario: Scenario) -> LiveSession:
    """Returns when the user leaves. The scenario's script is not played."""
    sandbox = read_only_command(terminal=True)
    command = [*sandbox, *PYTHON, "-m", "hookschool.harness.worker.live"]
    job = Job(overlay(files, scenario.files), scenario, PATIENCE, own_network=bool(sandbox))
    # Leaving the block, or dying, closes the worker's stdin. That tells it to end everything.
    with (
        borrowed_terminal() as terminal,
        subprocess.Popen(
            command,
            env=PYTHON_ENVIRONMENT,
            cwd="/",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=(terminal.keyboard, terminal.screen),
            process_group=0,
        ) as worker,
    ):
        assert worker.stdin is not None
        assert worker.stdout is not None
        try:
            worker.stdin.write(pickle.dumps((job, terminal)))
            worker.stdin.flush()
            evidence = worker.stdout.read()
        except KeyboardInterrupt:
            worker.communicate()
            raise
    if not evidence:
        raise HarnessError("The live session ended without a record.")
    return _read(json.loads(evidence), scenario.home_folder, confined=bool(sandbox))


def _read(evidence: LiveEvidence, home: str, confined: bool) -> LiveSession:
    trouble, status = evidence["stopped"], evidence["status"]
    if trouble and status is None:
        raise HarnessError(f"The session could not start. {_in_words(trouble)}")
    before, after = (
        {
            name: file
            for name, file in state.items()
            if not name.startswith(home) or _WORTH_SHOWING_IN_HOME.fullmatch(name[len(home) :])
        }
        for state in states_of(evidence["snapshots"])
    )
    exited = f"Claude Code exited with status {status}." if status else None
    pushed = evidence["snapshots"][-1]["remote_moved"]
    return LiveSession(before, after, pushed, _in_words(trouble) if trouble else exited, confined)


def _in_words(trouble: Stop) -> str:
    otherwise = "Setting the project up did not finish."
    return (MESSAGES | OUR_FAULTS).get(trouble["kind"], otherwise).format(detail=trouble["detail"])
