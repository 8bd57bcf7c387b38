"""What a worker is asked to do."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from hookschool.harness.files import Files
from hookschool.harness.sandbox.backend import Sandbox
from hookschool.harness.sandbox.policy import Policy
from hookschool.harness.scenario import Scenario

if TYPE_CHECKING:
    from hookschool.harness.system.terminal import Terminal

# A worker sends it ahead of its evidence, when its run first only sleeps.
ASLEEP = b"\n"


@dataclass(frozen=True)
class Job:
    files: Files
    scenario: Scenario
    patience: float
    sandbox: Sandbox
    policy: Policy
    scratch: Path  # where it makes the run's folder
    terminal: "Terminal | None" = None  # for a live session, which plays no script
