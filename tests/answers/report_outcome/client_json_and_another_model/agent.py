import asyncio
import json
import sys

from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient

OPTIONS = ClaudeAgentOptions(allowed_tools=["Bash", "Read"], max_turns=5, model="opus")


async def main():
    async with ClaudeSDKClient(OPTIONS) as client:
        await client.query("Make the tests pass.")
        *_, result = [message async for message in client.receive_response()]
    print(json.dumps({"how": result.subtype, "usd": round(result.total_cost_usd, 2)}))
    return 3 if result.subtype == "error_max_turns" else int(result.is_error)


sys.exit(asyncio.run(main()))
