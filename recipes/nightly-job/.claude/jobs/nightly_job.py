#!/usr/bin/env python3
"""Run Claude unattended, under a ceiling on its cost, a cap on its turns and a deadline.

Have cron or CI start `python3 .claude/jobs/nightly_job.py`. That spends from the account
that `claude` uses there. Claude's answer goes to stdout, and the ending and the cost to stderr.
It exits 0 if the job was done, 3 at a cap, 124 at the deadline and 1 after any other failure.

Limits:
- The ceiling holds only if no single reply costs more than DEAREST_REPLY.
- It is for one run. Nothing adds up the nights, or keeps two runs from overlapping.
- It runs the project's hooks without asking, so start it only on code that you trust.
"""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

PROMPT = "List each place where the README and the code disagree, with its file and line."
# The only tools that exist for it, each approved beforehand. With these, it changes nothing.
TOOLS = "Read,Grep,Glob"
CEILING = 1.00  # dollars
DEAREST_REPLY = 0.25  # the budget is checked after a reply is paid for, so this much is kept back
MAX_TURNS = 30
SECONDS = float(os.environ.get("NIGHTLY_JOB_SECONDS") or 1200)

DONE, FAILED, CAPPED, TIMED_OUT = 0, 1, 3, 124
SECONDS_TO_TIDY_UP = 5
COMMAND = [
    "claude",
    "--print",
    "--output-format=json",
    f"--max-budget-usd={CEILING - DEAREST_REPLY:.4f}",
    f"--max-turns={MAX_TURNS}",
    f"--tools={TOOLS}",
    f"--allowedTools={TOOLS}",
    "--permission-mode=dontAsk",
    "--setting-sources=project",  # the team's hooks, and nobody's personal ones
    "--strict-mcp-config",  # or MCP servers would bring more tools
]


def stop(claude):
    """Asked first, Claude Code ends its own commands, which a kill would leave running."""
    claude.terminate()
    with suppress(subprocess.TimeoutExpired):
        claude.wait(SECONDS_TO_TIDY_UP)
    claude.kill()
    claude.wait()


def run_claude():
    """What it printed. Raises TimeoutExpired at the deadline."""
    project, pipe = Path(__file__).resolve().parents[2], subprocess.PIPE
    claude = subprocess.Popen(COMMAND, cwd=project, stdin=pipe, stdout=pipe, encoding="utf-8")
    try:
        return claude.communicate(PROMPT, timeout=SECONDS)[0]
    finally:
        stop(claude)


def report(printed):
    result = json.loads(printed)
    if isinstance(result, list):  # every message, if the settings have `verbose`
        result = result[-1]
    print(result.get("result") or "")
    refused = sorted({call["tool_name"] for call in result["permission_denials"]})
    # After an API error the subtype is still `success`.
    is_an_api_error = result["is_error"] and result["subtype"] == "success"
    ending = "API error" if is_an_api_error else result["subtype"]
    print(f"{ending}, ${result['total_cost_usd']:.2f}", file=sys.stderr)
    if refused:  # `claude` itself exits 0 after that
        print(f"It was refused: {', '.join(refused)}.", file=sys.stderr)
    if ending.startswith("error_max_"):
        return CAPPED
    return FAILED if result["is_error"] or refused else DONE


def main():
    # So that a cancelled job stops Claude Code too.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        printed = run_claude()
    except subprocess.TimeoutExpired:
        print(f"Not done after {SECONDS:g} seconds.", file=sys.stderr)
        return TIMED_OUT
    except OSError as error:
        print(f"Could not start `claude`. Is it on this PATH? {error}", file=sys.stderr)
        return FAILED
    try:
        return report(printed)
    except (ValueError, LookupError):
        print(f"`claude` gave no result. {printed[-500:]}", file=sys.stderr)
        return FAILED


if __name__ == "__main__":
    sys.exit(main())
