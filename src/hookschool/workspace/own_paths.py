"""Name the cause when an answer holds a path that exists only on the learner's machine."""

import json
import re
import sys
from dataclasses import replace
from pathlib import Path

from hookschool.course import Entry
from hookschool.grading import Report
from hookschool.harness import File, Files
from hookschool.workspace.folder import Workspace
from hookschool.workspace.verdicts import Verdicts

HARD_CODED = "hard-coded path"
# Put before a path, it leads nowhere, and not even root can create it.
_NOWHERE = "/proc/another-machine"
_ON_EVERY_MACHINE = ("/", "/tmp", "/usr", "/usr/local")


def _own_folders(workspace: Workspace, entry: Entry) -> dict[str, str]:
    """Each spelling of each folder, with what it is and what to use in its place."""
    python = "your own Python. Write plain `python3`, or `#!/usr/bin/env python3` on a first line."
    folders = {
        Path(sys.prefix): python,
        Path(sys.base_prefix): python,
        workspace.root: 'your workspace. Use `"$CLAUDE_PROJECT_DIR"` instead.',
        Path.home(): 'your home folder. Keep to `"$CLAUDE_PROJECT_DIR"`, or remove the line.',
    }
    spellings = {}
    for folder, advice in folders.items():
        for path in {str(folder), str(folder.resolve())} - set(_ON_EVERY_MACHINE):
            if not any(f"{path}/" in file.text for file in entry.starter.values()):
                for spelt in (path, json.dumps(path)[1:-1], *_with_escaped_spaces(path)):
                    spellings[f"{spelt}/"] = advice
    return spellings


def _with_escaped_spaces(path: str) -> tuple[str, str]:
    """As a shell script has it, and as a command in JSON does."""
    return path.replace(" ", "\\ "), path.replace(" ", "\\\\ ")


def _pattern(folders: dict[str, str]) -> re.Pattern[str]:
    longest_first = sorted(folders, key=len, reverse=True)
    return re.compile(rf"(?<![\w.~/}})-])({'|'.join(map(re.escape, longest_first)) or '(?!)'})")


def _is_prose(name: str) -> bool:
    return name.endswith((".md", ".txt"))


def _own_paths(workspace: Workspace, entry: Entry, files: Files) -> dict[str, str]:
    """The files that name a folder of the learner's own, each with a sentence that says so."""
    folders = _own_folders(workspace, entry)
    pattern = _pattern(folders)
    return {
        name: f"`{name}` holds the full path of {folders[found[1]]}"
        for name, file in files.items()
        if not _is_prose(name)
        and (found := pattern.search(re.sub(r"(?m)^[ \t]*#(?!!).*", "", file.text)))
    }


def grade_as_elsewhere(
    verdicts: Verdicts, entry: Entry, files: Files, *, run_starter: bool = False
) -> Report:
    """Such a path costs what it would cost there: nothing, in a file that is never used."""
    workspace = verdicts.workspace
    causes = _own_paths(workspace, entry, files)
    if not causes:
        return verdicts.grade(entry, files, run_starter=run_starter)
    pattern = _pattern(_own_folders(workspace, entry))
    moved = {name: _led_nowhere(files[name], pattern) for name in causes}
    return _explained(verdicts.grade(entry, {**files, **moved}), causes)


def _led_nowhere(file: File, pattern: re.Pattern[str]) -> File:
    text = pattern.sub(rf"{_NOWHERE}\1", file.data.decode(errors="surrogateescape"))
    return replace(file, data=text.encode(errors="surrogateescape"))


def _explained(report: Report, causes: dict[str, str]) -> Report:
    """Blame the paths only if a run stumbled over one."""
    evidence = [verdict.detail for verdict in report.criteria]
    for run in report.runs:
        evidence += [run.service_output, *(shell.stderr for shell in run.shells)]
        evidence += [f"{hook.command} {hook.stderr}" for hook in run.hooks]
        # A shell blames the script when it is the script's `#!` line that leads nowhere.
        unstarted = "".join(hook.stderr for hook in run.hooks if hook.exit_code in (126, 127))
        evidence += [f.text.partition("\n")[0] for n, f in run.given.items() if n in unstarted]
    if not any(_NOWHERE in text for text in evidence):
        return report
    criteria = (replace(v, detail=v.detail.replace(_NOWHERE, "")) for v in report.criteria)
    why = "That path exists on no other machine, so the check treats it as missing."
    cause = "\n".join([*causes.values(), why])
    return with_cause(replace(report, criteria=tuple(criteria)), cause, HARD_CODED)


def with_cause(report: Report, cause: str, mistake: str) -> Report:
    """Put a cause that the grader could not know at the top of the first failure, if any."""
    criteria = list(report.criteria)
    for at, verdict in enumerate(criteria):
        if not verdict.passed and not verdict.skipped:
            criteria[at] = replace(verdict, detail=f"{cause}\n{verdict.detail}", mistake=mistake)
            break
    return replace(report, criteria=tuple(criteria))
