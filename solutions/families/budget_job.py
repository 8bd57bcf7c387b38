from typing import Any

from hookschool.grading import Changes

PROGRAM = """OPTIONS = ClaudeAgentOptions(
    allowed_tools=["Read"],
    # {plan.calls} tool calls, and one more turn for the answer.
    max_turns={turns},
    # The budget is checked after each reply, so one more reply can start just below it.
    # It is the ceiling of {plan.ceiling} cents, less the dearest reply at {plan.dearest}.
    max_budget_usd={budget:.2f},
)
EXIT_CODES = {{"error_max_turns": {plan.turn_cap_code}, "error_max_budget_usd": {plan.budget_code}}}


async def main():
    result = None
    try:
        async for message in query(prompt=PROMPT, options=OPTIONS):
            if isinstance(message, ResultMessage):
                result = message
    except ResultError:
        pass  # The result came first, and says it all.

    print(f"{{result.subtype}} ${{result.total_cost_usd:.4f}}")
    # After an API error the subtype is still "success", so ask is_error too.
    return EXIT_CODES.get(result.subtype, 1 if result.is_error else 0)


sys.exit(asyncio.run(main()))
"""


def solution(plan: Any) -> Changes:
    budget = (plan.ceiling - plan.dearest) / 100
    program = PROGRAM.format(plan=plan, turns=plan.calls + 1, budget=budget)
    return {"agent.py": plan.opening("ResultError, ResultMessage") + program}
