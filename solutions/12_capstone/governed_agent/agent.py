import asyncio
import os
import subprocess
import sys
from contextlib import suppress

from claude_agent_sdk import ClaudeAgentOptions, ResultError, ResultMessage, query

os.getenv("HOOKSCHOOL_RUN") or sys.exit("By hand, this spends your account. Use hookschool check.")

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
    # The gate lets a hopeless model go, so `success` proves nothing. Ask the tests.
    tests = subprocess.run([sys.executable, "run_tests.py"])
    return 1 if result.is_error or tests.returncode else 0


sys.exit(asyncio.run(main()))
