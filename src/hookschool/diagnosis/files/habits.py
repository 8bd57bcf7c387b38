"""Ways of writing a hook that look right, and cannot work where Claude Code runs it."""

import re
from collections.abc import Iterator

from hookschool.diagnosis.events import BLOCKABLE, WITHOUT_MATCHER
from hookschool.project.finding import Finding, quote
from hookschool.project.handler import Handler
from hookschool.project.project import Project
from hookschool.project.scripts import code_of, place_in_source, script_of

EXITS_2 = r"(?i)exit\W{0,2}2\b|return 2\b|exitCode = 2\b"
_NO_SUCH_KEY = {
    "matcher": "It belongs to the group, beside `hooks`.",
    "env": "Set variables in the command, or under `env` at the top of the settings.",
    "cwd": "Start the command with `cd`.",
}


def swallowed_exit(project: Project, handler: Handler) -> Iterator[Finding]:
    """A script's exit 2, replaced by the status of what the command line runs after it."""
    script = script_of(project, handler)
    if not script or handler.words or not re.search(EXITS_2, code_of(project, handler)):
        return
    after = handler.command.partition(script.path.rpartition("/")[2])[2]
    tail = re.search(r"(\|\||;|\|)\s*(?!fi\b|\})\S.*|(?<![&>])&\s*$", after)
    if tail and not re.search(r"exit +(2|\"?\$)|pipefail", handler.command):
        problem = f"The command goes on with {quote(tail[0])}, so the script's exit 2 is lost."
        fix = "Claude Code sees only the status of the last command. Remove that part."
        yield Finding("output", "exit code is swallowed", handler.place(), problem, fix)


def lost_in_a_subshell(project: Project, handler: Handler) -> Iterator[Finding]:
    loop = r"\|\s*while\b"
    if re.search(rf"(?s){loop}(?:(?!\bdone\b).)*\bexit 2\b", code_of(project, handler)):
        problem = "A loop after a `|` runs in a subshell, so its `exit 2` ends only the loop."
        fix = "Feed the loop with `done < <(...)`, or end it with `done || exit 2`."
        place = place_in_source(project, handler, loop)
        yield Finding("output", "exit code is swallowed", place, problem, fix)


def sure_faults(project: Project, handler: Handler) -> Iterator[Finding]:
    """Those that need no run to show them."""
    code = code_of(project, handler) if handler.config.get("type") == "command" else ""
    if handler.event in BLOCKABLE:
        yield from swallowed_exit(project, handler)
    tty = r"""[<>]\s*/dev/tty\b|open\w*\(["']/dev/tty["']"""
    if re.search(tty, code) and "terminalSequence" not in code:
        yield Finding(
            "execution",
            "no terminal",
            place_in_source(project, handler, tty),
            "A hook has no terminal, so `/dev/tty` cannot be opened.",
            "Return an escape sequence as `terminalSequence`, or text as `systemMessage`.",
        )
    fed_its_code = r"(?m)^[^|\n]*\bpython3? +(- +)?<<"
    if re.search(fed_its_code, code) and re.search(r"load\(sys\.stdin|sys\.stdin\.read", code):
        yield Finding(
            "logic",
            "stdin is taken",
            place_in_source(project, handler, fed_its_code),
            "Python gets its program from stdin here, so `sys.stdin` does not hold the payload.",
            "Put the program in a file, or after `-c`.",
        )
    yield from ignored_filters(handler)


def ignored_filters(handler: Handler) -> Iterator[Finding]:
    if handler.event in WITHOUT_MATCHER and handler.matcher not in ("", "*", ".*"):
        problem = f"`{handler.event}` takes no matcher, so this hook runs every time."
        fix = "Remove the matcher, and let the hook test the payload."
        yield Finding("match", "matcher is ignored", handler.place("matcher"), problem, fix)
    for key in filter(handler.config.__contains__, _NO_SUCH_KEY):
        problem = f"`{key}` means nothing in a handler, and Claude Code ignores it."
        yield Finding(
            "settings", "handler key is ignored", handler.place(key), problem, _NO_SUCH_KEY[key]
        )
