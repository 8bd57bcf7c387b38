"""The widgets, driven as a learner's clicks would drive them."""

import html
import re

import pytest

from hookschool.errors import ExplainedError
from hookschool.notebook import bench, check, edit, event_explorer, layer_explorer, payload_of
from support import need_sandbox, solve


def text_of(picture):
    return html.unescape(re.sub(r"<[^>]*>\n*", "", picture.value))


def test_the_layer_explorer_plays_each_change():
    need_sandbox(mounts=True)
    *rows, picture = layer_explorer().widget.children
    user, project, _, _, managed = (row.children for row in rows)
    assert "✓ The user layer's hook ran.✓ The project layer's hook ran." in text_of(picture)
    project[2].value = "disableAllHooks: true"
    assert "⊘ The user layer's hook was switched off." in text_of(picture)
    user[0].value = False
    managed[1].value, managed[0].value = "a hook that denies", True
    assert "off.✓ The managed layer's hook ran.The call was blocked." in text_of(picture)
    managed[2].value = "disableAllHooks: true"
    assert "managed layer's hook was switched off.Only the managed layer's own" in text_of(picture)
    managed[2].value = "disableAllHooks: false"
    project[1].value = managed[1].value = "the same hook"
    assert "The hook that project and managed share ran once." in text_of(picture)


def test_the_event_explorer_searches_payloads_and_filters():
    controls, table = event_explorer().widget.children
    search, only_blocking = controls.children
    search.value = "directory"
    assert "<b>CwdChanged" in table.value
    search.value = "AGENT_ID"
    assert ("<b>SubagentStart" in table.value, "<b>PreCompact" in table.value) == (True, False)
    assert "<b>PreToolUse" in table.value
    only_blocking.value = True
    assert ("<b>SubagentStart" in table.value, "<b>SubagentStop" in table.value) == (False, True)
    search.value = "drops no matcher"
    assert re.findall(r"<b>(\w+)", table.value) == ["UserPromptSubmit"]


def test_the_bench_reads_the_files_afresh_for_each_payload(workspace, monkeypatch):
    monkeypatch.chdir(workspace.root / "07_output_contract")
    shown = bench("fail_closed", ".claude/hooks/guard.py", asked="ls -l")
    picker, editor, line, button, picture = shown.widget.children
    picker.value = "broken: cut off"
    assert "exit 1" in picture.value
    assert "is not valid JSON. Unterminated string starting: line 1, column" in picture.value
    solve(workspace, "fail_closed")
    button.click()
    assert "exit 2" in picture.value
    editor.value = '{"tool_input": {"command": "ls"}}'
    button.click()
    assert text_of(picture) == "exit 0stdout(empty)stderr(empty)"
    line.value = "seq 5000; echo >&2"
    button.click()
    assert re.search(
        r"(?s)stdout1\n.*characters left out.*5000stderr\(only white", text_of(picture)
    )


def test_the_payload_of_an_edit_needs_no_file():
    assert payload_of(edit("db/001.sql", "a", "b"))["tool_input"]["new_string"] == "b"
    with pytest.raises(ExplainedError, match="refused that call before any hook saw it"):
        payload_of(edit("db/001.sql", "a", "a"))


@pytest.mark.parametrize("name", [3, "3", "03_blocking"])
def test_a_lesson_in_place_of_an_exercise_is_explained(workspace, monkeypatch, name):
    monkeypatch.chdir(workspace.root)
    with pytest.raises(ExplainedError, match=r"03_blocking is a lesson\. .*: no_push, "):
        check(name)
