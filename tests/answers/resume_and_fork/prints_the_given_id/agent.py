import argparse
import asyncio
from contextlib import suppress

from claude_agent_sdk import ClaudeAgentOptions, ResultError, ResultMessage, query

parser = argparse.ArgumentParser()
parser.add_argument("prompt")
parser.add_argument("--resume", metavar="ID", help="carry on from this session")
parser.add_argument("--fork", action="store_true", help="with --resume: do so in a new session")
args = parser.parse_args()

options = ClaudeAgentOptions(
    allowed_tools=["Bash"],
    max_turns=3,
    resume=args.resume,
    fork_session=args.fork,
)


async def main():
    with suppress(ResultError):  # raised after the result of a capped run
        async for message in query(prompt=args.prompt, options=options):
            if isinstance(message, ResultMessage):
                print(message.subtype, args.resume if message.is_error else message.session_id)


asyncio.run(main())
