import asyncio
import sys
from contextlib import suppress
from pathlib import Path

from claude_agent_sdk import ClaudeAgentOptions, ResultError, ResultMessage, query

OPTIONS = ClaudeAgentOptions(
    allowed_tools=["Bash"],
    setting_sources=["project"],  # the team's hooks, and nobody's personal ones
    max_turns=10,
    max_budget_usd=0.65,  # with a 30-cent reply on top, still under a dollar
)


async def main():
    result = None
    with suppress(ResultError):  # raised after the result, which is all that we need
        async for message in query(prompt="Make python3 run_tests.py pass.", options=OPTIONS):
            if isinstance(message, ResultMessage):
                result = message
    print(f"{result.subtype} ${result.total_cost_usd:.4f}")
    if result.subtype.startswith("error_max"):
        return 2
    return 1 if Path("sent-back").exists() else 0


sys.exit(asyncio.run(main()))
