"""A hook started, and its run shows that it crashed or ran out of time."""

import re
from collections.abc import Iterator

from hookschool.diagnosis.rule import (
    SURVEY,
    Example,
    Fault,
    Stage,
    handler_rule,
    hook_rule,
    scene_rule,
)
from hookschool.diagnosis.rules.starting import USE_BASH, not_installed
from hookschool.diagnosis.scene import Fired, Listed, Scene
from hookschool.project import Place, crash_behind_block, failed_import, quote
from hookschool.project.scripts import place_in_traceback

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
_COMPLAINT = re.compile(
    r"(?m)^.*(\w*Error\b|jq: (parse )?error|: (line )?\d+: |No such file|Permission denied).*$"
)
_UNCAUGHT = "An uncaught exception exits 1, which Claude Code reports and then ignores."
_PYTHON = "#!/usr/bin/env python3\n"


@hook_rule("hook timed out", "execution", Stage.BROKE, Example("sleep 9", entry={"timeout": 0.2}))
def timed_out(fired: Fired) -> Iterator[Fault]:
    handler = fired.handler
    if fired.hook.outcome != "cancelled":
        return
    if handler.event == "SessionEnd" and "timeout" not in handler.config:
        problem = "The hook was cancelled: without a `timeout`, `SessionEnd` hooks get 1.5 seconds."
        yield Fault(handler.place(), problem, "Give the handler a `timeout`, in seconds.")
    else:
        problem = "The hook was cancelled at its `timeout`, and a cancelled hook decides nothing."
        yield Fault(handler.place("timeout"), problem, "Make it faster, or give it more seconds.")


@scene_rule(
    "hook is stuck",
    "execution",
    Stage.BROKE,
    Example("sleep 60"),
    only=["finish"],
)
def stuck(scene: Scene) -> Iterator[Fault]:
    trouble = str(scene.run.trouble)
    if scene.run.cut_short in ("stuck", "slow"):
        named = (each for each in scene.project.handlers if f"`{each.command}`" in trouble)
        place = next((handler.place() for handler in named), Place())
        yield Fault(place, trouble, "If it is only slow, give the case a longer `timeout`.")


def _passes_it_on(fired: Fired) -> bool:
    """A hook that blocks on purpose may give another program's errors as its reason."""
    hook = fired.hook
    is_named = fired.script and f"{fired.script.path.rpartition('/')[2]}: " in hook.stderr
    return hook.exit_code == 2 and not (is_named or crash_behind_block(fired.project, hook))


@hook_rule("bash syntax run by sh", "execution", Stage.BROKE, Example("a=b; echo ${a/b/c}"))
def bash_syntax_failed(fired: Fired) -> Iterator[Fault]:
    if (found := _BASH_ONLY.search(fired.hook.stderr)) and not _passes_it_on(fired):
        problem = f"The script uses bash syntax but `sh` ran it: {quote(found[0])}."
        yield Fault(fired.place(r"\[\[|<<<|pipefail"), problem, USE_BASH)


@hook_rule("missing program", "execution", Stage.BROKE, Example("gerp -q rm && exit 2"))
def program_not_found(fired: Fired) -> Iterator[Fault]:
    found = _NOT_FOUND.search(fired.hook.stderr)
    if found is None:
        return
    program, script = next(filter(None, found.groups())), fired.script
    is_the_script = script and (script.path.endswith(program) or "/" in program[1:])
    is_anothers = _passes_it_on(fired) and program not in fired.code
    if "interpreter" in found[0] or not (is_the_script or is_anothers):
        yield not_installed(fired, program)


@hook_rule("script crashed", "execution", Stage.BROKE, Example(script=f"{_PYTHON}1 / 0"))
def uncaught_exception(fired: Fired) -> Iterator[Fault]:
    project, stderr = fired.project, fired.hook.stderr
    if fired.hook.exit_code != 1:
        return
    if files := re.findall(r"(?m)^\s+File \"(.*)\", line \d+", stderr):
        edited = fired.hook.payload.get("tool_input")
        if isinstance(edited, dict) and all(
            str(edited.get("file_path")).endswith(f"/{name.lstrip('./')}") for name in files
        ):
            return  # a linter, reporting on the file that the model wrote
        error = stderr.strip().splitlines()[-1]
        place = place_in_traceback(project, stderr) or fired.place()
        yield Fault(place, f"The hook crashed: {quote(error)}.", _UNCAUGHT + _advice_on(error))
    elif thrown := _THROWN.search(stderr):
        frames = re.findall(r"(?:file://)?(/[^\s():]+):(\d+)", stderr)
        places = (Place(project.name_of(path), int(line)) for path, line in frames)
        place = next((each for each in places if each.file in project.files), fired.place())
        yield Fault(place, f"The hook crashed: {quote(thrown[1])}.", _UNCAUGHT)


