"""Answers are joined to their handlers however late Claude Code gets to write them."""

from datetime import UTC, datetime

import pytest

from hookschool.harness.evidence.debug_log import read_debug_log
from hookschool.harness.evidence.firings import Identifier
from hookschool.harness.evidence.stream import Stream

NAME = "PreToolUse:Bash"


def stamp(ms):
    moment = datetime.fromtimestamp(1_800_000_000 + ms / 1000, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Session:
    """Writes a stream and a debug log. Each answer reaches the stream `lag` ms late."""

    def __init__(self, lag):
        self.lag, self.now, self.stream, self.log = lag, 0, [], []

    def logs(self, entry):
        self.now += 5
        self.log.append(f"{stamp(self.now)} [DEBUG] {entry}\n")

    def streams(self, subtype, hook, lag=0, **fields):
        about = {"hook_id": hook, "hook_name": NAME, "written_at": stamp(self.now + lag)}
        self.stream.append({"type": "system", "subtype": subtype, **about, **fields})

    def starts(self, awaited, background):
        self.now += 1000
        self.stream.append({"type": "between_calls"})
        self.streams("hook_started", awaited)
        self.streams("hook_started", background)
        self.logs(f"Hooks: Config-based async hook, backgrounding process async_hook_{background}")
        self.logs(f"Hooks: {NAME} [report {background}] moved to the background (5ms)")

    def answers(self, hook, said=""):
        if not hook.isdigit():
            self.logs(f"Hooks: {NAME} [{hook}] finished with status 0 (5ms)")
        if said:
            self.logs(f"Hook {NAME} (PreToolUse) success:")
        fields = {"stdout": said, "stderr": "", "exit_code": 0, "outcome": "success"}
        self.streams("hook_response", hook, self.lag, **fields)
        if hook.isdigit() and not said:
            self.logs(f"Hooks: async_hook_{hook} ({NAME}) produced no response payload")

    def hooks(self):
        identifier = Identifier(read_debug_log("".join(self.log)))
        firings = Stream(self.stream, identifier).items
        assert identifier.finish() == []
        return [[(h.command, h.background, h.stdout) for h in f.hook_runs()] for f in firings]


@pytest.fixture(params=[0, 50], ids=["at once", "late"])
def session(request):
    return Session(lag=request.param)


@pytest.mark.parametrize("said", ["", "{}"])
def test_an_earlier_calls_background_hook_takes_no_entry_of_a_later_call(session, said):
    session.starts("first", "1")
    session.answers("first")
    session.starts("second", "2")
    session.answers("1")
    session.answers("second", said)
    session.answers("2")
    assert session.hooks() == [
        [("first", False, ""), ("report 1", True, "")],
        [("second", False, said), ("report 2", True, "")],
    ]


@pytest.mark.parametrize("speaker", ["guard", "1"])
def test_a_silent_answer_is_not_taken_for_the_one_that_speaks_next(session, speaker):
    session.starts("guard", "1")
    session.answers("1" if speaker == "guard" else "guard")
    session.answers(speaker, "{}")
    said = {speaker: "{}"}
    assert session.hooks() == [
        [("guard", False, said.get("guard", "")), ("report 1", True, said.get("1", ""))]
    ]
