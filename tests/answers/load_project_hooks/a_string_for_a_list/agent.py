import asyncio

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query

OPTIONS = ClaudeAgentOptions(
    allowed_tools=["Bash"],
    setting_sources="project",
    max_turns=20,
)


async def main():
    async for message in query(prompt="Prepare the release.", options=OPTIONS):
        if isinstance(message, ResultMessage):
            print(message.subtype, message.total_cost_usd)


asyncio.run(main())
