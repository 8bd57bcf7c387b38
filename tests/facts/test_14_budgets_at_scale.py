"""What lesson 14 says about usage, shared budgets, deadlines and `claude -p`."""

import json
from dataclasses import replace

import pytest

from hookschool.harness import ApiError, Say, Shell, Stall, bash, read, subagent, write
from support import guard, play

JSON = "claude -p Go --output-format json"


def look(*tokens):
    return replace(read("notes.txt"), tokens=tokens)


@pytest.fixture(scope="module")
def headless():
    """Each step's exit code, result and requests, by name."""
    steps = {
        "delegated": (
            "--max-turns 2",
            subagent("Search.", *[look(100, 10, 5_000, 700)] * 4, Say("No.", (0, 0)), model="opus"),
            Say("Nothing found.", (20, 30)),
        ),
        "dear subagent": ("--max-budget-usd 0.1", subagent("Dig.", *[look(0, 4_000)] * 2, Stall())),
        "runaway": ("--max-turns 2", *[look(10, 10)] * 3),
        "costly": ("--max-budget-usd 0.1", look(0, 1_000), look(0, 9_000)),
        "broken": ("", ApiError()),
        "refused": ("--allowedTools Read", write("fix.txt"), Say("I may not.")),
        "cached": ("", Say("Hello.", (0, 0, 100_000, 100_000))),
        "no budget": ("--max-budget-usd 0",),
        "in debt": ("--max-budget-usd=-0.01",),
    }
    script = [
        step for flags, *replies in steps.values() for step in (Shell(f"{JSON} {flags}"), *replies)
    ]
    run = play({"notes.txt": "Nothing.\n"}, *script)
    return {
        name: (
            shell.exit_code,
            json.loads(shell.stdout or "{}"),
            [request.kind for request in run.requests if request.turn == turn],
        )
        for turn, (name, shell) in enumerate(zip(steps, run.shells, strict=True))
    }


def test_usage_leaves_out_subagents_and_model_usage_adds_up_to_the_total(headless):
    _, result, _ = headless["delegated"]
    assert (result["usage"]["input_tokens"], result["usage"]["output_tokens"]) == (1_020, 130)
    (opus,) = (used for model, used in result["modelUsage"].items() if "opus" in model)
    kinds = ("input", "output", "cacheReadInput", "cacheCreationInput")
    assert [opus[f"{kind}Tokens"] for kind in kinds] == [400, 40, 20_000, 2_800]
    costs = [used["costUSD"] for used in result["modelUsage"].values()]
    assert sum(costs) == pytest.approx(result["total_cost_usd"])


def test_a_subagents_turns_do_not_count_towards_the_turn_cap(headless):
    _, result, requests = headless["delegated"]
    assert (result["subtype"], requests.count("subagent")) == ("success", 5)


def test_a_subagents_spend_counts_towards_the_budget_and_shares_its_models_entry(headless):
    _, result, requests = headless["dear subagent"]
    assert result["subtype"] == "error_max_budget_usd"
    # Claude Code may send a third before it stops the subagent, and would pay for a quick reply.
    assert requests.count("subagent") in (2, 3)
    assert [used["outputTokens"] for used in result["modelUsage"].values()] == [8_100]


def test_usage_leaves_out_the_reply_that_reached_the_budget(headless):
    _, result, _ = headless["costly"]
    assert result["usage"]["output_tokens"] == 1_000
    assert [used["outputTokens"] for used in result["modelUsage"].values()] == [10_000]


def test_cached_input_is_paid_for_and_is_no_part_of_the_input_tokens(headless):
    (used,) = headless["cached"][1]["modelUsage"].values()
    assert (used["inputTokens"], used["costUSD"]) == (0, pytest.approx(0.03 + 0.375))


@pytest.mark.parametrize("name", ["no budget", "in debt"])
def test_a_budget_has_to_be_above_zero(headless, name):
    assert headless[name] == (1, {}, [])


