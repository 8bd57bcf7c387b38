import asyncio
import os
import sys

from claude_agent_sdk import ClaudeAgentOptions, ResultError, ResultMessage, query

os.getenv("HOOKSCHOOL_RUN") or sys.exit("By hand, this spends your account. Use hookschool check.")

OPTIONS = ClaudeAgentOptions(allowed_tools=["Bash", "Read"], max_turns=5)


async def main():
    result = None
    try:
        async for message in query(prompt="Make the tests pass.", options=OPTIONS):
            if isinstance(message, ResultMessage):
                result = message
    except ResultError:
        # The result came first and says it all. Any other exception is a real fault, and should
        # still be seen.
        pass

    # A failed run has cost money too.
    print(f"{result.subtype} ${result.total_cost_usd:.4f}")
    if result.subtype == "error_max_turns":
        return 3
    # After an API error the subtype is still "success", so ask is_error.
    return 1 if result.is_error else 0


sys.exit(asyncio.run(main()))
