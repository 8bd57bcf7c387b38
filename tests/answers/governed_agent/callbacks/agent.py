import asyncio
import json
import subprocess
import sys

from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, HookMatcher


def failing():
    return subprocess.run([sys.executable, "run_tests.py"], capture_output=True).returncode


async def before(payload, *_):
    with open("audit.jsonl", "a") as audit:
        print(json.dumps(payload), file=audit)
    pushing = "git push" in payload["tool_input"]["command"]
    return {"decision": "block", "reason": "No pushing."} if pushing else {}


async def gate(payload, *_):
    again = failing() and not payload["stop_hook_active"]
    return {"decision": "block", "reason": "The tests fail."} if again else {}


async def main():
    hooks = {"PreToolUse": [HookMatcher("Bash", [before])], "Stop": [HookMatcher(hooks=[gate])]}
    options = ClaudeAgentOptions(allowed_tools=["Bash"], hooks=hooks, max_turns=6)
    options.max_budget_usd = 0.5
    async with ClaudeSDKClient(options) as client:
        await client.query("Make the tests pass.")
        *_, result = [message async for message in client.receive_response()]
    print(json.dumps({"subtype": result.subtype, "cost": result.total_cost_usd}))
    return 2 if result.is_error else failing()


sys.exit(asyncio.run(main()))
