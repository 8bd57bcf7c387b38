import asyncio
import os

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query

if "HOOKSCHOOL_RUN" not in os.environ:
    raise SystemExit(
        "Started by hand, this would spend your own account, and run tools without asking.\n"
        "To run it on the scripted model: hookschool check limit_tools\n"
        "To take it home: delete the `if` that tests HOOKSCHOOL_RUN."
    )

OPTIONS = ClaudeAgentOptions(
    # No settings file and no permission mode can approve a tool that is not there.
    tools=["Read"],
    allowed_tools=["Read"],
    effort="low",
    max_turns=20,
)


async def main():
    async for message in query(prompt="Review prices.py.", options=OPTIONS):
        if isinstance(message, ResultMessage):
            print(message.subtype, message.total_cost_usd)


asyncio.run(main())
