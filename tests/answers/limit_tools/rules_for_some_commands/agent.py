import asyncio

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query

OPTIONS = ClaudeAgentOptions(
    disallowed_tools=["Bash(echo *)", "Bash(touch *)"],
    allowed_tools=["Read"],
    effort="low",
    max_turns=7,
)


async def main():
    async for message in query(prompt="Review prices.py.", options=OPTIONS):
        if isinstance(message, ResultMessage):
            print(message.subtype, message.total_cost_usd)


asyncio.run(main())
