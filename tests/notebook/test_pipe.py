"""A test by hand meets the same folder as the check."""

from hookschool.notebook import pipe

UNQUOTED = "$CLAUDE_PROJECT_DIR/.claude/hooks/no-force.sh"
PUSH = {"cwd": "/sandbox/project", "tool_input": {"command": "git push --force"}}


def test_a_case_fails_by_hand_as_it_does_in_its_own_folder(workspace, monkeypatch):
    monkeypatch.chdir(workspace.root / "09_debugging")
    assert pipe("case_2", UNQUOTED, PUSH).shells[0].exit_code == 127
    assert pipe("case_2", UNQUOTED, PUSH, project_name="project").shells[0].exit_code == 2
    assert '"cwd":"/sandbox/client work"' in pipe("case_2/", "cat", PUSH).shells[0].stdout
