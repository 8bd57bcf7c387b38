import asyncio
import os

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query

if "HOOKSCHOOL_RUN" not in os.environ:
    raise SystemExit(
        "Started by hand, this would spend your own account, and run tools without asking.\n"
        "To run it on the scripted model: hookschool check load_project_hooks\n"
        "To take it home: delete the `if` that tests HOOKSCHOOL_RUN."
    )

OPTIONS = ClaudeAgentOptions(
    allowed_tools=["Bash"],
    # Only what is committed, so that the program acts alike on every machine.
    setting_sources=["project"],
    max_turns=20,
)


async def main():
    async for message in query(prompt="Prepare the release.", options=OPTIONS):
        if isinstance(message, ResultMessage):
            print(message.subtype, message.total_cost_usd)


asyncio.run(main())
