import asyncio
import json
import os
import sys
from contextlib import suppress

from claude_agent_sdk import ClaudeAgentOptions, ResultError, ResultMessage, query

os.getenv("HOOKSCHOOL_RUN") or sys.exit("By hand, this spends your account. Use hookschool check.")

OPTIONS = ClaudeAgentOptions(allowed_tools=["Agent", "Read"], max_budget_usd=0.50)


def report_on(result):
    return {"models": {}, "total": 0}


async def main():
    with suppress(ResultError):  # raised after the result of a capped run
        async for message in query(prompt="Why did the server crash?", options=OPTIONS):
            if isinstance(message, ResultMessage):
                result = message
    print(json.dumps(report_on(result), indent=2))


asyncio.run(main())
