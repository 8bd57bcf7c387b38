"""The third boundary: did the command really run?"""

import re
from collections.abc import Iterator
from http import HTTPStatus

from hookschool.diagnosis.files.programs import not_installed
from hookschool.diagnosis.files.starting import script_faults
from hookschool.harness import HookRun
from hookschool.project.crashes import crash_behind_block
from hookschool.project.finding import Finding, Place, quote
from hookschool.project.handler import Handler
from hookschool.project.project import Project
from hookschool.project.scripts import (
    place_in_source,
    place_in_text,
    place_in_traceback,
    script_of,
)

_NOT_FOUND = re.compile(
    r"([^\s:]+): (?:command )?not found|env: \W?([\w.+-]+)\W?: No such file"
    r"|([^\s:]+): bad interpreter|Executable not found in \$PATH: \"([^\"]+)"
)
# After one of these, bash abandons the command and goes on, so the script may still exit 0.
_BAD_NUMBER = re.compile(
    r": line (\d+): ((?s:.{0,200}?)(?:syntax error in expression|integer (?:expression )?expected"
    r"|unary operator expected))"
)
_THROWN = re.compile(r"(?ms)^(\w*Error\b[^\n]*).*^\s+at ")
_BASH_ONLY = re.compile(r"\[\[: not found|redirection unexpected|Bad substitution|-o pipefail")


def execution_faults(project: Project, hook: HookRun) -> Iterator[Finding]:
    handler = project.handler_of(hook)
    gave_up = crash_behind_block(project, hook)
    causes = list(_causes(project, handler, hook))
    if not causes and hook.exit_code in (126, 127):
        problem = f"A command could not be started (exit {hook.exit_code}): {quote(hook.stderr)}."
        place = handler.place() if handler else Place()
        causes.append(Finding("execution", "could not start", place, problem, "Check its path."))
    for finding in causes:
        if gave_up:
            problem = f"The hook crashed, and the crash only looks like a block. {finding.problem}"
            yield Finding("execution", finding.kind, finding.place, problem, finding.fix)
        else:
            yield finding
    if gave_up:
        line = re.search(r": (?:line )?(\d+): ", gave_up)
        place = place_in_source(project, handler)
        yield Finding(
            "execution",
            "crash that looks like a block",
            Place(place.file, int(line[1])) if line and place.line is None else place,
            f"The hook crashed, and the crash only looks like a block: {quote(gave_up)}.",
            "A shell that cannot read its script exits 2, whatever the call was.",
        )


def _causes(project: Project, handler: Handler | None, hook: HookRun) -> Iterator[Finding]:
    broke = hook.exit_code != 0 or hook.stderr
    if (
        hook.outcome == "cancelled"
        and hook.event == "SessionEnd"
        and handler
        and "timeout" not in handler.config
    ):
        problem = "The hook was cancelled: without a `timeout`, `SessionEnd` hooks get 1.5 seconds."
        fix = "Give the handler a `timeout`, in seconds."
        yield Finding("execution", "hook timed out", handler.place(), problem, fix)
    elif hook.outcome == "cancelled":
        yield Finding(
            "execution",
            "hook timed out",
            handler.place("timeout") if handler else Place(),
            "The hook was cancelled at its `timeout`, and a cancelled hook decides nothing.",
            "Make it faster, or give it more seconds.",
        )
    if handler and broke:
        yield from script_faults(project, handler)
        yield from _path_faults(project, handler, hook)
    if bashism := _BASH_ONLY.search(hook.stderr):
        yield Finding(
            "execution",
            "bash syntax run by sh",
            place_in_source(project, handler, r"\[\[|<<<|pipefail"),
            f"The script uses bash syntax but `sh` ran it: {quote(bashism[0])}.",
            "Start it with `#!/usr/bin/env bash`, and do not put `sh` before it.",
        )
    elif program := _missing_program(project, handler, hook):
        yield not_installed(project, handler, program)
    if hook.exit_code == 1 and re.search(r"^\s+File \".*\", line \d+", hook.stderr, re.MULTILINE):
        yield _python_error(project, handler, hook.stderr)
    elif hook.exit_code == 1 and (thrown := _THROWN.search(hook.stderr)):
        yield _javascript_error(project, handler, thrown[1], hook.stderr)
    if bad_number := _BAD_NUMBER.search(hook.stderr):
        yield _not_a_number(project, handler, int(bad_number[1]), bad_number[2])
    if hook.status and hook.status // 100 != 2:
        yield _bad_status(project, handler, hook.status)
    elif hook.exit_code is None and hook.outcome == "error":
        problem = f"The handler failed, which does not block: {quote(hook.stderr)}."
        place = handler.place() if handler else Place()
        yield Finding("execution", "handler failed", place, problem, "It has to answer to decide.")


