import asyncio
import os
import sys

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query

os.getenv("HOOKSCHOOL_RUN") or sys.exit("By hand, this spends your account. Use hookschool check.")

OPTIONS = ClaudeAgentOptions(
    cwd="checkout",
    allowed_tools=["Read", "Bash"],
    max_turns=20,
)


async def main():
    async for message in query(prompt="Review this repository.", options=OPTIONS):
        if isinstance(message, ResultMessage):
            print(message.result)


asyncio.run(main())
