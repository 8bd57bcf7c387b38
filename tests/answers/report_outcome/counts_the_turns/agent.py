import asyncio
import sys

from claude_agent_sdk import ClaudeAgentOptions, ResultError, ResultMessage, query

OPTIONS = ClaudeAgentOptions(allowed_tools=["Bash", "Read"], max_turns=5)


async def main():
    result = None
    try:
        async for message in query(prompt="Make the tests pass.", options=OPTIONS):
            if isinstance(message, ResultMessage):
                result = message
    except ResultError:
        pass

    print(f"{result.subtype} ${result.total_cost_usd:.4f}")
    if result.num_turns >= 5:
        return 3
    return 1 if result.is_error else 0


sys.exit(asyncio.run(main()))
