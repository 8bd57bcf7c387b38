"""Graders work out the price of a reply for themselves. It is what Claude Code charges."""

import re
from itertools import pairwise

import pytest

from hookschool.harness import Prompt, Restart, Say, Scenario, run
from hookschool.harness.model.prices import LONG_PROMPT_TOKENS, PRICES
from support import REPO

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


def test_lesson_14s_table_has_those_prices():
    lesson = (REPO / "lessons/14_budgets_at_scale/14_budgets_at_scale.ipynb").read_text("utf-8")
    models = re.search(r"tokens that were \| `(.*?)` \| `(.*?)` \|", lesson).groups()
    for place, kind in enumerate(["input", "output", "cacheReadInput", "cacheCreationInput"]):
        row = re.search(rf"\| `{kind}Tokens` \|[^|]*\| (\S+) \| (\S+) \|", lesson).groups()
        assert row == tuple(f"{PRICES[model].by_kind_of_token[place]:.2f}" for model in models)
