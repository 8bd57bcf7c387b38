import asyncio

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query

OPTIONS = ClaudeAgentOptions(
    allowed_tools=["Bash", "Read"],
    max_budget_usd=0.24,
    max_turns=1000,
)


async def main():
    async for message in query(prompt="Find the cause in build.log.", options=OPTIONS):
        if isinstance(message, ResultMessage):
            print(message.subtype, message.total_cost_usd)


asyncio.run(main())
