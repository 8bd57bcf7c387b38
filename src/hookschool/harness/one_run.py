"""Start a worker in its sandbox, and read the record of its run."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from hookschool.harness.errors import HarnessError
from hookschool.harness.evidence.reader import read_evidence
from hookschool.harness.files import Files
from hookschool.harness.job import Job
from hookschool.harness.record import Run
from hookschool.harness.sandbox.backend import Sandbox
from hookschool.harness.sandbox.policy import Mount, Policy
from hookschool.harness.scenario import Scenario
from hookschool.harness.system.launch import Worker, take_worker
from hookschool.harness.system.terminal import Terminal

_MANAGED_SETTINGS = Path("/etc/claude-code/managed-settings.json")


@contextmanager
def started(
    files: Files,
    scenario: Scenario,
    patience: float,
    sandbox: Sandbox,
    terminal: Terminal | None = None,
) -> Iterator[tuple[Worker, Job]]:
    with ExitStack() as stack:
        policy = _policy_for(scenario, sandbox, stack)
        scratch = sandbox.scratch_for(policy)
        job = Job(dict(files), scenario, patience, sandbox, policy, scratch, terminal)
        words = stack.enter_context(sandbox.launcher(policy))
        lent = (terminal.device, terminal.suspensions) if terminal else ()
        yield take_worker(words, sandbox.user_for(policy), lent), job


def record_of(evidence: bytes, files: Files, scenario: Scenario) -> Run:
    try:
        return read_evidence(json.loads(evidence), files, scenario)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise HarnessError(f"The record of the run cannot be read: {error!r}") from error


def _policy_for(scenario: Scenario, sandbox: Sandbox, stack: ExitStack) -> Policy:
    policy = scenario.site.policy if scenario.site else Policy()
    if claude := scenario.claude:
        package = (up for up in claude.parents if up.parent.name == "@anthropic-ai")
        policy = replace(policy, readable=(*policy.readable, next(package, claude)))
    if scenario.managed is None:
        return policy
    if not sandbox.can_mount:
        raise HarnessError(
            f"Managed settings lie in {_MANAGED_SETTINGS.parent}, and only bubblewrap can give a "
            "run a copy of that folder."
        )
    folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="hookschool-"))
    managed = Path(folder, _MANAGED_SETTINGS.name)
    managed.write_text(json.dumps(scenario.managed))
    return replace(policy, mounts=(*policy.mounts, Mount("read_only", managed, _MANAGED_SETTINGS)))
