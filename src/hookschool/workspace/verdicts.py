"""Each exercise's last report, so that an unchanged answer is not run again.

They can be thrown away: what cannot be read is graded again.
"""

import io
import pickle
import sys
import zlib
from contextlib import suppress
from dataclasses import is_dataclass, replace
from functools import cached_property
from pathlib import PosixPath
from types import MappingProxyType
from typing import Any

from hookschool.course import Entry
from hookschool.grading import Report
from hookschool.harness import Files, HarnessError, Runner, chosen_sandbox, write_whole
from hookschool.workspace.folder import Workspace
from hookschool.workspace.verdict_keys import VerdictKeys

FOLDER = ".hookschool/verdicts"
_RECORDS = ("hookschool.harness.", "hookschool.grading.report")


class Verdicts:
    """With `again`, every answer is run, and its report replaces the one that was known."""

    def __init__(self, workspace: Workspace, runner: Runner, *, again: bool = False) -> None:
        self.workspace, self._runner, self._again = workspace, runner, again

    def grade(self, entry: Entry, files: Files, *, run_starter: bool = False) -> Report:
        if not entry.needs_a_run(files, run_starter=run_starter) or self._keys is None:
            return entry.grade_shown(files, self._runner, run_starter=run_starter)
        path, key = self.workspace.root / FOLDER / entry.id, self._keys.key(entry, files).encode()
        with suppress(Exception), path.open("rb") as file:  # a damaged pickle can raise anything
            if not self._again and file.read(len(key)) == key:
                known: Report = _Records(io.BytesIO(zlib.decompress(file.read()))).load()
                return replace(known, recalled=True)
        report = entry.grade_shown(files, self._runner, run_starter=run_starter)
        if report.status != "error" and not self._runner.is_cancelled:
            with suppress(OSError):  # a read-only workspace can still be checked
                write_whole(path, key + zlib.compress(_pickled(report), 1))
        return report

    @cached_property
    def _keys(self) -> VerdictKeys | None:
        """Outside a whole sandbox a run can depend on any file, so no key could cover it."""
        with suppress(HarnessError):  # the run will report it
            if (choice := chosen_sandbox()).is_whole:
                return VerdictKeys(self.workspace.course, choice.sandbox)
        return None


def _pickled(report: Report) -> bytes:
    pickler = pickle.Pickler(data := io.BytesIO())
    pickler.dispatch_table = {MappingProxyType: lambda view: (dict, (dict(view),))}
    pickler.dump(report)
    return data.getvalue()


class _Records(pickle.Unpickler):
    """A workspace may come from somebody else, so its files must not be able to call anything."""

    def find_class(self, module: str, name: str) -> Any:
        found = getattr(sys.modules.get(module), name, None)
        if found in (dict, PosixPath) or (module.startswith(_RECORDS) and is_dataclass(found)):
            return found
        raise pickle.UnpicklingError(f"{module}.{name} is no part of a report")
