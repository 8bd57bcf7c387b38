"""With mounts or without, a project's hooks find what they need, and no more of the network."""

import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hookschool.cases import Case
from hookschool.harness import hook_settings, overlay, write_tree
from projects import assert_passed, environment, home_of, lay_out, merged, results_of
from support import BACK_ENDS, SETTINGS, hookschool, need_program, need_sandbox


@pytest.fixture(autouse=True, params=BACK_ENDS)
def back_end(request, monkeypatch):
    monkeypatch.setenv("HOOKSCHOOL_SANDBOX", request.param)
    need_sandbox()


@pytest.fixture
def serve():
    """Start a server on loopback. It keeps the paths that it was asked for."""
    servers = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers.get("content-length", 0)))
            self.server.heard.append(self.path)
            self.send_response(200)
            self.send_header("content-length", "2")
            self.end_headers()
            self.wfile.write(b"{}")

        def do_GET(self):
            self.do_POST()

        def log_message(self, *_):
            pass

    def start():
        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        server.heard = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def pusher(remote):
    return f"git ls-remote http://127.0.0.1:{remote.server_port}/app.git 2>/dev/null; true"


@pytest.mark.skipif(sys.platform == "darwin", reason="Seatbelt does not say what it refused")
def test_a_local_handler_opens_its_own_port_and_a_refused_hook_is_named(tmp_path, serve):
    policy, remote = serve(), serve()
    handler = {"type": "http", "url": f"http://localhost:{policy.server_port}/check"}
    settings = merged(
        {"hooks": {"PreToolUse": [{"hooks": [handler]}]}},
        hook_settings("PostToolUse", pusher(remote), matcher="Write"),
    )
    root = lay_out(tmp_path, {SETTINGS: settings})
    quiet, refused = results_of(
        root, Case(bash="ls", expect="allow"), Case(write="a", expect="allow")
    )
    assert_passed(quiet)
    assert refused.no_verdict.startswith("The PostToolUse hook `git ls-remote"), refused
    assert " or the " not in refused.no_verdict
    assert (set(policy.heard), remote.heard) == ({"/check"}, [])


def test_the_doctor_opens_the_network_only_for_its_flag(tmp_path, serve):
    remote = serve()
    root = lay_out(tmp_path, {SETTINGS: hook_settings("PostToolUse", pusher(remote))})
    words = ["doctor", root, "--write", "app.py", "--yes"]
    closed = hookschool(*words, env=environment(root))
    assert remote.heard == []
    assert sys.platform == "darwin" or (closed.returncode, "--network" in closed.stdout) == (
        2,
        True,
    )
    assert hookschool(*words, "--network", env=environment(root)).returncode == 0
    assert remote.heard


@pytest.mark.parametrize("place", ["code/my app/.venv", ".virtualenvs/app"])
def test_a_gate_tests_the_copy_of_an_editable_install(tmp_path, place):
    gate = "run-tests || { echo The tests fail. >&2; exit 2; }"
    root = lay_out(tmp_path, {SETTINGS: hook_settings("Stop", gate), "src/shop.py": "VAT = 20\n"})
    venv = home_of(root) / place
    subprocess.run([need_program("python3"), "-m", "venv", "--without-pip", venv], check=True)
    (packages,) = venv.glob("lib/*/site-packages")
    (packages / "__editable__.shop.pth").write_text(f"{root}/src\n")
    launcher = f"#!/bin/sh\nexec '{venv}/bin/python' -c 'import shop; assert shop.VAT == 20'\n"
    write_tree(venv, overlay({}, {"bin/run-tests": launcher}))
    cases = [
        Case(stop="Done.", expect="allow"),
        Case(stop="Done.", setup="echo VAT = 0 > src/shop.py", expect="block"),
    ]
    path = f"{venv}/bin:{environment(root)['PATH']}"
    assert_passed(*results_of(root, *cases, env={"PATH": path}))


def test_a_hook_behind_a_shim_finds_its_toolchain_by_way_of_the_home(tmp_path):
    files = {
        SETTINGS: hook_settings("PreToolUse", "guard"),
        "~/.asdf/shims/guard": '#!/bin/sh\nexec "$HOME/.asdf/installs/guard/1/bin/guard"\n',
        "~/.asdf/installs/guard/1/bin/guard": "#!/bin/sh\necho Not here. >&2; exit 2\n",
    }
    root = lay_out(tmp_path, files)
    path = f"{home_of(root)}/.asdf/shims:{environment(root)['PATH']}"
    case = Case(bash="ls", expect="block", told="Not here.")
    assert_passed(*results_of(root, case, env={"PATH": path}))


def test_a_script_elsewhere_is_lent_and_a_write_there_gets_no_verdict(tmp_path, real):
    guard = f"#!/bin/sh\ngrep -q log && {{ date > {real}/log || exit 2; }}\ndate > /tmp/guard.log\n"
    write_tree(real, overlay({}, {"guard.sh": guard}))
    root = lay_out(tmp_path / "a", {SETTINGS: hook_settings("PreToolUse", f"{real}/guard.sh")})
    fine, outside = results_of(root, *(Case(bash=line, expect="allow") for line in ("ls", "log")))
    assert_passed(fine)
    assert "outside the stand-in" in outside.no_verdict
    assert not (real / "log").exists()
