"""What lesson 5 says about the Agent SDK and no cell shows."""

import json

import pytest

from hookschool.harness import Prompt, Restart, Say, Shell, bash, hook_settings, read
from support import SETTINGS, play

# One program holds two sessions, since importing the SDK costs more than a session does.
PROGRAM = """
import asyncio, json
from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, PermissionResultDeny

asked = []

async def refuse(tool, tool_input, context):
    asked.append(tool_input["command"])
    return PermissionResultDeny(message="No.")

async def session(prompts, **options):
    async with ClaudeSDKClient(ClaudeAgentOptions(**options)) as client:
        for prompt in prompts:
            await client.query(prompt)
            [message async for message in client.receive_response()]

async def main():
    await session(["Go."], setting_sources=["project"], allowed_tools=["Bash(touch approved)"],
                  can_use_tool=refuse, disallowed_tools=["Write"])
    await session(["One.", "Two."], setting_sources=[], tools=["Read"], effort="low", max_turns=1,
                  model="cheap-proxy-model")
    print(json.dumps(asked))

asyncio.run(main())
"""
APPROVED, UNAPPROVED = bash("touch approved"), bash("touch unapproved")


def signs(layer):
    return hook_settings("SessionStart", f"echo {layer} >> layers.txt")


@pytest.fixture(scope="module")
def run():
    files = {
        "agent.py": PROGRAM,
        "CLAUDE.md": "The project's motto is thrift.\n",
        SETTINGS: signs("project"),
        ".claude/settings.local.json": signs("local"),
        f"home/{SETTINGS}": signs("user"),
    }
    first, second = [APPROVED, UNAPPROVED, Say("Done.")], [read("agent.py"), read("CLAUDE.md")]
    return play(files, Shell("python3 agent.py"), *first, *second, observe=[])


def test_setting_sources_loads_only_the_layers_that_it_names(run):
    assert run.text("layers.txt") == "project\n"


def test_claude_md_comes_with_the_project_layer(run):
    assert "thrift" in run.requests[0].text
    assert "thrift" not in run.requests[3].text


def test_can_use_tool_is_not_asked_about_an_approved_call(run):
    assert json.loads(run.shells[0].stdout) == ["touch unapproved"]
    assert (run.call(APPROVED).ran, run.call(UNAPPROVED).ran) == (True, False)


def test_disallowed_tools_and_tools_change_what_is_offered(run):
    assert {"Write", "Edit"} & set(run.requests[0].tools) == {"Edit"}
    assert run.requests[3].tools == ("Read",)


def test_the_turn_count_starts_again_with_each_prompt(run):
    assert [ending.subtype for ending in run.endings[1:]] == ["error_max_turns"] * 2
    assert len(run.requests[3:]) == 2


def test_the_client_does_not_raise_on_an_error_result(run):
    assert run.endings[-1].is_error
    assert run.shells[0].exit_code == 0


def test_an_unknown_model_is_priced_like_a_dear_claude_model(run):
    course_model, unknown = run.endings[0].cost / 3, run.endings[1].cost
    assert unknown > course_model


def test_the_budget_spans_prompts_and_reaching_it_is_enough():
    reply = Say("Done.", (0, 10_000))
    script = [Restart(["--max-budget-usd=0.3"]), Prompt("One."), reply, Prompt("Two."), reply]
    endings = play({}, *script).endings
    assert [(ending.subtype, ending.cost) for ending in endings] == [
        ("success", 0.15),
        ("error_max_budget_usd", 0.3),
    ]


def test_a_projects_allow_rule_counts_only_in_a_trusted_folder():
    files = {".claude/settings.json": {"permissions": {"allow": ["Bash"]}}}
    for setup, outcome in (("", "ran"), ("rm ~/.claude.json", "denied")):
        assert (
            play(files, bash("touch a"), allowed_tools=[], setup=setup).calls[0].outcome == outcome
        )


def test_clear_starts_the_total_and_the_budget_again():
    spend = [Prompt("Next."), Say("Done.", (100_000, 0))]
    run = play({}, *spend, Prompt("/clear"), *spend, *spend, flags=["--max-budget-usd=0.5"])
    assert [round(ending.cost, 2) for ending in run.endings] == [0.3, 0, 0.3, 0.6]
    assert [ending.is_error for ending in run.endings] == [False, False, False, True]
