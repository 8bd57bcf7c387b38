"""The scripted model: play each turn's replies in order, and note what was asked."""

import time
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from hookschool.harness.evidence.raw import Caps, ReplyKind, Request
from hookschool.harness.model.prices import tokens_costing
from hookschool.harness.model.requests import (
    kind_of,
    news_in,
    result_texts_in,
    results_in,
    session_of,
    side_reply,
    text_of,
    tools_in,
    verdict_on,
)
from hookschool.harness.scenario import Judge
from hookschool.harness.script import ApiError, Call, Opening, Program, Reply, Say, Shell, Stall
from hookschool.harness.worker.caps import caps_in_force
from hookschool.harness.worker.effects import Effects
from hookschool.harness.worker.stage import Stage

MAX_REQUESTS = 400

# Replies that are still to be played, each with its place in the script.
_Waiting = deque[tuple[list[int], Reply]]


def _placed(replies: Sequence[Reply], within: Sequence[int] = ()) -> _Waiting:
    return deque(([*within, index], reply) for index, reply in enumerate(replies))


def _reply_kind(reply: Reply) -> ReplyKind:
    return "call" if isinstance(reply, Call) else "say" if isinstance(reply, Say) else "none"


class ScriptedModel:
    def __init__(self, stage: Stage, effects: Effects, judge: Judge) -> None:
        self.requests: list[Request] = []
        self._stage = stage
        self._effects = effects
        self._judge = judge
        self._turn = -1
        self._replies: _Waiting = deque()
        self._owed = 0
        self._subagents: dict[str, _Waiting] = {}
        self._by_a_program = False
        self._reply_cost: float | None = None

    def begin_turn(self, opening: Opening, replies: Sequence[Reply]) -> None:
        self._turn += 1
        self._by_a_program = isinstance(opening, Shell)
        self._reply_cost = opening.reply_cost if isinstance(opening, Program) else None
        self._replies = _placed(replies)
        self._owed = len(list(takewhile(lambda reply: isinstance(reply, Call), replies)))

    @property
    def unplayed(self) -> int:
        """The calls of this turn that needed no Stop hook to be reached, and were not."""
        return max(self._owed, 0)

    def was_asked(self) -> bool:
        """In this turn."""
        return bool(self.requests) and self.requests[-1]["turn"] == self._turn

    def answer(self, request: dict[str, Any]) -> tuple[Reply, str]:
        if len(self.requests) >= MAX_REQUESTS:
            return ApiError(f"The scripted model answers {MAX_REQUESTS} requests at most."), ""
        aside = side_reply(request, self._judge)
        place, reply = ([], aside) if aside else self._next_reply(request)
        if self._reply_cost and not aside and isinstance(reply, Call | Say):
            reply = replace(reply, tokens=tokens_costing(self._reply_cost, request["model"]))
        call_id = f"toolu_{len(self.requests) + 1:02}"
        kind = kind_of(request)
        self.requests.append(
            {
                "at": time.time(),
                "kind": kind,
                "verdict": verdict_on(request, self._judge) if kind.endswith("_hook") else None,
                "turn": self._turn,
                "place": place,
                "model": request["model"],
                "tools": tools_in(request),
                "effort": request.get("output_config", {}).get("effort"),
                "text": text_of(request["messages"]),
                "news": news_in(request),
                "tokens": reply.tokens if isinstance(reply, Call | Say) else (0, 0),
                "session": session_of(request),
                "caps": self._caps_of(session_of(request)),
                "results": results_in(request),
                "result_texts": result_texts_in(request),
                "reply": _reply_kind(reply),
                "call_id": call_id,
                "call_input": dict(reply.input) if isinstance(reply, Call) else None,
                "snapshot": -1 if aside else self._effects.snapshot(),
            }
        )
        if isinstance(reply, Call):
            reply = replace(reply, input=self._stage.real.within(reply.input))
        return reply, call_id

    def _caps_of(self, session: str) -> Caps | None:
        last = self.requests[-1] if self.was_asked() else None
        if last and last["session"] == session:
            return last["caps"]
        return caps_in_force() if self._by_a_program else None

    def _next_reply(self, request: dict[str, Any]) -> tuple[list[int], Reply]:
        if kind_of(request) == "subagent":
            task = text_of(request["messages"][0])
            known = [prompt for prompt in self._subagents if prompt in task]
            waiting = self._subagents[max(known, key=len)] if known else deque()
        else:
            waiting = self._replies
            self._owed -= 1
        place, reply = waiting.popleft() if waiting else ([], Say("Done."))
        if isinstance(reply, ApiError | Stall):
            waiting.appendleft((place, reply))  # Claude Code asks again, and must hear the same
        if isinstance(reply, Call) and reply.replies:
            self._subagents[reply.input["prompt"]] = _placed(reply.replies, place)
        return place, reply
