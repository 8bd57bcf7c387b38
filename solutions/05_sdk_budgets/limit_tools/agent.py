import asyncio
import os
import sys

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query

os.getenv("HOOKSCHOOL_RUN") or sys.exit("By hand, this spends your account. Use hookschool check.")

OPTIONS = ClaudeAgentOptions(
    # No settings file and no permission mode can approve a tool that is not there.
    tools=["Read"],
    allowed_tools=["Read"],
    effort="low",
    max_turns=20,
)


async def main():
    async for message in query(prompt="Review prices.py.", options=OPTIONS):
        if isinstance(message, ResultMessage):
            print(message.subtype, message.total_cost_usd)


asyncio.run(main())
