import asyncio
import os
import sys

import policy
from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query

os.getenv("HOOKSCHOOL_RUN") or sys.exit("By hand, this spends your account. Use hookschool check.")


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
