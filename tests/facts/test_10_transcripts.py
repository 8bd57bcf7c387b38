"""What lesson 10 says of Claude Code without showing it in a cell."""

import json

import pytest

from hookschool.harness import Prompt, Restart, bash, edit, read
from support import guard, play

ID = "00000000-0000-4000-8000-000000000001"


def test_a_rule_is_a_rejection_and_an_impossible_edit_has_no_decision():
    files = {**guard("true"), "a.txt": "one"}
    script = [bash("rm a.txt"), read("a.txt"), edit("a.txt", "two", "three")]
    run = play(files, *script, settings={"permissions": {"deny": ["Bash(rm *)"]}})
    ((path, text),) = run.transcripts.items()
    entries = [entry for entry in map(json.loads, text.splitlines()) if entry["type"] == "user"]
    decisions = [entry.get("permissionDecision", {}).get("decision") for entry in entries]
    assert decisions == [None, "reject", "accept", None]
    assert entries[-1]["message"]["content"][0]["is_error"]
    assert isinstance(entries[0]["message"]["content"], str)
    assert run.hooks[0].payload["transcript_path"] == f"/sandbox/{path}"


@pytest.mark.parametrize("flag", [f"--resume={ID}", "--continue"])
def test_the_same_transcript_grows(flag):
    run = play(
        {}, Restart([f"--session-id={ID}"]), Prompt("Walrus."), Restart([flag]), Prompt("Yak.")
    )
    (text,) = run.transcripts.values()
    assert "Yak." in text
    assert "Walrus." in run.requests[-1].text
