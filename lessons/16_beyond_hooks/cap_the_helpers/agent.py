import asyncio
import os
import sys

from claude_agent_sdk import AgentDefinition, ClaudeAgentOptions, ResultMessage, query

os.getenv("HOOKSCHOOL_RUN") or sys.exit("By hand, this spends your account. Use hookschool check.")

TESTER = AgentDefinition(
    description="Runs the tests, and says why they fail.",
    prompt="Run the tests. Find the cause of any failure, and report it.",
    tools=["Bash", "Read"],
)
OPTIONS = ClaudeAgentOptions(
    allowed_tools=["Agent", "Bash", "Read"],
    agents={"tester": TESTER},
    setting_sources=["project"],
    max_turns=5,
)


async def main():
    async for message in query(prompt="Have the tests checked.", options=OPTIONS):
        if isinstance(message, ResultMessage):
            print(message.subtype)


asyncio.run(main())
