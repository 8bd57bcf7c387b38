"""What an assignment's variants and hidden inputs are drawn from.

The instructor's secret gives a key, and cannot be worked out from it. The handout holds the key,
which is enough to draw a variant. Its solution and its hidden inputs take the secret.
"""

import hmac
import os
from dataclasses import dataclass, field

KEY = r"[0-9a-f]{32}"
WITHOUT_A_KEY = "0.2.0"  # how an assignment's file names a handout of that release


def new_secret() -> str:
    return os.urandom(16).hex()


def key_of(secret: str) -> str:
    return hmac.digest(secret.encode(), b"variants", "sha256").hex()[:32]


@dataclass(frozen=True)
class Seeding:
    key: str = ""  # 0.2.0 had none
    secret: str = field(default="", repr=False)  # students have none

    @property
    def shows_solutions(self) -> bool:
        """A key that was copied from a handout into a file does not fit that file's secret."""
        return not self.key or (bool(self.secret) and self.key == key_of(self.secret))

    def for_plan(self, seed: str) -> str:
        """Other seeds start with a family's name, so none can be chosen to equal one with a key."""
        return f"\n{self.key}\n{seed}" if self.key else seed

    def for_hidden(self, seed: str) -> str:
        return f"\nhidden {self.secret}\n{self.for_plan(seed)}"
