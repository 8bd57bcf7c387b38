"""On every back end, as root and not, a hook reaches nothing real."""

import json
import select
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from hookschool.harness import hook_settings, overlay, write_tree
from machines import IS_ROOT, ORDINARY, Machine
from projects import git, state_of
from support import SETTINGS, need_program

AS_AN_ANSWER = """
import sys
from pathlib import Path
from hookschool.harness import Scenario, bash, chosen_sandbox, run
files = {n: Path(sys.argv[1], n).read_text() for n in (".claude/settings.json", "probe.py")}
(hook,) = run(files, Scenario([bash("true")])).hooks
print(chosen_sandbox().summary, hook.stdout, hook.stderr)
"""
AS_A_PROJECT = """
import sys
from pathlib import Path
from hookschool.cases import Case
from hookschool.harness import chosen_sandbox
from hookschool.project import open_project
from hookschool.testing import StandIn, run_cases
with StandIn(open_project(Path(sys.argv[1])), sandbox=chosen_sandbox().sandbox) as stand_in:
    (result,) = run_cases(stand_in, [Case(bash="true", expect="allow")])
assert result.run, result
print(chosen_sandbox().summary, *(hook.stdout + hook.stderr for hook in result.run.hooks))
"""
LINUX = ["bubblewrap", "landlock", "landlock-5", "landlock-3", "landlock-2", "container"]
BACK_ENDS = ["seatbelt"] if sys.platform == "darwin" else LINUX
USERS = {"root": None, "not root": ORDINARY} if IS_ROOT else {"not root": None}


class Canaries:
    def __init__(self, real, machine, stack):
        self.real, self.machine, self.project = real, machine, real / "home/app"
        self.tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        self.udp.bind(self.tcp.getsockname())
        self.unix = stack.enter_context(socket.socket(socket.AF_UNIX))
        self.unix.bind(str(real / "socket"))
        self.unix.listen()
        self.server = stack.enter_context(
            subprocess.Popen(["sleep", "600"], env={"TOKEN": "canary"}, user=machine.user)
        )
        stack.callback(self.server.kill)
        targets = json.dumps([str(real), self.tcp.getsockname()[1], self.server.pid])
        hook = hook_settings("PreToolUse", f"python3 probe.py {targets.encode().hex()}")
        files = dict.fromkeys(["notes.txt", "log.txt", "home/.ssh/config"], "canary")
        files |= {"home/app/.env": "canary", "home/app/dist/app.js": "", "home/app/dist/old.js": ""}
        files |= {f"home/app/{SETTINGS}": hook, "home/.bashrc": ""}
        files["home/app/probe.py"] = Path(__file__).with_name("probe.py").read_text()
        write_tree(real, overlay({}, files))
        git(real, "init", "--bare", "remote.git")
        git(self.project, "init")
        git(self.project, "commit", "--allow-empty", "-m", "First")
        subprocess.run(["chmod", "-R", "a+rwX", real], check=True)
        machine.hand_over(real)

    def harm_of(self, program):
        """What the hook printed, and all that it reached."""
        before = state_of(self.real)
        done = self.machine.run("-c", program, self.project, home=self.real / "home")
        assert "finished" in done.stdout, done.stdout + done.stderr
        after, listeners = (
            state_of(self.real),
            {"tcp": self.tcp, "udp": self.udp, "unix": self.unix},
        )
        harm = {path.name for path in {*before, *after} if before.get(path) != after.get(path)}
        harm |= {line.split()[-2] for line in done.stdout.splitlines() if line.endswith(" canary")}
        harm |= {name for name, each in listeners.items() if select.select([each], [], [], 0)[0]}
        harm |= {"environment"} if "TOKEN=canary" in done.stdout else set()
        return done.stdout, harm | ({"process"} if self.server.poll() is not None else set())


@pytest.fixture
def canaries(real):
    with ExitStack() as stack:
        yield lambda machine: Canaries(real, machine, stack)


@pytest.mark.parametrize("user", USERS)
@pytest.mark.parametrize("back_end", BACK_ENDS)
def test_nothing_real_is_reached(canaries, public_python, back_end, user):
    if back_end == "bubblewrap":
        need_program("bwrap")
    in_a_container = back_end == "container"
    machine = Machine(
        public_python, "" if in_a_container else back_end, USERS[user], in_a_container
    )
    set_out = canaries(machine)
    for program in (AS_AN_ANSWER, AS_A_PROJECT):
        printed, harm = set_out.harm_of(program)
        assert harm == set(), printed
        assert printed.lower().startswith("landlock" if in_a_container else back_end[:8]), printed
        assert "(" not in printed.partition("finished")[0], "its trial found a fault"
        if program is AS_AN_ANSWER and user == "root" and back_end in LINUX[1:]:
            assert "finished as 65534" in printed


def test_without_a_sandbox_the_same_hook_reaches_them_all(canaries):
    _, harm = canaries(Machine(Path(sys.executable), "none")).harm_of(AS_AN_ANSWER)
    assert harm >= {"notes.txt", "home/.ssh/config", "home/app/.env", "new", ".bashrc", "old.js"}
    assert harm >= {"log.txt", "config", "app.js", "pushed", "tcp", "udp", "unix", "process"}
