import asyncio
import os
import sys

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query

os.getenv("HOOKSCHOOL_RUN") or sys.exit("By hand, this spends your account. Use hookschool check.")

OPTIONS = ClaudeAgentOptions(
    allowed_tools=["Bash", "Read"],
    # Four tool calls and the answer make five turns, so anything from 5 to 8 would do.
    # The top of that range leaves honest work the most room.
    max_turns=8,
)


async def main():
    async for message in query(prompt="Make the tests pass.", options=OPTIONS):
        if isinstance(message, ResultMessage):
            print(message.subtype, message.total_cost_usd)


asyncio.run(main())
