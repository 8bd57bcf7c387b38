"""Test a real project's hooks, by playing cases in a stand-in for the project."""

from hookschool.testing.running import run_cases
from hookschool.testing.stand_in import StandIn

__all__ = ["StandIn", "run_cases"]
