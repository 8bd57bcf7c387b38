"""What lesson 6 and its event explorer say of Claude Code without showing it in a cell."""

import json
import runpy
from functools import reduce

import pytest

from hookschool.harness import Call, Prompt, Say, bash, combine, hook_settings, run, subagent
from hookschool.knowledge.events import EVENTS
from hookschool.notebook.events import all_events, captured_payloads
from hookschool.project.matching import covers, is_invalid
from support import REPO, SETTINGS, grader_names, guard, play

EVERYTHING_REFUSED, TRIALS = grader_names("can_it_block", "EVERYTHING_REFUSED", "TRIALS")

DESCRIBED = {event.name: event for event in all_events()}


def fields_of(value):
    if isinstance(value, dict):
        return {key: fields_of(inner) for key, inner in value.items()}
    return [fields_of(item) for item in value] if isinstance(value, list) else type(value).__name__


def test_the_stored_payloads_have_the_fields_that_claude_code_sends():
    fresh = runpy.run_path(str(REPO / "tools/capture_payloads.py"))["capture"]()
    assert fields_of(fresh) == fields_of(captured_payloads()), "Run tools/capture_payloads.py"


def test_claude_code_knows_every_event_in_the_explorer():
    hooks = {event: [{"hooks": [{"type": "command", "command": "true"}]}] for event in EVENTS}
    loaded = play({SETTINGS: {"hooks": hooks}}, Say("Hello."), observe=[]).loaded
    assert {hook.event for hook in loaded} == set(DESCRIBED)


def test_each_matcher_field_is_in_its_payload():
    for name, payload in captured_payloads().items():
        assert DESCRIBED[name].matcher in ("", *payload), name


def test_the_explorer_says_rightly_what_exit_2_stops():
    refused = run({}, EVERYTHING_REFUSED)
    said = {name: event.blocks for name, event in DESCRIBED.items() if event.tried}
    assert said == {name: trial.stopped(refused) for name, trial in TRIALS.items()}


def test_exit_2_stops_a_change_of_model_although_the_docs_do_not_say_so():
    made = play(guard("exit 2", event="PreModelSwitch", matcher="*"), Prompt("/model haiku"))
    assert DESCRIBED["PreModelSwitch"].blocks
    assert "was blocked" in made.endings[-1].text


def test_a_subagents_tool_calls_carry_its_id_on_the_events_that_the_explorer_says():
    marked = {name for name, event in DESCRIBED.items() if event.in_subagent}
    keep = [{"hooks": [{"type": "command", "command": 'cat >> "$HOME/payloads"'}]}]
    never_approved = Call("WebFetch", {"url": "http://127.0.0.1:1/", "prompt": "Never fetched."})
    made = play(
        {SETTINGS: {"hooks": dict.fromkeys(marked, keep)}},
        subagent("Look.", bash("true"), bash("ls missing"), never_approved),
        allowed_tools=["Bash", "Agent"],
        observe=[],
    )
    payloads = map(json.loads, made.text("home/payloads").splitlines())
    inside = [each for each in payloads if {"agent_id", "agent_type"} <= set(each)]
    assert {each["hook_event_name"] for each in inside} == marked >= {"PreToolUse"}


def test_on_an_event_without_a_matcher_one_is_ignored_and_an_if_is_fatal():
    assert len(play(guard("true", event="Stop", matcher="Nothing"), Say("Hello.")).hooks) == 1
    assert play(guard("true", event="Stop", **{"if": "Bash"}), Say("Hello.")).hooks == ()


@pytest.mark.parametrize(
    "matchers", [["", "Edit*", "Edit", "Edit.*", "^Edit$", "Note-book", "Read | NotebookEdit", "("]]
)
def test_the_diagnosis_reads_matchers_as_claude_code_does(matchers):
    groups = [
        hook_settings("PreToolUse", f"echo {at}", matcher=matcher)["hooks"]["PreToolUse"][0]
        for at, matcher in enumerate(matchers)
    ]
    book = {"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    target = {"notebook_path": "/sandbox/project/a.ipynb", "new_source": "", "edit_mode": "insert"}
    script = [
        Call("Read", {"file_path": target["notebook_path"]}),
        Call("NotebookEdit", {**target, "cell_type": "code"}),
        bash("true"),
    ]
    made = play({SETTINGS: {"hooks": {"PreToolUse": groups}}, "a.ipynb": book}, *script)
    for call in made.calls:
        fired = {matchers[int(hook.stdout)] for hook in call.hooks}
        assert fired == {matcher for matcher in matchers if covers(matcher, call.tool)}
    assert "Edit*" in {matchers[int(hook.stdout)] for hook in made.calls[1].hooks}


def test_the_engine_for_matchers_rejects_what_claude_code_does():
    tried = ["(?i)a", "(?i:a)", "(?P<n>a)", "(?<n>a)", "(?<!a)b", "a(", "*a", "a{", "a{2,1}", "a]"]
    tried += ["[b-a]", r"\p{L}", "a++", r"\Aa\Z", "(?>a)", "a\\", "[^]", "(?#note)a"]
    groups = [hook_settings("SessionStart", ":", matcher=each) for each in tried]
    run = play({SETTINGS: reduce(combine, groups)}, Say("Done."))
    assert run.invalid_matchers == set(filter(is_invalid, tried))


def test_the_matcher_of_file_changed_lists_the_names_to_watch_and_sees_no_folder():
    def noting(label, matcher):
        return {"matcher": matcher, "hooks": [{"type": "command", "command": f"cat >> {label}"}]}

    groups = [noting("listed", "a.txt|b.txt"), noting("pattern", r".*\.csv"), noting("top", "^/")]
    files = {SETTINGS: {"hooks": {"FileChanged": groups}}, "b.txt": "", "c.csv": "", "d/b.txt": ""}
    change = "echo >> c.csv; echo >> d/b.txt; echo >> b.txt"
    played = play(files, bash(f"until [ -s listed ]; do {change}; sleep 2; done"), patience=30)
    paths = {json.loads(line)["file_path"] for line in played.text("listed").splitlines()}
    assert paths == {"/sandbox/project/b.txt"}
    assert not {"pattern", "top"} & played.files.keys()
