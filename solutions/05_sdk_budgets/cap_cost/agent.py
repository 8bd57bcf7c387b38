import asyncio
import os
import sys

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query

os.getenv("HOOKSCHOOL_RUN") or sys.exit("By hand, this spends your account. Use hookschool check.")

OPTIONS = ClaudeAgentOptions(
    allowed_tools=["Bash", "Read"],
    # The cap is checked after each reply, so one more reply can start just below it.
    # The ceiling of $0.30, less the dearest reply at $0.06, leaves $0.24.
    max_budget_usd=0.24,
)


async def main():
    async for message in query(prompt="Find the cause in build.log.", options=OPTIONS):
        if isinstance(message, ResultMessage):
            print(message.subtype, message.total_cost_usd)


asyncio.run(main())
