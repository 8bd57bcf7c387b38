"""The process that makes one run. A job comes in on stdin, and raw evidence goes out on stdout.

It judges nothing, because it shares a sandbox with the code under test.
"""

import json
import os
import pickle
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from hookschool.harness.files import remove_tree
from hookschool.harness.job import ASLEEP, Job
from hookschool.harness.sandbox.backend import UNCONFINED, Enclosure
from hookschool.harness.system.processes import confine_this_process
from hookschool.harness.system.supervisor import Supervisor
from hookschool.harness.worker.headless import HeadlessRun
from hookschool.harness.worker.stage import Stage, stage_for


def _say_asleep() -> None:
    with suppress(BrokenPipeError):
        os.write(sys.stdout.fileno(), ASLEEP)


def _evidence(job: Job, stage: Stage, enclosure: Enclosure) -> object:
    supervisor = Supervisor(stage.root, job.patience, enclosure, job.sandbox.can_mount)
    supervisor.watch(lifeline=sys.stdin.fileno())
    if job.terminal is None:
        supervisor.on_sleep = _say_asleep
        return HeadlessRun(job, stage, supervisor).evidence()
    from hookschool.harness.worker.live import host

    return host(job, stage, supervisor, job.terminal)


def main() -> None:
    try:
        job: Job = pickle.load(sys.stdin.buffer)  # from our own parent
    except EOFError:  # a spare that was not needed
        return
    root = Path(tempfile.mkdtemp(prefix="hookschool-", dir=job.scratch)).resolve()
    try:
        enclosure = job.sandbox.enter(job.policy, root)
        # In a run inside a run, the outer one's gate has to be able to read our calls.
        confine_this_process(private=job.sandbox != UNCONFINED)
        stage = stage_for(job, root)
        evidence = json.dumps(stage.neutral.within(_evidence(job, stage, enclosure)))
    finally:
        with suppress(OSError):
            remove_tree(root)
    with suppress(BrokenPipeError):
        sys.stdout.write(evidence)
        sys.stdout.flush()
    os._exit(0)  # the caller is waiting, and nothing is left to tidy
