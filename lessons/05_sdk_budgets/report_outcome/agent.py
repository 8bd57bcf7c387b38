import asyncio
import sys

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query

OPTIONS = ClaudeAgentOptions(allowed_tools=["Bash", "Read"], max_turns=5)


async def main():
    async for message in query(prompt="Make the tests pass.", options=OPTIONS):
        if isinstance(message, ResultMessage):
            print("The agent has finished.")
    return 0


sys.exit(asyncio.run(main()))
