"""Graders work out the price of a reply for themselves. It is what Claude Code charges."""

from itertools import pairwise

import pytest

from hookschool.harness import Prompt, Restart, Say, Scenario, run
from hookschool.harness.model.prices import LONG_PROMPT_TOKENS, PRICES

OTHER_NAMES = ["haiku", "sonnet[1m]", "opus", "claude-haiku-4-5-20251001", "no-such-model"]
# Each kind of token, in a prompt that is just short and in one that is just long.
REPLIES = [(LONG_PROMPT_TOKENS - 10_300 + extra, 17, 10_000, 300) for extra in (0, 1)]


def test_every_model_costs_what_claude_code_charges():
    models = [*PRICES, *OTHER_NAMES]
    talk = [step for tokens in REPLIES for step in (Prompt("Hello."), Say("Hello.", tokens))]
    script = [step for model in models for step in (Restart([f"--model={model}"]), *talk)]
    played = run({}, Scenario(script))
    charged, ours = {}, {}
    for number, model in enumerate(models):
        own = slice(number * len(REPLIES), (number + 1) * len(REPLIES))
        totals = [0, *(ending.cost for ending in played.endings[own])]
        charged[model] = pytest.approx([later - earlier for earlier, later in pairwise(totals)])
        ours[model] = [request.cost for request in played.requests[own]]
    assert ours == charged
