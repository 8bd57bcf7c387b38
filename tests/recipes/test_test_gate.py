import json
import os

import pytest

from recipe_hooks import fire, git, names_in
from support import edit_file

SCRIPT = ".claude/hooks/gate_on_tests.py"


@pytest.fixture
def gate(project, tmp_path):
    git(project, "init")

    def answer(event, command="echo Broken.; exit 1", **fields):
        env = {"TEST_GATE_COMMAND": command, "TMPDIR": tmp_path}
        result = fire("test-gate", project, event, env, **fields)
        assert (result.returncode, result.stderr) == (0, "")
        return json.loads(result.stdout or "{}")

    assert answer("UserPromptSubmit") == {}
    return answer


def test_it_gives_up_after_three_rounds_and_starts_afresh_at_the_next_prompt(gate, project):
    (project / "app.py").write_text("1")
    answers = [gate("Stop", stop_hook_active=number > 0) for number in range(5)]
    assert ["Broken." in each.get("reason", "") for each in answers] == [True] * 3 + [False] * 2
    assert "given up" in answers[-1]["systemMessage"]
    gate("UserPromptSubmit")
    (project / "app.py").write_text("22")
    assert gate("Stop")["decision"] == "block"
    assert gate("Stop", "true", stop_hook_active=True) == {}


def test_only_changes_since_the_prompt_start_the_tests(gate, project):
    assert gate("Stop") == {}
    (project / "by_the_user.py").write_text("1")
    gate("UserPromptSubmit")
    assert gate("Stop") == {}
    gate("UserPromptSubmit")
    (project / "by_the_user.py").unlink()
    gate("UserPromptSubmit")  # after an interruption
    assert gate("Stop")["decision"] == "block"


def test_a_lost_count_or_a_lost_script_cannot_keep_claude_going(gate, project):
    assert gate("Stop", session_id="lost")["decision"] == "block"
    assert "decision" not in gate("Stop", session_id="lost again", stop_hook_active=True)
    (project / SCRIPT).write_text("raise SystemExit(2)")
    assert fire("test-gate", project, "Stop").returncode == 1


def test_the_user_is_warned_when_nothing_was_tested(gate, project):
    edit_file(project / SCRIPT, "SECONDS = 300", "SECONDS = 0.5")
    assert "No tests were run" in gate("Stop", "")["systemMessage"]
    assert "untested" in gate("Stop", "sleep 60")["systemMessage"]


def test_what_the_tests_leave_running_is_ended(gate, project):
    os.mkfifo(project / "held")
    (project / "app.py").write_text("1")
    with open(os.open(project / "held", os.O_RDONLY | os.O_NONBLOCK), "rb") as held:
        assert gate("Stop", "exec 3> held; (sleep 20; echo alive >&3) &") == {}
        os.set_blocking(held.fileno(), True)
        assert held.read() == b""


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("Makefile", "test: build\r\n", "make test"),
        ("Makefile", "pretest:\n", None),
        ("package.json", '{"scripts": {"test": "jest"}}', "npm test"),
        ("package.json", '{"scripts": {"test": "echo Error: no test specified"}}', None),
        ("pytest.ini", "", "python3 -m pytest -q"),
    ],
)
def test_the_usual_command_is_found(name, text, command, project, monkeypatch):
    (project / name).write_text(text)
    monkeypatch.chdir(project)
    assert names_in("test-gate")["usual_command"]() == command
