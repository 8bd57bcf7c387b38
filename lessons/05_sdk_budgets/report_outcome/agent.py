import asyncio
import os
import sys

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query

if "HOOKSCHOOL_RUN" not in os.environ:
    raise SystemExit(
        "Started by hand, this would spend your own account, and run tools without asking.\n"
        "To run it on the scripted model: hookschool check report_outcome\n"
        "To take it home: delete the `if` that tests HOOKSCHOOL_RUN."
    )

OPTIONS = ClaudeAgentOptions(allowed_tools=["Bash", "Read"], max_turns=5)


async def main():
    async for message in query(prompt="Make the tests pass.", options=OPTIONS):
        if isinstance(message, ResultMessage):
            print("The agent has finished.")
    return 0


sys.exit(asyncio.run(main()))
