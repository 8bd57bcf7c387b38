"""Grade a workspace's exercises, on all cores."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from hookschool.course import Entry
from hookschool.grading import Report
from hookschool.grading.judging import refused
from hookschool.harness import Files, Runner, TreeRefused
from hookschool.workspace.folder import Workspace
from hookschool.workspace.progress import record


def check(
    workspace: Workspace, entries: Sequence[Entry], on_done: Callable[[], object] = lambda: None
) -> list[Report]:
    """An untouched starter is run only when it is the one exercise asked for."""

    def check_one(entry: Entry) -> Report:
        report = _check(workspace, entry, runner, run_starter=len(entries) == 1)
        on_done()
        return report

    runner = Runner()
    return runner.map(check_one, entries)


def _check(workspace: Workspace, entry: Entry, runner: Runner, run_starter: bool) -> Report:
    try:
        files = workspace.files(entry)
    except TreeRefused as refusal:
        return refused(entry.id, entry.exercise, str(refusal), "files past the limits")
    report = hard_coded_path(workspace, entry, files) or entry.grade(
        files, runner, run_starter=run_starter
    )
    with suppress(OSError):  # a read-only workspace can still be checked
        record(workspace, files, report)
    return report


def hard_coded_path(workspace: Workspace, entry: Entry, files: Files) -> Report | None:
    """Object to a file that would reach out of the run's copy, and so pass only on this machine."""
    folder = str(workspace.root / entry.folder)
    for name, file in files.items():
        is_code = file.executable or name.endswith((".json", ".sh", ".py"))
        lines = (line for line in file.text.splitlines() if not line.lstrip().startswith("#"))
        if is_code and any(folder in line and "hook_event_name" not in line for line in lines):
            reason = (
                f"`{name}` holds the full path of this exercise's folder, so it would work nowhere "
                "else. The check runs a copy, as a teammate would. "
                'Use `"$CLAUDE_PROJECT_DIR"` instead.'
            )
            return refused(entry.id, entry.exercise, reason, "hard-coded path")
    return None
