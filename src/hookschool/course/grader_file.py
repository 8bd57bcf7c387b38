"""Load the exercise or the family that a grader's file defines."""

import builtins
import hashlib
import re
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import Any

from hookschool import grading
from hookschool.course.errors import CourseError, fault_at
from hookschool.course.toml_grader import read_exercise, read_hidden
from hookschool.grading.crashes import summary_of, traceback_of
from hookschool.harness import Changes
from hookschool.manifests import suggestion


def grader_in(folder: Path, name: str) -> Path:
    """NAME.toml, or else NAME.py, which need not exist."""
    cases, code = folder / f"{name}.toml", folder / f"{name}.py"
    if cases.is_file() and code.is_file():
        raise fault_at(cases, 1, f"There is {code.name} too. Keep only one of them.")
    return cases if cases.is_file() else code


def load_exercise(path: Path, starter: Collection[str]) -> grading.Exercise:
    if path.suffix == ".toml":
        return checked(read_exercise(path), path, starter)
    return checked(getattr(load_module(path), "exercise", None), path, starter)


def load_family(path: Path) -> grading.Family[Any]:
    family = getattr(load_module(path), "family", None)
    if not isinstance(family, grading.Family):
        message = "The file defines no `family`. Write `family = Family(...)`."
        raise fault_at(path, _line_of(path, r"^family\b|\bFamily\("), message)
    return family


def load_hidden(path: Path, grader: Path) -> grading.Hidden:
    """It may import its grader by name, as well as the course's helpers."""
    if path.suffix == ".toml":
        return read_hidden(path, grader)
    with faults_in(path, path.parents[2]):
        hidden = getattr(_Importer(path.parents[2], grader).load(path), "hidden", None)
    if not isinstance(hidden, grading.Hidden) or not hidden.criteria:
        message = (
            "The file defines no hidden criterion. Write `hidden = Hidden(worth=0.25)`, "
            "then add one with `@hidden.passes_when(...)`."
        )
        raise fault_at(path, _line_of(path, r"^hidden\b|\bHidden\("), message)
    return hidden


def load_solver(path: Path) -> Callable[[Any], Changes]:
    solver: Callable[[Any], Changes] | None = getattr(load_module(path), "solution", None)
    if not callable(solver):
        message = "The file defines no `solution`. Write `def solution(plan):`, to return files."
        raise fault_at(path, 1, message)
    return solver


def load_module(path: Path) -> ModuleType:
    with faults_in(path):
        return _Importer(path.parents[1]).load(path)


@contextmanager
def faults_in(path: Path, graders: Path | None = None) -> Iterator[None]:
    """Turn a crash of a course's own code into a message with its file and line."""
    try:
        yield
    except CourseError:
        raise
    except (Exception, SystemExit) as error:
        raise _crash(path, graders or path.parents[1], error) from error


def checked(exercise: object, path: Path, starter: Collection[str]) -> grading.Exercise:
    if not isinstance(exercise, grading.Exercise):
        message = "The grader defines no `exercise`. Write `exercise = Exercise(...)`."
        raise fault_at(path, _line_of(path, r"^exercise\b|\bExercise\("), message)
    if all(criterion.control for criterion in exercise.criteria):
        how = "with `@exercise.passes_when(...)`, without `control=True`"
        if path.suffix == ".toml":
            how = "without `control = true`"
        message = f"The exercise has no criterion that takes any work to meet. Add one {how}."
        raise fault_at(path, _line_of(path, r"^(exercise|control)\b"), message)
    for name in exercise.supplied:
        if name not in starter:
            advice = suggestion(name, starter, "Add it there, or take it out of the list.")
            message = f"`supplied` names `{name}`, which is not in the starter. {advice}"
            raise fault_at(path, _line_of(path, r"\bsupplied\b"), message)
    return exercise


class _Importer:
    """Lets a grader import its own course's helpers, and never another's of the same name.

    Sources are read afresh, so a running kernel sees an edit, and `python -O` drops no assert.
    """

    def __init__(self, graders: Path, grader: Path | None = None) -> None:
        """A `grader` can be imported too, and brings the helpers of the course that wrote it."""
        self._helpers = {path.stem: path for path in graders.glob("*.py")}
        self._grader = grader
        self._loaded: dict[Path, ModuleType] = {}

    def load(self, path: Path) -> ModuleType:
        if path not in self._loaded:
            module = ModuleType(f"grader_{hashlib.sha256(bytes(path)).hexdigest()[:16]}")
            vars(module).update(
                __file__=str(path), __builtins__={**vars(builtins), "__import__": self._import}
            )
            self._loaded[path] = module
            sys.modules[module.__name__] = module  # where dataclasses look for it
            exec(compile(path.read_bytes(), path, "exec", optimize=0), vars(module))
        return self._loaded[path]

    def _import(self, name: str, *args: Any, **options: Any) -> ModuleType:
        if name in self._helpers:
            return self.load(self._helpers[name])
        if self._grader and f"{name}.py" == self._grader.name:
            return load_module(self._grader)
        return __import__(name, *args, **options)


def _crash(grader: Path, folder: Path, error: BaseException) -> CourseError:
    places = [(frame.filename, frame.lineno) for frame in extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    own = [(Path(name), line) for name, line in places if Path(name).is_relative_to(folder)]
    path, line = own[-1] if own else (grader, 1)
    message = f"The grader cannot be loaded: {summary_of(error)}. {_advice(error)}"
    fault = fault_at(path, line or 1, message)
    fault.traceback = traceback_of(error)
    return fault


def _advice(error: BaseException) -> str:
    match error:
        case SyntaxError():
            return "Correct this line, or the one before it."
        case NameError(name=str(name)) if name in grading.__all__:
            return f"Import `{name}` from `hookschool.grading`."
        case ImportError(name="hookschool.grading"):
            wanted = re.findall(r"'(\w+)'", str(error)) or [""]
            return suggestion(wanted[0], grading.__all__, "Its `__all__` lists what it has.")
        case ImportError():
            return "A helper goes at the top of graders/, and is imported by its plain name."
    return "`hookschool course check` shows the traceback."


def _line_of(path: Path, pattern: str) -> int:
    lines = enumerate(path.read_text(encoding="utf-8-sig", errors="replace").split("\n"), 1)
    return next((number for number, line in lines if re.search(pattern, line)), 1)
