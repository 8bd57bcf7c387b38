"""Hand work in, grade a class, and build the Gradescope autograder."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
