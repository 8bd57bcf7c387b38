"""From recorded evidence to a record. `tools/record_evidence.py` records it."""

import json
from pathlib import Path

import pytest

from hookschool.harness import HarnessError, Translation, bash
from hookschool.harness.errors import Starved
from hookschool.harness.evidence.reader import read_evidence
from hookschool.harness.system.ports import with_port
from recorded import AGAIN, FIRST, SCENARIO


@pytest.fixture
def evidence():
    return json.loads(Path(__file__).with_name("evidence.json").read_bytes())


def read(evidence):
    return read_evidence(evidence, {}, SCENARIO)


def test_each_answer_is_joined_to_the_handler_that_gave_it(evidence):
    hooks = read(evidence).call(FIRST).hooks_on("PreToolUse")
    assert {
        (hook.kind, hook.command.partition(";")[0], hook.background, hook.stderr[:10].strip())
        for hook in hooks
    } == {
        ("mcp_tool", "gone", False, "MCP server"),
        ("http", "http://127.0.0.1:1/a", False, "connect EC"),
        ("http", "http://127.0.0.1:2/b", False, "connect EC"),
        ("command", ": slow", False, "slow"),
        ("command", ": quick", False, "quick"),
        ("command", ": late", False, ""),
        ("command", ": quiet", True, ""),
        ("command", ": loud", True, "loud"),
        ("command", ": wrong event", False, "Failed to"),
        ("command", ": misspelt", False, "Hook JSON"),
        ("command", ": denies", False, ""),
    }
    assert all(hook.command[7:-2] in hook.stderr for hook in hooks if hook.kind == "http")


def test_only_a_decision_that_claude_code_took_is_a_refusal(evidence):
    hooks = read(evidence).call(FIRST).hooks
    assert [hook.command.partition(";")[0] for hook in hooks if hook.refused] == [": denies"]


def test_a_hook_that_the_stream_leaves_out_gets_its_own_payload(evidence):
    hooks = read(evidence).hooks_on("SessionEnd")
    assert [(hook.command, hook.payload["reason"]) for hook in hooks] == [
        (": on clear", "clear"),
        (": on exit", "other"),
    ]


def test_equal_calls_are_told_apart(evidence):
    run = read(evidence)
    assert (run.call(FIRST), run.call(AGAIN)) == run.calls
    assert run.call(bash("false")) is None
    with pytest.raises(ValueError, match="2 times"):
        run.call(bash("true"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda log: "",
        lambda log: log[:-20],
        lambda log: log[: log.index(": denies")].rpartition("\n")[0] + "\n",
        lambda log: log.replace("finished with status", "ended with code"),
        lambda log: log.replace("completed with status", "ended with code"),
        lambda log: log.replace("HTTP hook POST", "posting"),
    ],
    ids=["empty", "mid-line", "at a line", "commands", "unstreamed", "http"],
)
def test_a_log_that_is_cut_off_or_reworded_is_an_error(evidence, damage):
    with pytest.raises(HarnessError, match="debug log"):
        read({**evidence, "debug_log": damage(evidence["debug_log"])})


def test_a_timeout_counts_only_if_the_hook_had_its_time(evidence):
    starved = [(wall, own / 10) for wall, own in evidence["clock"]]
    with pytest.raises(Starved, match="waited for the machine"):
        read({**evidence, "clock": starved})


@pytest.mark.parametrize("kind", ["starved", "no_room", "killed", "stuck"])
def test_a_stop_that_no_hook_explains_is_an_error(evidence, kind):
    with pytest.raises(HarnessError):
        read({**evidence, "stopped": {"kind": kind, "detail": "6", "running": ["claude"]}})


def test_paths_are_translated_in_values_and_only_whole():
    odd = 'C:\\ "new"'
    moved = Translation({"/a/b": odd}).within({"/a/b/k": ["/a/b.", "/a/bc", "/x/a/b", "/a/b.c", 1]})
    assert moved == {f"{odd}/k": [f"{odd}.", "/a/bc", "/x/a/b", "/a/b.c", 1]}


@pytest.mark.parametrize(
    "text",
    ["http://localhost:8000/", '("127.0.0.1", 8000)', "('', 8000)", "PORT = 8000", "--port 8000"],
)
def test_a_number_is_swapped_only_where_it_is_a_port(text):
    others = " max_tokens = 8000; report = 8000; localhost:80001"
    swapped = with_port((text + others).encode(), 8000, 41234).decode()
    assert swapped == text.replace("8000", "41234") + others
