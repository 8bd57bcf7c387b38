"""The widgets, driven as a learner's clicks would drive them."""

from hookschool.notebook.bench import bench
from hookschool.notebook.events import event_explorer
from hookschool.notebook.layers import layer_explorer
from support import need_jail, solve


def test_the_layer_explorer_plays_each_change():
    need_jail()
    *rows, picture = layer_explorer().widget.children
    user, project, _, _, managed = (row.children for row in rows)
    assert "Hooks that ran: 2." in picture.value
    project[2].value = "disableAllHooks: true"
    assert "Hooks that ran: 0." in picture.value
    user[0].value = False
    managed[1].value, managed[0].value = "a hook that denies", True
    assert "Hooks that ran: 1. The call was blocked." in picture.value


def test_the_event_explorer_searches_payloads_and_filters():
    controls, table = event_explorer().widget.children
    search, only_blocking = controls.children
    search.value = "AGENT_ID"
    assert ("<b>SubagentStart" in table.value, "<b>PreCompact" in table.value) == (True, False)
    only_blocking.value = True
    assert ("<b>SubagentStart" in table.value, "<b>SubagentStop" in table.value) == (False, True)


def test_the_bench_reads_the_files_afresh_for_each_payload(workspace, monkeypatch):
    monkeypatch.chdir(workspace.root / "07_output_contract")
    shown = bench("fail_closed", ".claude/hooks/guard.py", asked="ls -l")
    picker, editor, _, button, picture = shown.widget.children
    picker.value = "broken: cut off"
    assert "exit 1" in picture.value
    solve(workspace, "fail_closed")
    button.click()
    assert "exit 2" in picture.value
    editor.value = '{"tool_input": {"command": "ls"}}'
    button.click()
    assert "exit 0" in picture.value
