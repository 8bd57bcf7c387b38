import asyncio
import os

import policy
from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query

if "HOOKSCHOOL_RUN" not in os.environ:
    raise SystemExit(
        "Started by hand, this would spend your own account, and run tools without asking.\n"
        "To run it on the scripted model: hookschool check callback_guard\n"
        "To take it home: delete the `if` that tests HOOKSCHOOL_RUN."
    )


async def guard(payload, tool_use_id, context):
    if policy.objection(payload["tool_input"]["command"]):
        pass  # Deny the call here.
    return {}


options = ClaudeAgentOptions(allowed_tools=["Bash"], max_turns=20)


async def main():
    async for message in query(prompt="Tidy up the project.", options=options):
        if isinstance(message, ResultMessage):
            print(message.subtype)


asyncio.run(main())
