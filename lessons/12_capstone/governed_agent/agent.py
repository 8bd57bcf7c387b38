import asyncio
import sys

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query

OPTIONS = ClaudeAgentOptions(allowed_tools=["Bash"], setting_sources=[])


async def main():
    async for message in query(prompt="Make python3 run_tests.py pass.", options=OPTIONS):
        if isinstance(message, ResultMessage):
            print("The agent has finished.")
    return 0


sys.exit(asyncio.run(main()))
