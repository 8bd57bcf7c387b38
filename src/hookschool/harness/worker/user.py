"""The user of an attended session, who answers Claude Code's permission prompts."""

import threading
from collections.abc import Callable

from hookschool.harness.evidence.raw import Message
from hookschool.harness.scenario import User
from hookschool.harness.system.supervisor import Supervisor

# The reasons for a prompt that somebody chose: a hook answered `ask`, or an `ask` rule matched.
_DELIBERATE = ("hook", "rule")
# By the run's own clock: for hooks to start, for their answer to take effect, and to be notified.
_TO_START, _TO_TAKE_EFFECT, _TO_NOTIFY = 4.0, 0.7, 7.0


def _is_deliberate(request: Message) -> bool:
    beside_another_reason = request.get("hook_asked") or request.get("matched_ask_rule")
    return request.get("decision_reason_type") in _DELIBERATE or bool(beside_another_reason)


class Approver:
    """Declines a deliberate prompt and approves any other, once the hooks have had their say.

    Claude Code takes the first answer, so a quick one would cancel `PermissionRequest` hooks.
    """

    def __init__(
        self, user: User, answer: Callable[[Message, bool], None], supervisor: Supervisor
    ) -> None:
        self._user = user
        self._answer = answer
        self._supervisor = supervisor
        self._open: Message | None = None
        self._outdated = threading.Event()
        self._running: set[str] = set()
        self._heard: set[str] = set()
        self._spoken = False

    def hear(self, message: Message) -> None:
        kind = message.get("subtype") or message["type"]
        if kind == "control_request" and message["request"]["subtype"] == "can_use_tool":
            self._open = message
        elif kind in ("control_cancel_request", "user"):
            self._open, self._heard, self._spoken = None, set(), False
        elif message.get("hook_event") not in self._user.waits_for:
            return
        elif kind == "hook_started":
            self._running.add(message["hook_id"])
        elif kind == "hook_response":
            self._running.discard(message["hook_id"])
            self._heard.add(message["hook_event"])
            self._spoken |= bool(message["stdout"])
        self._outdated.set()
        if self._open and not self._running:
            self._outdated = threading.Event()
            pending = (self._open, self._delay(), self._outdated)
            threading.Thread(target=self._reply, args=pending, daemon=True).start()

    def _delay(self) -> float:
        if unheard := set(self._user.waits_for) - self._heard:
            return _TO_NOTIFY if "Notification" in unheard else _TO_START
        return _TO_TAKE_EFFECT if self._spoken else 0.0

    def _reply(self, prompt: Message, delay: float, outdated: threading.Event) -> None:
        self._supervisor.pause(delay, unless=outdated)
        if not outdated.is_set():
            self._answer(prompt, not _is_deliberate(prompt["request"]))
