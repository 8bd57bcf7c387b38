"""The benchmark's yardstick: import the SDK and play two tool calls, with no hooks or grading."""

import asyncio

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query


async def main() -> None:
    async for message in query(prompt="Go.", options=ClaudeAgentOptions(allowed_tools=["Bash"])):
        if isinstance(message, ResultMessage):
            print(message.subtype, message.num_turns)


asyncio.run(main())
