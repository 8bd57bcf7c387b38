"""Faults that a run shows."""
