import asyncio
import json
import os
import sys
from contextlib import suppress
from pathlib import Path

from claude_agent_sdk import ClaudeAgentOptions, ResultError, ResultMessage, query

os.getenv("HOOKSCHOOL_RUN") or sys.exit("By hand, this spends your account. Use hookschool check.")

JOBS = json.loads(Path("jobs.json").read_text())


async def run_job(prompt):
    options = ClaudeAgentOptions(allowed_tools=["Read"], max_turns=5)
    with suppress(ResultError):  # raised after the result of a failed run
        async for message in query(prompt=prompt, options=options):
            if isinstance(message, ResultMessage):
                result = message
    return result


async def main():
    for name, prompt in JOBS.items():
        result = await run_job(prompt)
        print(name, result.subtype)
    return 0


sys.exit(asyncio.run(main()))
