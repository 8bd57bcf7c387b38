#!/usr/bin/env python3
"""Send Claude back to work while the tests fail, at most three times for one prompt.

The tests run when Claude is about to finish, if a file has changed since the prompt.

Limits:
- It cannot tell new failures from old ones, or a mended test from a deleted one.
- It does not notice changes to files that git ignores. Outside git, the tests run every time.
- When it gives up, finds no tests or runs out of time, Claude finishes and the user is warned.
"""

import hashlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

# A shell line. Left empty, it is the first of USUAL whose file holds that text.
COMMAND = os.environ.get("TEST_GATE_COMMAND", "")
USUAL = [
    ("Makefile", "\ntest:", "make test"),
    ("package.json", '"test":', "npm test"),
    ("pytest.ini", "", "python3 -m pytest -q"),
    ("pyproject.toml", "pytest", "python3 -m pytest -q"),
    ("Cargo.toml", "", "cargo test"),
    ("go.mod", "", "go test ./..."),
]
EVEN_IF_UNCHANGED = os.environ.get("TEST_GATE_ALWAYS") == "1"
ROUNDS = 3
SECONDS = 300  # keep it under the hook's `timeout` in the settings


def usual_command():
    for name, text, command in USUAL:
        held = "\n" + Path(name).read_text("utf-8-sig", "replace") if Path(name).is_file() else None
        if held and text in held and "no test specified" not in held:  # what `npm init` writes
            return command
    return None


def fingerprint():
    """It changes whenever a file does. None outside git."""
    listing = "git ls-files -z --cached --others --exclude-standard"
    result = subprocess.run(listing, shell=True, capture_output=True)
    digest = hashlib.sha256()
    for name in sorted(set(result.stdout.split(b"\0"))):
        with suppress(OSError):
            status = os.lstat(name)
            digest.update(b"%b %d %d" % (name, status.st_mtime_ns, status.st_size))
    return digest.hexdigest() if result.returncode == 0 else None


def run_tests(command):
    """The exit code, or None after too long, and the end of the output."""
    env = {**os.environ, "PATH": f"{Path('.venv/bin').resolve()}:{os.environ['PATH']}"}
    with tempfile.TemporaryFile() as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        tests = subprocess.Popen(command, shell=True, env=env, start_new_session=True, **streams)
        try:
            tests.wait(SECONDS)
        except subprocess.TimeoutExpired:
            return None, ""
        finally:
            with suppress(OSError):
                os.killpg(tests.pid, signal.SIGKILL)
        output.seek(max(0, output.seek(0, os.SEEK_END) - 3000))
        return tests.returncode, output.read().decode(errors="replace")


def on_prompt(state):
    if not state.get("working"):  # an interrupted turn's changes are still to be tested
        state["files"] = fingerprint()
    state.update(rounds=0, working=True)


def on_stop(state):
    state["working"] = False
    if not EVEN_IF_UNCHANGED and state.get("files") and state["files"] == fingerprint():
        return None
    command = COMMAND or usual_command()
    if not command:
        return {"systemMessage": f"No tests were run. Set COMMAND in {Path(__file__).name}."}
    code, output = run_tests(command)
    if code == 0:
        return None
    if code is None:
        return {"systemMessage": f"`{command}` took over {SECONDS} s, so the work is untested."}
    if state["rounds"] >= ROUNDS:
        return {"systemMessage": f"`{command}` still fails. The test gate has given up."}
    state.update(rounds=state["rounds"] + 1, working=True)
    advice = "Mend the cause, and do not weaken the tests. If it is not your doing, say so."
    return {"decision": "block", "reason": f"`{command}` fails. {advice}\n\n{output}"}


if __name__ == "__main__":
    payload = json.load(sys.stdin.buffer)
    os.chdir(os.environ["CLAUDE_PROJECT_DIR"])
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the tests are ended too
    memory = Path(tempfile.gettempdir(), f"test-gate-{payload['session_id']}.json")
    try:
        state = json.loads(memory.read_bytes())
    except (OSError, ValueError):  # with the count lost, a second round is one too many
        state = {"rounds": ROUNDS if payload.get("stop_hook_active") else 0}
    answer = on_stop(state) if payload["hook_event_name"] == "Stop" else on_prompt(state)
    memory.write_text(json.dumps(state))  # first, since a round that is not counted could repeat
    if answer:
        print(json.dumps(answer))
