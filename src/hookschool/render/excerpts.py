"""Shorten what a hook or a program wrote, to show it."""

import json
import re

from hookschool.harness import json_object

MAX_SHOWN = 3000

_FRAME = re.compile(
    r'(?m)^(?P<start>  File "(?P<path>.*)", line \d+, in .*\n(    .*\n)?)(    .*\n)*'
)


def _if_the_learners(frame: re.Match[str]) -> str:
    """Frames inside Python and its packages are noise, and differ from machine to machine."""
    is_foreign = re.search(r"/lib/python3|/site-packages/|/sdk_tap/|^<frozen", frame["path"])
    return "" if is_foreign else frame["start"]


def clip(text: str, limit: int = MAX_SHOWN) -> str:
    text = _FRAME.sub(_if_the_learners, text).rstrip()
    return text if len(text) <= limit else f"{text[:limit]}…"


def both_ends(stream: str) -> str:
    """A long stream without its middle, since the cause of a crash comes last."""
    text, half = clip(stream, len(stream)), MAX_SHOWN // 2
    if len(text) <= MAX_SHOWN:
        return text
    return f"{text[:half]}\n… {len(text) - MAX_SHOWN:,} characters left out …\n{text[-half:]}"


def gist(text: str) -> str:
    return clip(" ".join(text.split()), 110)


def pretty(text: str) -> str:
    parsed = json_object(text)
    return clip(json.dumps(parsed, indent=2, ensure_ascii=False) if parsed else text)
