"""`hookschool live` through a pseudo-terminal. Every wait is for something on the screen."""

import os
import re
import signal
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pexpect
import psutil
import pyte
import pytest

from hookschool.harness import hook_settings, overlay, read_tree, write_tree
from support import SETTINGS, hookschool, need_sandbox, solve

PATIENCE = 40  # seconds; only a failing test waits this long
ROWS, COLUMNS = 300, 160
READY = r"^❯\s*$[\s\S]*for shortcuts"  # noqa: RUF001
EXERCISE = "03_blocking/no_push"
# Keyboard protocols that pyte does not know, and would print.
UNKNOWN_TO_PYTE = re.compile(rb"\x1b\[[<>=][\d;]*[a-z]")


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


class Terminal:
    """An interactive shell, as in JupyterLab."""

    def __init__(self, cwd, env):
        self._screen = pyte.Screen(COLUMNS, ROWS)
        self._stream = pyte.ByteStream(self._screen)
        self.shell = pexpect.spawn(
            "bash", ["--norc", "--noprofile"], cwd=cwd, env=env, dimensions=(ROWS, COLUMNS)
        )

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self._screen.display).rstrip()

    def see(self, pattern):
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(pattern, self.text, re.MULTILINE)):
            assert time.monotonic() < deadline, f"Never saw {pattern!r} in:\n{self.text}"
            time.sleep(0.1)
            with suppress(pexpect.TIMEOUT):
                self._stream.feed(UNKNOWN_TO_PYTE.sub(b"", self.shell.read_nonblocking(2**16, 5)))
        return found

    def start(self, exercise="no_push", until=READY):
        self.shell.sendline(f"'{sys.executable}' -m hookschool live {exercise}")
        self.see(until)

    def enter(self, line, reply=""):
        """Enter goes in only once the text shows, or Claude Code takes it for part of a paste."""
        self.see(READY)
        self.shell.send(line)
        self.see(rf"─\n.\s{re.escape(line)}")
        self.shell.send("\r")
        return self.see(reply)

    def processes(self):
        return psutil.Process(self.shell.pid).children(recursive=True)

    def exit_status(self):
        self.see(r"shell>\Z")
        self.shell.sendline("echo status=$?")
        return int(self.see(r"status=(\d+)")[1])


@pytest.fixture
def terminal(workspace, tmp_path):
    home = tmp_path / "own home"
    own = {SETTINGS: hook_settings("PreToolUse", "echo own-hook >&2; exit 2")}
    write_tree(home, overlay({}, own))
    env = {
        "HOME": str(home),
        "PATH": os.defpath,
        "TERM": "xterm-256color",
        "LANG": "C.UTF-8",
        "PS1": "shell> ",
        "HISTFILE": "",
        "ANTHROPIC_AUTH_TOKEN": "own-token",
        "CLAUDE_CODE_SIMPLE": "1",  # would switch hooks off
    }
    opened = Terminal(workspace.root, env)
    yield opened
    opened.shell.close(force=True)
    assert read_tree(home) == overlay({}, own)


def put(workspace, files):
    write_tree(workspace.root / EXERCISE, overlay({}, files))


def test_a_guard_blocks_a_push_and_nothing_of_the_learners_gets_in(workspace, terminal):
    need_sandbox()
    solve(workspace, "no_push")
    terminal.start()
    assert f"temporary copy of {EXERCISE}" in terminal.text

    terminal.enter("/hooks", r"1 hook[\s\S]*\[Project\].*no_push\.py")
    terminal.shell.send("\x1b")
    terminal.enter("run: git push", r"came back as an error:\s+PreToolUse:Bash hook.*no_push\.py")
    terminal.enter("Run:git status -sb", r"The call ran:\s+## main\.\.\.origin/main \[ahead 1\]")
    terminal.enter("run: echo token=${ANTHROPIC_AUTH_TOKEN:-none}", r"ran:\s+token=none")
    terminal.enter("run: echo home: $(ls -A ~)", r"ran:\s+home:( \.(cache|claude[.\w]*))+$")
    with tempfile.NamedTemporaryFile(dir="/var/tmp") as real:
        terminal.enter(f"run: echo x >> {real.name}", "No such file|Permission denied")
        assert real.read() == b""
    terminal.enter("What is a hook?", r"I understand only these:\s+- run: COMMAND")

    terminal.enter("/exit", "The session changed no files")
    assert "reached the remote" not in terminal.text
    assert terminal.exit_status() == 0


def test_a_log_outlives_clear_and_compact_and_is_shown_on_leaving(workspace, terminal):
    logger = hook_settings("PostToolUse", 'grep -o \'"tool_name":"[A-Za-z]*\' >> log.txt')
    greeter = hook_settings("SessionStart", "echo Welcome back; echo started > ~/starts.txt")
    put(workspace, {SETTINGS: logger, f"home/{SETTINGS}": greeter})
    before = read_tree(workspace.root)
    terminal.start()

    terminal.enter("write: a note.txt", r"The call ran:\s+File created")
    terminal.enter("/compact", "Compacted")
    terminal.enter("hello", r"A hook also told me:\s+SessionStart:compact.*Welcome back")
    terminal.enter("read: a note.txt", r"The call ran:\s+1\s+Written by the scripted model")
    terminal.enter("/clear", r"\A(?![\s\S]*Compacted)")
    terminal.enter("run: git push", r"The call ran:[\s\S]*main -> main")
    terminal.enter("/exit", "A push reached the remote")

    logged = "".join(f'  + "tool_name":"{tool}\n' for tool in ("Write", "Read", "Bash"))
    assert terminal.text.partition("nothing to resume.\n")[2].startswith(
        "Created a note.txt\n  + Written by the scripted model.\n"
        "Created home/starts.txt\n  + started\n"
        f"Created log.txt\n{logged}A push"
    )
    assert read_tree(workspace.root) == before


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("ending", ["hang-up", signal.SIGTERM, signal.SIGKILL], ids=str)
def test_nothing_is_left_however_it_ends(workspace, terminal, ending):
    put(workspace, {SETTINGS: hook_settings("PreToolUse", "trap '' HUP TERM; sleep 600")})
    terminal.start()
    copy = Path(terminal.see(r"(/\S*hookschool-\w+)/project")[1])
    terminal.enter("run: true")

    def hook_is_stuck():
        with suppress(psutil.Error):
            return any(process.name() == "sleep" for process in terminal.processes())

    assert eventually(hook_is_stuck)
    started = terminal.processes()
    if ending == "hang-up":
        terminal.shell.ptyproc.fileobj.close()
    else:
        psutil.Process(terminal.shell.pid).children()[0].send_signal(ending)
    assert eventually(lambda: all(map(is_gone, started)) and not copy.exists())


def test_ctrl_z_suspends_it_and_fg_brings_it_back(terminal):
    terminal.start()
    terminal.shell.sendcontrol("z")
    terminal.see(r"Stopped[\s\S]*shell>")
    terminal.shell.sendline("fg")
    terminal.see(rf"shell> fg[\s\S]*{READY}")
    terminal.enter("run: echo back", r"The call ran:\s+back")


def test_without_a_terminal_it_refuses(workspace):
    result = hookschool("live", "no_push", "--workspace", workspace.root, input="")
    assert (result.returncode, result.stdout) == (2, "")
    assert "needs a terminal" in result.stderr
