import asyncio

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query

OPTIONS = ClaudeAgentOptions(
    allowed_tools=["Bash", "Read"],
    max_turns=1,
)


async def main():
    async for message in query(prompt="Make the tests pass.", options=OPTIONS):
        if isinstance(message, ResultMessage):
            print(message.subtype, message.total_cost_usd)


asyncio.run(main())
