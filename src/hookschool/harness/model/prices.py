"""What the pinned Claude Code charges for a reply. `tests/facts/test_prices.py` compares them."""

import re
from typing import NamedTuple

from hookschool.harness.script import Tokens


class Price(NamedTuple):
    """In dollars for a million tokens."""

    input: float
    cache_read: float

    @property
    def by_kind_of_token(self) -> tuple[float, ...]:
        return (self.input, 5 * self.input, self.cache_read, 1.25 * self.input)


PRICES = {
    "claude-3-5-haiku": Price(0.8, 0.08),
    "claude-haiku-4-5": Price(1, 0.1),
    "claude-haiku-5-5": Price(0.1, 0.01),
    "claude-3-5-sonnet": Price(3, 0.3),
    "claude-3-7-sonnet": Price(3, 0.3),
    "claude-sonnet-4": Price(3, 0.3),
    "claude-sonnet-5": Price(2, 0.2),
    "claude-sonnet-5-5": Price(2, 0.1),
    "claude-sonnet-5-6": Price(2, 0.1),
    "claude-opus-4-5": Price(5, 0.5),
    "claude-opus-4-6": Price(5, 0.5),
    "claude-opus-4-7": Price(5, 0.5),
    "claude-opus-4-8": Price(5, 0.5),
    "claude-opus-5": Price(5, 0.5),
    "claude-opus-5-5": Price(4, 0.2),
    "claude-opus-5-6": Price(4, 0.2),
    "claude-fable-5": Price(10, 1),
    "claude-fable-5-1": Price(10, 0.25),
    "claude-fable-5-2": Price(8, 0.2),
    "claude-mythos-5": Price(10, 1),
    "claude-mythos-5-1": Price(10, 0.25),
    "claude-mythos-5-2": Price(8, 0.2),
}
PRICES |= {f"claude-sonnet-4-{minor}": PRICES["claude-sonnet-4"] for minor in "056"}
_OF_AN_UNKNOWN_MODEL = PRICES["claude-opus-5-6"]
LONG_PROMPT_TOKENS = 100_000
_OF_A_LONG_PROMPT = {"claude-haiku-5-5": Price(0.5, 0.05)}

# Without a provider's prefix or a date.
_NAME = re.compile(r"claude-(?:\d-\d-[a-z]+|[a-z]+-\d(?:-\d(?!\d))?)")


def cost_of(model: str, tokens: Tokens) -> float:
    """In dollars."""
    name = found[0] if (found := _NAME.search(model.lower())) else model
    price = PRICES.get(name, _OF_AN_UNKNOWN_MODEL)
    if sum(tokens) - tokens[1] > LONG_PROMPT_TOKENS:
        price = _OF_A_LONG_PROMPT.get(name, price)
    each_kind = zip(tokens, price.by_kind_of_token, strict=False)
    return sum(count * dollars for count, dollars in each_kind) / 1e6


def tokens_costing(dollars: float, model: str) -> Tokens:
    """As many output tokens as that pays for."""
    return 0, max(int(round(dollars / cost_of(model, (0, 1)), 6)), 1)
