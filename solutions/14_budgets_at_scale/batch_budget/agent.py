import asyncio
import json
import os
import sys
from contextlib import suppress
from pathlib import Path

from claude_agent_sdk import ClaudeAgentOptions, ResultError, ResultMessage, query

os.getenv("HOOKSCHOOL_RUN") or sys.exit("By hand, this spends your account. Use hookschool check.")

JOBS = json.loads(Path("jobs.json").read_text())
CEILING, DEAREST_REPLY = 1.00, 0.12


async def run_job(prompt, budget):
    options = ClaudeAgentOptions(allowed_tools=["Read"], max_turns=5, max_budget_usd=budget)
    with suppress(ResultError):  # raised after the result of a failed run
        async for message in query(prompt=prompt, options=options):
            if isinstance(message, ResultMessage):
                result = message
    return result


async def main():
    # Room for one overshoot is enough: the job that overshoots is the last to start.
    left = CEILING - DEAREST_REPLY
    undone = []
    for name, prompt in JOBS.items():
        # Even the smallest budget buys one reply, and Claude Code refuses one of zero or less.
        if left <= 0:
            undone.append(name)
            continue
        result = await run_job(prompt, budget=left)
        left -= result.total_cost_usd  # a failed job has cost money too
        # Not the subtype, which is "success" after an API error.
        if result.is_error:
            undone.append(name)
    for name in undone:
        print(f"undone: {name}")
    return 1 if undone else 0


sys.exit(asyncio.run(main()))
