import asyncio
import os
import sys
from contextlib import suppress

from claude_agent_sdk import ClaudeAgentOptions, ResultError, ResultMessage, query

os.getenv("HOOKSCHOOL_RUN") or sys.exit("By hand, this spends your account. Use hookschool check.")

SECONDS = float(sys.argv[1])
OPTIONS = ClaudeAgentOptions(allowed_tools=["Bash"], max_turns=100, max_budget_usd=2.00)


async def run_agent():
    with suppress(ResultError):  # raised after the result of a failed run
        async for message in query(prompt="Make the tests pass.", options=OPTIONS):
            if isinstance(message, ResultMessage):
                result = message
    return result


async def main():
    try:
        # One deadline around the whole run. It cancels whatever is being awaited, so it needs no
        # message to arrive.
        async with asyncio.timeout(SECONDS):
            result = await run_agent()
    except TimeoutError:
        # By now the SDK has ended Claude Code, and Claude Code its commands. Leaving at once, with
        # os._exit or a kill, would skip that.
        print(f"Not done after {SECONDS:g} seconds.", file=sys.stderr)
        return 124
    return 1 if result.is_error else 0


sys.exit(asyncio.run(main()))
