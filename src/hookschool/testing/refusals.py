"""What the sandbox refused a project's hooks. A verdict on them would be one on the sandbox."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hookschool.harness import HookRun, Program, Run, ShellRun
from hookschool.project import quote
from hookschool.testing.stand_in import Copy

_REFUSED = re.compile(r"Read-only file system|EROFS|Operation not permitted|EPERM")
_DENIED = re.compile(r"Permission denied|EACCES")
_MISSING = re.compile(r"No such file|ENOENT|Directory nonexistent")
_PATH = re.compile(r"""(?<=['"`\u2018])/[^'"`\u2019\n]+|(?<![^\s(=])/[^\s:'"]+""")


def refused_network(run: Run) -> str:
    hooks = (f"{hook.event} hook {quote(hook.command)}" for hook in run.denied_network)
    names = list(dict.fromkeys(hooks))
    who = f"The {' or the '.join(names)}" if names else "Something in the session"
    return (
        f"{who} tried to reach the network, and was refused. To let it, add --network or give the "
        "case `network = true`. To test the hooks offline, give it `network = false`."
    )


def refused_files(run: Run, copy: Copy) -> Iterator[str]:
    suspects: list[tuple[str, HookRun | ShellRun]] = [
        *((f"The {hook.event} hook {quote(hook.command)}", hook) for hook in run.hooks),
        *(("The program", s) for s in run.shells if isinstance(run.scenario.script[0], Program)),
    ]
    for who, process in suspects:
        for line in process.stderr.splitlines():
            if _REFUSED.search(line) or _would_have_worked(line, process.exit_code, copy):
                yield f"{who} tried to reach outside the stand-in: {quote(line)}."


def _would_have_worked(line: str, exit_code: int | None, copy: Copy) -> bool:
    """Whether the line complains of a path at which the real machine has nothing wrong."""
    denied, missing = _DENIED.search(line), _MISSING.search(line)
    if not (denied or missing) or not (paths := _PATH.findall(line)):
        return False
    path = Path(paths[-1])  # a shell names itself first
    if denied:  # 126 is for a script that may not be run, which is the same in the real project
        wanted = os.X_OK if exit_code == 126 else os.R_OK | os.W_OK
        return os.access(path if os.path.exists(path) else path.parent, wanted)
    return (
        not copy.stands_for(path.parent) and os.path.isdir(path.parent) and path.parent != Path("/")
    )
