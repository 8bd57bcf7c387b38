"""Stands in for `python3 HOOK` in a run, and plays the hook or one of its broken twins.

They come in a variable that no `setup` is given, and the project's files are the same whichever
plays. Where the hook itself plays, this also notes each twin that would have done otherwise.
"""

import io
import json
import os
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

VARIABLE = "HOOKSCHOOL_TWINS"
NOTES = "twins-that-differ"  # a file in the home

_Answer = tuple[int, str, str]
_Contents = dict[Path, tuple[bytes, int]]


def _answer_of(source: str, payload: str) -> _Answer:
    stdout, stderr, code = io.StringIO(), io.StringIO(), 0
    sys.stdin = io.StringIO(payload)
    with redirect_stdout(stdout), redirect_stderr(stderr):
        try:
            exec(compile(source, sys.argv[1], "exec"), {"__name__": "__main__"})
        except SystemExit as ending:
            code = int(ending.code or 0)
        except Exception:
            traceback.print_exc()
            code = 1
    return code, stdout.getvalue(), stderr.getvalue()


def _contents() -> _Contents:
    top = [path for path in Path(os.environ["CLAUDE_PROJECT_DIR"]).iterdir() if path.name != ".git"]
    paths = [*top, *(path for folder in top for path in folder.rglob("*"))]
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths if path.is_file()}


def _rehearsed(source: str, payload: str, before: _Contents) -> object:
    """All that a source would say and write. The project is put back as it was."""
    answer, after = _answer_of(source, payload), _contents()
    for path in after.keys() - before.keys():
        path.unlink()
    for path, (data, written) in before.items():
        if after.get(path) != (data, written):
            path.write_bytes(data)
            os.utime(path, ns=(written, written))  # or Claude Code would tell the model of it
    return answer, {path: data for path, (data, _) in after.items()}


def main() -> None:
    plan, name = json.loads(os.environ.pop(VARIABLE)), Path(sys.argv[1]).name
    text = sys.stdin.read()
    payload, source = json.loads(text), plan["hooks"][name]
    twins = {
        number: source.replace(old, new)
        for number, (hook, old, new) in enumerate(plan["twins"])
        if hook == name
    }
    trial = int(payload.get("tool_input", {}).get("description", 0))
    playing = plan["playing"][trial]
    if playing is None:
        before = _contents()
        usual = _rehearsed(source, text, before)
        differ = [n for n, twin in twins.items() if _rehearsed(twin, text, before) != usual]
        with Path(Path.home(), NOTES).open("a") as notes:
            print(json.dumps([trial, payload.get("source"), differ]), file=notes)
    code, stdout, stderr = _answer_of(twins.get(playing, source), text)
    sys.stdout.write(stdout)
    sys.stderr.write(stderr)
    sys.exit(code)


if __name__ == "__main__":
    main()
