import asyncio
import json
import os
from contextlib import suppress

from claude_agent_sdk import ClaudeAgentOptions, ResultError, ResultMessage, query

if "HOOKSCHOOL_RUN" not in os.environ:
    raise SystemExit(
        "Started by hand, this would spend your own account, and run tools without asking.\n"
        "To run it on the scripted model: hookschool check cost_report\n"
        "To take it home: delete the `if` that tests HOOKSCHOOL_RUN."
    )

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
