"""Lend this terminal to the interactive Claude Code, on a throwaway copy of some files."""

import json
import re
from dataclasses import dataclass

from hookschool.harness.choice import chosen_sandbox
from hookschool.harness.errors import HarnessError
from hookschool.harness.evidence.raw import LiveEvidence, Stop
from hookschool.harness.evidence.reader import states_of
from hookschool.harness.evidence.trouble import MESSAGES, OUR_FAULTS
from hookschool.harness.files import Files, overlay
from hookschool.harness.one_run import started
from hookschool.harness.scenario import Scenario
from hookschool.harness.system.limits import PATIENCE
from hookschool.harness.system.terminal import open_window

_LONGEST = 30 * 24 * 3600
# Claude Code's own records are its history, its hidden files and the folders in ~/.claude.
_WORTH_SHOWING_IN_HOME = re.compile(r"[^.].*|\.claude/(?!history\.jsonl)(hooks/|logs/)?[^./][^/]*")


@dataclass(frozen=True)
class LiveSession:
    """What a live session did to its copy."""

    before: Files
    after: Files
    remote_moved: bool
    trouble: str | None  # why it was cut short, in plain words


def run_live(files: Files, scenario: Scenario) -> LiveSession:
    """Returns when the user leaves. The scenario's script is not played."""
    files, sandbox = overlay(files, scenario.files), chosen_sandbox().sandbox
    with (
        open_window() as window,
        started(files, scenario, PATIENCE, sandbox, window.terminal) as (worker, job),
    ):
        evidence = worker.work(job, _LONGEST, window.show_until)
    return _read(json.loads(evidence), scenario.home_folder)


def _read(evidence: LiveEvidence, home: str) -> LiveSession:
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
    return LiveSession(before, after, pushed, _in_words(trouble) if trouble else exited)


def _in_words(trouble: Stop) -> str:
    otherwise = "Setting the project up did not finish."
    return (MESSAGES | OUR_FAULTS).get(trouble["kind"], otherwise).format(detail=trouble["detail"])
