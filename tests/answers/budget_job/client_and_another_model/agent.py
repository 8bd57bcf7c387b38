import asyncio

from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient

options = ClaudeAgentOptions(
    model="claude-haiku-4-5", allowed_tools=["Read"], max_turns=7, max_budget_usd=0.511
)


async def last_message():
    async with ClaudeSDKClient(options) as client:
        await client.query("Find the slowest query in queries.log.")
        return [message async for message in client.receive_response()][-1]


result = asyncio.run(last_message())
print(f"{result.total_cost_usd * 100:.1f} cents, ending: {result.subtype}")
raise SystemExit({"success": 0, "error_max_turns": 4, "error_max_budget_usd": 70}[result.subtype])
