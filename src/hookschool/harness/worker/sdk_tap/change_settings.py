"""Write or delete a settings file, and wait until the session has applied or refused that.

A Shell step runs it as `python3 -Pm change_settings PATH [TEXT]`. It waits for Claude Code's own
word and not for a fixed time, so that a busy machine decides nothing.
"""

import os
import re
import sys
import time
from pathlib import Path

_LOG = Path(os.environ["HOOKSCHOOL_NOTES"], "debug.log")
_DETECTED = r"Detected (?:change to|deletion of) "
_SETTLED = r"ConfigChange hook blocked|Settings changed from"
_TICK = 0.05  # seconds
_TICKS_BEFORE_REPEATING = 100  # a change is missed if it comes while the watch is starting


def _count(pattern: str) -> int:
    return len(re.findall(rf"\[DEBUG\] (?:{pattern})", _LOG.read_text(errors="replace")))


def change(path: Path, text: str | None) -> None:
    of_this_file = rf"{_DETECTED}{re.escape(str(path))}\n"
    before, ticks = _count(of_this_file), 0
    while _count(of_this_file) == before:
        if ticks % _TICKS_BEFORE_REPEATING == 0:
            if text is None:
                path.unlink(missing_ok=True)
            else:
                path.write_text(text + "\n")
        ticks += 1
        time.sleep(_TICK)
    while _count(_SETTLED) < _count(_DETECTED):
        time.sleep(_TICK)


if __name__ == "__main__":
    if not _LOG.exists():
        sys.exit("No session is running yet. Put a prompt or a call before this step.")
    change(Path(sys.argv[1]).expanduser().absolute(), sys.argv[2] if sys.argv[2:] else None)
