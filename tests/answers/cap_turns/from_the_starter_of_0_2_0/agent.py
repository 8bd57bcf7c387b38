import asyncio
import os

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query

if "HOOKSCHOOL_RUN" not in os.environ:
    raise SystemExit(
        "Started by hand, this would spend your own account, and run tools without asking.\n"
        "To run it on the scripted model: hookschool check cap_turns\n"
        "To take it home: delete the `if` that tests HOOKSCHOOL_RUN."
    )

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
