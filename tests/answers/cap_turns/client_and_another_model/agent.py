import asyncio

from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient

OPTIONS = ClaudeAgentOptions(allowed_tools=["Bash", "Read"], max_turns=5, model="opus")


async def main():
    async with ClaudeSDKClient(OPTIONS) as client:
        await client.query("Make the tests pass.")
        *_, result = [message async for message in client.receive_response()]
    print(result.subtype)


asyncio.run(main())
