"""Answer for a scenario's hidden hooks, and note which mutants would have answered otherwise.

Every mutant is rehearsed whichever one plays, so only a hook's answer can tell a run which it is.
"""

import io
import json
import os
import socket
import subprocess
import sys
import threading
import traceback
from contextlib import redirect_stderr, redirect_stdout, suppress
from io import BufferedRWPair
from pathlib import Path
from typing import Any

from hookschool.harness.evidence.raw import Rehearsal
from hookschool.harness.hidden_hooks import PORT_VARIABLE, HiddenHooks
from hookschool.harness.system.limits import MAX_OUTPUT_BYTES
from hookschool.harness.worker.loopback import serve

_Answer = tuple[int, str, str]
_Contents = dict[Path, tuple[bytes, int]]


def _answer_of(source: str, payload: str) -> _Answer:
    stdout, stderr, code = io.StringIO(), io.StringIO(), 0
    sys.stdin = io.StringIO(payload)
    with redirect_stdout(stdout), redirect_stderr(stderr):
        try:
            exec(compile(source, sys.argv[0], "exec"), {"__name__": "__main__"})
        except SystemExit as ending:
            code = int(ending.code or 0)
        except Exception as error:  # without its line, which a mutant may have moved
            sys.stderr.writelines(traceback.format_exception_only(error))
            code = 1
    return code, stdout.getvalue(), stderr.getvalue()


def _contents(project: Path) -> _Contents:
    top = [path for path in project.iterdir() if path.name != ".git"]
    paths = [*top, *(path for folder in top for path in folder.rglob("*"))]
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths if path.is_file()}


def _date(path: Path, written: int) -> None:
    """By another process: Landlock's gate has to read the caller's memory, and ours is closed."""
    line = "import os, sys; os.utime(sys.argv[1], ns=(int(sys.argv[2]),) * 2)"
    subprocess.run([sys.executable, "-IS", "-c", line, path, str(written)], env={}, check=True)


def _rehearsed(source: str, payload: str, project: Path) -> object:
    """All that a source would say and write. The project is put back as it was."""
    before = _contents(project)
    answer, after = _answer_of(source, payload), _contents(project)
    for path in after.keys() - before.keys():
        path.unlink()
    for path, (data, written) in before.items():
        if after.get(path) != (data, written):
            path.write_bytes(data)
            _date(path, written)  # or Claude Code would tell the model of it
    return answer, {path: data for path, (data, _) in after.items()}


def _become_a_hook(script: str, cwd: str, env: dict[str, str]) -> None:
    """What it starts must not inherit the worker's own input and output."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = [script]


class HookPlayer:
    def __init__(self, hooks: HiddenHooks, project: Path) -> None:
        self.rehearsals: list[Rehearsal] = []
        self._hooks = hooks
        self._project = project
        self._one_at_a_time = threading.Lock()
        self.environment = {PORT_VARIABLE: str(serve(self._talk))}

    def _talk(self, wire: BufferedRWPair) -> None:
        asked = wire.readline(4 * MAX_OUTPUT_BYTES)
        with self._one_at_a_time:
            answer, rehearsal = json.loads(self._in_a_fork(asked))
            self.rehearsals.append(rehearsal)
        wire.write(json.dumps(answer).encode())

    def _in_a_fork(self, asked: bytes) -> bytes:
        """A fork's memory is as closed to the run as the worker's, and it has its own folder."""
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                if not (child := os.fork()):
                    try:
                        theirs.sendall(json.dumps(self._play(*json.loads(asked))).encode())
                    finally:
                        os._exit(0)
            played = ours.makefile("rb").read()
        with suppress(ChildProcessError):  # the supervisor has ended the run
            os.waitpid(child, 0)
        return played

    def _play(self, script: str, text: str, cwd: str, env: Any) -> tuple[_Answer, Rehearsal]:
        _become_a_hook(script, cwd, env)
        name, payload = Path(script).name, json.loads(text)
        working = self._hooks.working[name]
        numbered = enumerate(self._hooks.mutants)
        mutants = {number: source for number, (hook, source) in numbered if hook == name}
        usual = _rehearsed(working, text, self._project)
        differing = [n for n in mutants if _rehearsed(mutants[n], text, self._project) != usual]
        call = int(payload.get("tool_input", {}).get("description", 0))
        playing = self._hooks.playing[call]
        source = working if playing is None else mutants.get(playing, working)
        rehearsal = Rehearsal(call=call, start=payload.get("source"), differing=differing)
        return _answer_of(source, text), rehearsal
