"""A stand-in for a real project and its user's home, in which hooks may do as they like."""

from hookschool.testing.stand_in.copies import Copy
from hookschool.testing.stand_in.pool import StandIn

__all__ = ["Copy", "StandIn"]