@pytest.mark.parametrize(
    ("name", "code", "subtype", "denied"),
    [
        ("delegated", 0, "success", []),
        ("runaway", 1, "error_max_turns", []),
        ("costly", 1, "error_max_budget_usd", []),
        ("broken", 1, "success", []),
        ("refused", 0, "success", ["Write"]),
    ],
)
def test_how_a_headless_run_ends(headless, name, code, subtype, denied):
    exit_code, result, _ = headless[name]
    assert (exit_code, result["is_error"], result["subtype"]) == (code, bool(code), subtype)
    assert [denial["tool_name"] for denial in result["permission_denials"]] == denied


def test_a_hooks_context_is_cut_to_a_preview_above_10_000_characters():
    def adds(letter, size):
        specific = {"hookEventName": "UserPromptSubmit", "additionalContext": letter * size}
        return f"echo '{json.dumps({'hookSpecificOutput': specific})}'"

    run = play(guard(adds("å", 10_000), adds("ø", 10_001), event="UserPromptSubmit"), Say("Hello."))
    sent = run.requests[0].text
    assert (sent.count("å"), sent.count("ø")) == (10_000, 2_000)
    assert "/sandbox/home/.claude/projects/" in sent


# Each way of stopping waits for the tool to start, and not for a time, so load changes nothing.
STOPPER = """
import asyncio, os, sys
from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, query

OPTIONS = ClaudeAgentOptions(allowed_tools=["Bash"])

async def once_started(act):
    while not os.path.exists("started"):
        await asyncio.sleep(0.05)
    os.remove("started")
    await act()

async def cancelled():
    async def expire():
        deadline.reschedule(0)
    async with asyncio.timeout(None) as deadline:
        watcher = asyncio.create_task(once_started(expire))
        [message async for message in query(prompt="Go.", options=OPTIONS)]

async def interrupted():
    async with ClaudeSDKClient(OPTIONS) as client:
        await client.query("Go.")
        watcher = asyncio.create_task(once_started(client.interrupt))
        [message async for message in client.receive_response()]

asyncio.run(globals()[sys.argv[1]]())
"""
HANGS = bash("touch started; sleep 600", (0, 10_000))
ONCE_STARTED = "until [ -e started ]; do sleep 0.05; done"


def stopped_by(line):
    return play({"stop.py": STOPPER}, Shell(line, limit=20), HANGS, observe=[])


def test_a_timeout_ends_the_tool_after_five_more_seconds_and_gives_no_result():
    run = stopped_by("python3 stop.py cancelled")
    (shell,) = run.shells
    assert (run.endings, shell.last_words, shell.left_running) == ((), "TimeoutError", ())
    assert "still running 5 seconds after its input was closed" in shell.stderr


def test_an_interrupt_ends_the_tool_and_gives_a_result_with_the_cost():
    run = stopped_by("python3 stop.py interrupted")
    (ending,), (shell,) = run.endings, run.shells
    assert (ending.subtype, ending.is_error, ending.cost) == ("error_during_execution", True, 0.15)
    assert (shell.exit_code, shell.stderr, shell.left_running) == (0, "", ())


@pytest.mark.parametrize(("signal", "code", "left"), [("TERM", 143, False), ("KILL", 137, True)])
def test_a_signal_gives_no_result_and_only_a_kill_leaves_the_tool(signal, code, left):
    line = f"{JSON} --allowedTools Bash & {ONCE_STARTED}; kill -{signal} $!; wait $!"
    # The pause keeps a busy start from looking like the cause of a leftover.
    (shell,) = stopped_by(f"{line}; code=$?; sleep {4 if left else 0}; exit $code").shells
    assert (shell.exit_code, shell.stdout) == (code, "")
    assert ("sleep 600" in shell.left_running) == left


def test_neither_cap_ends_a_run_whose_model_is_silent():
    run = play({}, Shell(f"{JSON} --max-turns 1 --max-budget-usd 0.01", limit=2), Stall())
    assert (run.shells[0].overran, run.shells[0].stdout) == (True, "")
