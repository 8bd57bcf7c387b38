"""Load the exercise that a grader's file defines."""

import hashlib
import sys
from pathlib import Path
from types import ModuleType

from hookschool.grading import Exercise


def load_exercise(path: Path) -> Exercise:
    # Two courses may each have a grader of this name.
    module = ModuleType(f"grader_{hashlib.sha256(bytes(path)).hexdigest()[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # where dataclasses look for it
    exec(compile(path.read_bytes(), path, "exec", optimize=0), module.__dict__)
    exercise: Exercise = module.exercise
    return exercise
