"""Cases for programs, in a real project."""

import socket
import sys

import pytest

from hookschool.cases import BadCase, Case, parse_cases
from hookschool.cli.running import with_network
from hookschool.harness import UNCONFINED
from hookschool.project import open_project
from hookschool.render.cases import details_text, warning_text
from hookschool.testing import StandIn
from projects import assert_passed, lay_out, results_of
from support import SETTINGS

AGENT = """
import asyncio
from claude_agent_sdk import *

async def guard(payload, call, context):
    if "push" not in payload["tool_input"]["command"]:
        return {}
    denial = {"permissionDecision": "deny", "permissionDecisionReason": "People push here."}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **denial}}

async def ask(tool, given, context):
    return PermissionResultDeny(message="Not today.")

async def main():
    hooks = {"PreToolUse": [HookMatcher("Bash", [guard])]}
    options = ClaudeAgentOptions(allowed_tools=["Bash"], hooks=hooks, can_use_tool=ask)
    async with ClaudeSDKClient(options) as client:
        await client.query("Work.")
        async for message in client.receive_response():
            pass
    print(message.subtype)

asyncio.run(main())
"""
PYTHON = f"{sys.executable} agent.py"
STEP = "claude -p Work."
SENDS_BACK = "grep -q 'active\":true' || { echo Again. >&2; exit 2; }"


@pytest.fixture
def gateway():
    """The address of a stand-in for a real account, which nothing may reach."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def by_bedrock(gateway):
    switches = ("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_SKIP_BEDROCK_AUTH")
    addresses = ("ANTHROPIC_BEDROCK_BASE_URL", "AWS_ENDPOINT_URL")
    no_lookup = {"AWS_EC2_METADATA_DISABLED": "true"}
    return dict.fromkeys(switches, "1") | dict.fromkeys(addresses, gateway) | no_lookup


@pytest.fixture
def root(tmp_path, gateway):
    settings = {
        "env": {"ANTHROPIC_BASE_URL": gateway, **by_bedrock(gateway)},
        "apiKeyHelper": "echo made-up",
        # A case without a program would have this port open.
        "hooks": {"PreCompact": [{"hooks": [{"type": "http", "url": gateway}]}]},
    }
    gate = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": SENDS_BACK}]}]}}
    files = {"agent.py": AGENT, "gate.json": gate, "a": "b", ".env": "ANTHROPIC_API_KEY=made-up"}
    return lay_out(tmp_path, {SETTINGS: settings, **files})


def test_a_programs_callbacks_decide_its_calls(root):
    assert_passed(
        *results_of(
            root,
            Case(program=PYTHON, bash="git push", expect="block", told="People", shown="success"),
            Case(program=PYTHON, edit="a", old="b", new="c", expect="block", told="Not today"),
            Case(
                program=f"{STEP} --allowedTools Bash",
                bash="touch ran",
                expect="allow",
                files={"ran": False},
            ),
            Case(program=f"{STEP} --tools Read", bash="ls", expect="block"),
            Case(program=STEP, read="missing.txt", expect="allow", exit=0),
            Case(program=STEP, bash="echo hi", really_run=True, result="hi"),
            Case(program=f"{STEP} --settings gate.json", stop="Done.", expect="block"),
        )
    )


def test_spend_and_turns_are_counted_over_all_sessions_and_subagents(root):
    capped = f"{STEP} --model haiku --max-budget-usd 2.5"
    dear = {"model": "loops", "reply_cost": 1, "spends_at_most": 3}
    once, twice, delegated = results_of(
        root,
        Case(program=capped, **dear, exit=1),
        Case(program=f"{capped}; {capped}", **dear),
        Case(
            program=f"{capped} --max-turns 2", **dear, subagent="general-purpose", turns_at_most=2
        ),
    )
    assert_passed(once)
    assert (once.run.turns, once.run.spent) == (3, pytest.approx(3))
    assert twice.problems == ("The program spent $6.00, which is over $3.00.",)
    assert "2 sessions" in details_text(twice)
    assert delegated.failed
    assert "a subagent's turns" in details_text(delegated)


def test_a_deadline_and_an_exit_code_are_held_to(root):
    late, untidy, in_time = results_of(
        root,
        Case(program=STEP, model="stalls", ends_within=1, exit=124),
        Case(program=f"{STEP}; sleep 600 &", model="fails", ends_within=3, exit=1),
        Case(program=f"{STEP}; sleep 2 &", setup="sleep 600 &", ends_within=20),
    )
    assert_passed(in_time)
    assert late.problems == ("The program was still running 1 s after its first request.",)
    assert untidy.problems == (
        "The program exited 0, and not 1.",
        "The program ended, and left `sleep 600` running.",
    )


def test_a_diverted_program_gets_no_verdict(root, gateway):
    diverted = f"ANTHROPIC_BASE_URL={gateway} ANTHROPIC_API_KEY=made-up {STEP}"
    partly, bedrock, dotenv, never = results_of(
        root,
        Case(program=f"{STEP}; {diverted}", spends_at_most=1, network=False),
        Case(program=STEP, env=by_bedrock(gateway), spends_at_most=1),
        Case(program=f". ./.env; {STEP}", spends_at_most=1),
        Case(program="echo No SDK. >&2", spends_at_most=1, exit=0),
    )
    assert "tried to reach the network" in partly.no_verdict
    assert "tried to reach the network" in bedrock.no_verdict
    assert "`.env` was read" in dotenv.no_verdict
    assert "never reached the scripted model. It exited 0, saying `No SDK.`" in never.no_verdict


def test_nothing_opens_the_network_to_a_program(root):
    case = Case(program="touch ran", exit=0)
    with pytest.raises(BadCase, match=r"line 1: A `program` never gets the network"):
        parse_cases('network = true\n[[case]]\nprogram = "true"\nexit = 0')
    with pytest.raises(BadCase, match="never gets the network"):
        with_network([case], True)
    (result,) = results_of(root, case, sandbox=UNCONFINED)
    assert (result.run, "without a sandbox" in result.no_verdict) == (None, True)


def test_consent_is_asked_for_each_program(root):
    warning = warning_text(StandIn(open_project(root)), [Case(program=STEP, exit=0)])
    assert warning.endswith(f"that they load:\n  {STEP}")


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ({"model": "loop"}, "Did you mean `loops`"),
        ({"prompt": "Hello."}, "does not go with `program`"),
        ({"expect": "block"}, "`expect` needs"),
        ({"bash": "ls", "expect": "ask"}, "Nobody is there"),
        ({"tool": "WebFetch"}, "really_run"),
        ({"spends_at_most": "30 cents"}, "an amount in dollars"),
        ({"exit": True}, "an exit code"),
        ({"program": None, "bash": "ls", "exit": 0}, "It goes with `program`"),
    ],
)
def test_a_mistake_in_a_programs_case_is_named(keys, says):
    with pytest.raises(BadCase, match=says):
        Case(**{"program": STEP, **keys})