def _not_a_number(project: Project, handler: Handler | None, line: int, error: str) -> Finding:
    place = place_in_source(project, handler)
    problem = f"The shell could not do the test on line {line}, and skipped it: {quote(error)}."
    doubled = place_in_source(project, handler, r"grep +-\w*c.*\|\| *echo")
    if doubled.line and "\n" in error:
        fix = "`grep -c` prints its 0 even when it fails, so `|| echo` adds a second number."
        return Finding("execution", "shell test broke", doubled, problem, fix)
    place = Place(place.file, place.line or line)
    fix = "A value in it is empty, or is not one number. `bash -x` shows which."
    return Finding("execution", "shell test broke", place, problem, fix)


def _bad_status(project: Project, handler: Handler | None, status: int) -> Finding:
    problem = f"The service answered {status}, which means that the hook broke."
    fix = "A status is no verdict. Answer 200, with the decision as JSON in the body."
    spellings = [str(status), *(each.name for each in HTTPStatus if each == status)]
    for name, file in project.files.items():
        if name.endswith((".py", ".js", ".mjs", ".ts", ".rb", ".go")):
            place = place_in_text(name, file.text, rf"\b({'|'.join(spellings)})\b")
            if place.line:
                return Finding("output", "HTTP status as a verdict", place, problem, fix)
    if status in (404, 405, 501):
        fix = "The service has to take a POST at the handler's `url`."
    place = handler.place("url") if handler else Place()
    return Finding("output", "HTTP status as a verdict", place, problem, fix)


def _path_faults(project: Project, handler: Handler, hook: HookRun) -> Iterator[Finding]:
    script = script_of(project, handler)
    if script is None or not re.search(r"No such file|no such file|not found", hook.stderr):
        return
    cwd = hook.payload.get("cwd", project.root)
    fix = 'Start the path with `\\"$CLAUDE_PROJECT_DIR\\"/`.'
    if script.name is None and script.path in hook.stderr:
        problem = f"There is no {quote(script.path)} where the hook runs."
        yield Finding("execution", "script not found", handler.place(), problem, fix)
    elif script.name in project.files and script.path[:1] != "/" and cwd != project.root:
        problem = (
            f"The path {quote(script.path)} is relative, and hooks run in the agent's "
            f"current folder, which by then was {quote(cwd)}."
        )
        yield Finding("execution", "relative script path", handler.place(), problem, fix)


def _missing_program(project: Project, handler: Handler | None, hook: HookRun) -> str | None:
    if found := _NOT_FOUND.search(hook.stderr):
        program = next(filter(None, found.groups()))
        script = script_of(project, handler) if handler else None
        is_the_script = script and (script.path.endswith(program) or "/" in program[1:])
        return None if is_the_script and "interpreter" not in found[0] else program
    return None


def _javascript_error(project: Project, handler: Handler | None, error: str, stack: str) -> Finding:
    frames = re.findall(r"(?:file://)?(/[^\s():]+):(\d+)", stack)
    own = (Place(project.name_of(path), int(line)) for path, line in frames)
    place = next((each for each in own if each.file in project.files), None)
    fix = "An uncaught exception exits 1, which Claude Code reports and then ignores."
    problem = f"The hook crashed: {quote(error)}."
    return Finding(
        "execution", "script crashed", place or place_in_source(project, handler), problem, fix
    )


def _python_error(project: Project, handler: Handler | None, stderr: str) -> Finding:
    place = place_in_traceback(project, stderr) or place_in_source(project, handler)
    error = stderr.strip().splitlines()[-1]
    fix = "An uncaught exception exits 1, which Claude Code reports and then ignores."
    if "KeyError" in error:
        fix += " Compare that key with the payload."
    elif "JSONDecodeError" in error and "control character" in error:
        fix += (
            " In `sh`, `echo` turns a `\\n` into a line break. Pass JSON on with `printf '%s\\n'`."
        )
    return Finding("execution", "script crashed", place, f"The hook crashed: {quote(error)}.", fix)
