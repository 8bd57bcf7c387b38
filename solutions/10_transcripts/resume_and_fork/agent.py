import argparse
import asyncio
import os
import sys
from contextlib import suppress

from claude_agent_sdk import ClaudeAgentOptions, ResultError, ResultMessage, query

os.getenv("HOOKSCHOOL_RUN") or sys.exit("By hand, this spends your account. Use hookschool check.")

parser = argparse.ArgumentParser()
parser.add_argument("prompt")
parser.add_argument("--resume", metavar="ID", help="carry on from this session")
parser.add_argument("--fork", action="store_true", help="with --resume: do so in a new session")
args = parser.parse_args()

options = ClaudeAgentOptions(
    allowed_tools=["Bash"],
    max_turns=3,
    # By id: `continue_conversation` would take whichever session in this folder is the latest.
    resume=args.resume,
    fork_session=args.fork,
)


async def main():
    with suppress(ResultError):  # raised after the result of a capped run
        async for message in query(prompt=args.prompt, options=options):
            if isinstance(message, ResultMessage):
                # From the result, since a fork has a new id. And for every ending, since a capped
                # run is the one most likely to be resumed.
                print(message.subtype, message.session_id)


asyncio.run(main())