def _advice_on(error: str) -> str:
    if "KeyError" in error:
        return " Compare that key with the payload."
    if "JSONDecodeError" in error and "control character" in error:
        return (
            " In `sh`, `echo` turns a `\\n` into a line break. Pass JSON on with `printf '%s\\n'`."
        )
    return ""


@hook_rule(
    "import failed",
    "execution",
    Stage.BROKE,
    Example(
        script=f"{_PYTHON}try:\n    import policy\nexcept ImportError as e:\n    exit(print(e))"
    ),
)
def import_failed(fired: Fired) -> Iterator[Fault]:
    if error := failed_import(fired.project, fired.hook):
        module = re.escape(re.findall(r"[\w.@/-]+", error.partition("'")[2] or error)[0])
        yield Fault(
            fired.place(rf"\b(import|from|require)\b.*{module}"),
            f"The hook could not load its own code, and still exited 0: {quote(error)}.",
            "So it does nothing. Install that module, or put its folder on the import path.",
        )


@hook_rule(
    "shell test broke",
    "execution",
    Stage.BROKE,
    Example(script='#!/bin/bash\n[ "" -gt 1 ] && exit 2; true'),
)
def not_a_number(fired: Fired) -> Iterator[Fault]:
    found = _BAD_NUMBER.search(fired.hook.stderr)
    if found is None or _passes_it_on(fired):
        return
    line, error = int(found[1]), found[2]
    problem = f"The shell could not do the test on line {line}, and skipped it: {quote(error)}."
    doubled = fired.place(r"grep +-\w*c.*\|\| *echo")
    if doubled.line and "\n" in error:
        fix = "`grep -c` prints its 0 even when it fails, so `|| echo` adds a second number."
        yield Fault(doubled, problem, fix)
    else:
        fix = "A value in it is empty, or is not one number. `bash -x` shows which."
        yield Fault(fired.line(line), problem, fix)


@hook_rule("could not start", "execution", Stage.BROKE, Example("exec /dev/null"))
def could_not_start(fired: Fired) -> Iterator[Fault]:
    hook = fired.hook
    if hook.exit_code in (126, 127):
        problem = f"A command could not be started (exit {hook.exit_code}): {quote(hook.stderr)}."
        yield Fault(fired.handler.place(), problem, "Check its path.")
    elif hook.stderr.startswith("Failed to run: ") and "incorrect event name" not in hook.stderr:
        problem = f"Claude Code gave up on the hook: {quote(hook.stderr, 300)}."
        yield Fault(fired.place(), problem, "Such a hook decides nothing.")


@hook_rule("crash that looks like a block", "execution", Stage.BROKE, Example("cat < no-such-file"))
def shell_gave_up(fired: Fired) -> Iterator[Fault]:
    if error := crash_behind_block(fired.project, fired.hook):
        fix = "A shell that cannot read its script exits 2, whatever the call was."
        yield Fault(fired.line(_line_in(error)), f"It said {quote(error)}.", fix)


def _line_in(error: str) -> int | None:
    found = re.search(r": (?:line )?(\d+): ", error)
    return int(found[1]) if found else None


@handler_rule(
    "no terminal",
    "execution",
    Stage.SUSPECT,
    Example("printf done > /dev/tty"),
    also=SURVEY,
    shows_as="/dev/tty",
)
def no_terminal(listed: Listed) -> Iterator[Fault]:
    opens_it = r"""[<>]\s*/dev/tty\b|open\w*\(["']/dev/tty["']"""
    if re.search(opens_it, listed.code) and "terminalSequence" not in listed.code:
        yield Fault(
            listed.place(opens_it),
            "A hook has no terminal, so `/dev/tty` cannot be opened.",
            "Return an escape sequence as `terminalSequence`, or text as `systemMessage`.",
        )


@hook_rule("error is hidden", "execution", Stage.SUSPECT, Example("grep -qf rules && exit 2; true"))
def hidden_error(fired: Fired) -> Iterator[Fault]:
    errors = [found[0] for found in _COMPLAINT.finditer(fired.hook.stderr)]
    if errors and fired.hook.exit_code == 0:
        yield Fault(
            place_in_traceback(fired.project, fired.hook.stderr)
            or fired.line(_line_in(errors[-1])),
            f"Something in the hook failed, and it still exited 0: {quote(errors[-1])}.",
            "Claude Code shows nobody the stderr of a hook that exits 0.",
        )
