"""One way in which a run differs from what its case expects."""

from dataclasses import dataclass
from typing import Literal

from hookschool.harness import HookRun

# A settings file or a hook broke, or else the key of the case that does not hold.
Kind = Literal[
    "load",
    "hook",
    "expect",
    "gives_reason",
    "told",
    "not_told",
    "shown",
    "result",
    "files",
    "approved",
    "rewritten",
    "fires",
    "handler",
    "decision",
    "not_printed",
    "only_json",
    "spends_at_most",
    "turns_at_most",
    "exit",
    "ends_within",
]


@dataclass(frozen=True)
class Problem:
    kind: Kind
    text: str
    about: str = ""  # the words that were or were not to be heard, or the file
    hook: HookRun | None = None

    @property
    def is_a_crash(self) -> bool:
        """Whether it is an error that Claude Code took for a block."""
        return self.kind == "hook" and self.hook is not None and self.hook.exit_code == 2
