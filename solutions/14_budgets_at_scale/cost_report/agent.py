import asyncio
import json
import os
import sys
from contextlib import suppress

from claude_agent_sdk import ClaudeAgentOptions, ResultError, ResultMessage, query

os.getenv("HOOKSCHOOL_RUN") or sys.exit("By hand, this spends your account. Use hookschool check.")

OPTIONS = ClaudeAgentOptions(allowed_tools=["Agent", "Read"], max_budget_usd=0.50)


def report_on(result):
    models = {}
    # Not `usage`, which leaves out subagents and the reply that reached the budget.
    for model, used in result.model_usage.items():
        cached = used["cacheReadInputTokens"]
        models[model] = {
            # Each input token is in exactly one of three counts.
            "sent": used["inputTokens"] + cached + used["cacheCreationInputTokens"],
            "cached": cached,
            "output": used["outputTokens"],
            "cost": used["costUSD"],
        }
    return {"models": models, "total": result.total_cost_usd}


async def main():
    with suppress(ResultError):  # raised after the result of a capped run
        async for message in query(prompt="Why did the server crash?", options=OPTIONS):
            if isinstance(message, ResultMessage):
                result = message
    print(json.dumps(report_on(result), indent=2))


asyncio.run(main())
