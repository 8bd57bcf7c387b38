"""What the sandbox refused a project's hooks. A verdict on them would be one on the sandbox."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from hookschool.harness import HookRun, Program, Run, ShellRun
from hookschool.project import quote
from hookschool.testing.stand_in import Copy

_REFUSED = re.compile(r"Read-only file system|EROFS|Operation not permitted|EPERM")
_DENIED = re.compile(r"Permission denied|EACCES")
_MISSING = re.compile(r"No such file|ENOENT|Directory nonexistent")
_PATH = re.compile(r"""(?<=['"`\u2018])/[^'"`\u2019\n]+|(?<![^\s(=])/[^\s:'"]+""")
# Python's, Rust's, Ruby's and Perl's, and Node's two.
_FROM_A_LANGUAGE = re.compile(
    r"\[Errno \d+\]|\(os error \d+\)|\bErrno::E|\w at \S+ line \d+"
    r"|\bE[A-Z]+: [a-z -]+, [a-z]+\b|Error: [a-z]\w+ (?:\S+ )?E[A-Z]+\b"
)
# As in `touch: cannot touch 'a': Read-only file system`, or after a script's name and line.
_FROM_A_PROGRAM = re.compile(
    r"(?P<program>[^:]+):(?P<line> ?(?:line )?\d+:)? .+(?::| -) [A-Z][a-z -]+\.?"
)


def refused_network(run: Run) -> str:
    hooks = (f"{hook.event} hook {quote(hook.command)}" for hook in run.denied_network)
    names = list(dict.fromkeys(hooks))
    who = f"The {' or the '.join(names)}" if names else "Something in the session"
    return (
        f"{who} tried to reach the network, and was refused. To let it, add --network or give the "
        "case `network = true`. To test the hooks offline, give it `network = false`."
    )


def refused_files(run: Run, copy: Copy, root: Path) -> Iterator[str]:
    """`root` is the project, in which nothing is refused."""
    suspects: list[tuple[str, HookRun | ShellRun]] = [
        *((f"The {hook.event} hook {quote(hook.command)}", hook) for hook in run.hooks),
        *(("The program", s) for s in run.shells if isinstance(run.scenario.script[0], Program)),
    ]
    for who, process in suspects:
        for line in process.stderr.splitlines():
            if _is_the_sandboxes(line, process, copy, root):
                yield f"{who} tried to reach outside the stand-in: {quote(line)}."


def _is_the_sandboxes(line: str, process: HookRun | ShellRun, copy: Copy, root: Path) -> bool:
    """The words alone show nothing, since a guard may give them as its reason."""
    refused, denied = _REFUSED.search(line), _DENIED.search(line)
    if not (refused or denied or _MISSING.search(line)):
        return False
    is_real = _is_a_system_error(line)
    # A guard's reason may well repeat a path of the call that it was asked about.
    named = [path.rstrip(".,;)") for path in _PATH.findall(line)]
    paths = [Path(path) for path in named if is_real or path not in (process.stdin or "")]
    if refused:
        return is_real or any(not path.is_relative_to(root) for path in paths)
    if not paths:
        return False
    path = paths[-1]  # a shell names itself first
    if denied:  # 126 is for a script that may not be run, which is the same in the real project
        wanted = os.X_OK if process.exit_code == 126 else os.R_OK | os.W_OK
        return os.access(path if os.path.exists(path) else path.parent, wanted)
    return (
        not copy.stands_for(path.parent) and os.path.isdir(path.parent) and path.parent != Path("/")
    )


def _is_a_system_error(line: str) -> bool:
    """Whether it has the form in which a language, a shell or a program reports a failed call."""
    if _FROM_A_LANGUAGE.search(line):
        return True
    found = _FROM_A_PROGRAM.fullmatch(line.rstrip())
    return bool(found and (found["line"] or shutil.which(os.path.basename(found["program"]))))
