"""Choose this machine's sandbox: the first back end that passes its trial."""

import os
import re
import sys
import threading
from dataclasses import dataclass
from functools import cache

from hookschool.harness.errors import HarnessError
from hookschool.harness.sandbox import landlock
from hookschool.harness.sandbox.backend import OUTER, UNCONFINED, VARIABLE, Sandbox
from hookschool.harness.sandbox.bubblewrap import installed_bubblewrap
from hookschool.harness.sandbox.restricted import NOBODY, Restricted
from hookschool.harness.sandbox.seatbelt import Seatbelt
from hookschool.harness.trial import Trial, trial_of

_NAMES = ("bubblewrap", "landlock", "user", "seatbelt", "none")
_ON_LINUX = (
    "Install bubblewrap (`sudo apt install bubblewrap`), or use Linux 5.19 or later with Landlock "
    "switched on. See docs/sandbox.md."
)
_ON_A_MAC = "Use the course's dev container, or a Linux virtual machine. See docs/sandbox.md."
_choosing = threading.Lock()


class NoSandbox(HarnessError):
    """No back end keeps every promise on this machine."""


@dataclass(frozen=True)
class Choice:
    sandbox: Sandbox  # the best that there is
    faults: tuple[str, ...] = ()  # the promises that it does not keep
    others: tuple[str, ...] = ()  # why each back end did not pass

    @property
    def is_whole(self) -> bool:
        return not self.faults

    @property
    def summary(self) -> str:
        return self.sandbox.name + (f" ({'; '.join(self.faults)})" if self.faults else "")

    @property
    def advice(self) -> str:
        forced = os.environ.get(VARIABLE)
        remedy = _ON_A_MAC if sys.platform == "darwin" else _ON_LINUX
        if forced:
            remedy = f"{VARIABLE} is set to `{forced}`. Unset it: `unset {VARIABLE}`."
        return "\n".join([*(f"  {each}" for each in self.others), remedy])


def chosen_sandbox(*, again: bool = False) -> Choice:
    """`again` repeats the trials that failed."""
    with _choosing:
        if again:
            _choose.cache_clear()
        wanted = os.environ.get(VARIABLE, "").strip().lower()
        return _choose(wanted, os.environ.get("PATH", ""), again)


def whole_sandbox(subject: str, way_round: str = "--no-sandbox") -> Sandbox:
    """For code that is not the user's own to risk. `subject` says whose, as in "Your hooks"."""
    choice = chosen_sandbox()
    if not choice.is_whole and not (choice := chosen_sandbox(again=True)).is_whole:
        raise NoSandbox(
            f"{subject} would run with your rights: no sandbox works on this machine.\n"
            f"{choice.advice}\nOnly on a machine that you can throw away, add {way_round}."
        )
    return choice.sandbox


@cache
def _choose(wanted: str, search_path: str, again: bool) -> Choice:
    if wanted == OUTER and "HOOKSCHOOL_RUN" in os.environ:
        return Choice(UNCONFINED)
    tried: dict[Sandbox, Trial] = {}
    others = []
    for name, forms in _candidates(wanted).items():
        for sandbox in forms:
            tried[sandbox] = trial_of(sandbox, again=again)
            if tried[sandbox].passed:
                return Choice(sandbox)
        if nearest := min((tried[each] for each in forms), key=_shortfall, default=None):
            others.append(f"{name}: {'; '.join(nearest.faults)}.")
    if usable := [each for each, trial in tried.items() if trial.runs]:
        best = min(usable, key=lambda each: _shortfall(tried[each]))
        return Choice(best, tried[best].faults, tuple(others))
    return Choice(UNCONFINED, ("a run has all your rights",), tuple(others))


def _shortfall(trial: Trial) -> tuple[bool, int]:
    return not trial.runs, len(trial.faults)


def _candidates(wanted: str) -> dict[str, list[Sandbox]]:
    """Best first. `landlock-4` stands for a kernel that has only that version of it."""
    found = re.fullmatch(rf"({'|'.join(_NAMES)})?|(landlock)-(\d{{1,2}})", wanted)
    if not found:
        raise HarnessError(f"{VARIABLE} cannot be `{wanted}`. Use one of: {', '.join(_NAMES)}.")
    version = min(landlock.kernel_version(), int(found[3] or 99))
    users: list[int | None] = [NOBODY, None] if os.geteuid() == 0 else [None]
    by_name: dict[str, list[Sandbox]] = {
        "bubblewrap": [installed_bubblewrap()],
        "landlock": _restricted(version, users if version else [None]),
        "user": _restricted(0, users[:-1]),
        "seatbelt": [Seatbelt()],
        "none": [],
    }
    usual = ["seatbelt"] if sys.platform == "darwin" else ["bubblewrap", "landlock", "user"]
    names = [found[1] or found[2]] if wanted else usual
    return {name: by_name[name] for name in names}


def _restricted(version: int, users: list[int | None]) -> list[Sandbox]:
    """Some containers allow no seccomp listener, and in some another user cannot run Python."""
    gates = (True, False) if version or any(users) else (True,)
    return [Restricted(version, gated, user) for gated in gates for user in users]
