"""What a worker is asked to do."""

from dataclasses import dataclass

from hookschool.harness.files import Files
from hookschool.harness.scenario import Scenario


@dataclass(frozen=True)
class Job:
    files: Files
    scenario: Scenario
    patience: float
    jailed: bool = False
    own_network: bool = False  # so every port is free
