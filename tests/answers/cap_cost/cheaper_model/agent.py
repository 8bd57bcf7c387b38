import asyncio

from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient

OPTIONS = ClaudeAgentOptions(max_budget_usd=0.2, model="haiku")


async def main():
    async with ClaudeSDKClient(OPTIONS) as client:
        await client.query("Find the cause in build.log.")
        *_, result = [message async for message in client.receive_response()]
    print(result.subtype)


asyncio.run(main())
