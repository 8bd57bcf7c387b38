"""Hold a program's own record of its sessions against what the scripted model saw.

Each test is one that an honest record always passes, however the program ended its sessions.
"""

from collections.abc import Iterator, Sequence

from hookschool.harness.evidence.raw import Evidence, Message, ResultSeen
from hookschool.harness.record import ModelRequest, Outcome, Run

_ROUNDING = 1e-6  # dollars
_CAPPED = ("error_max_turns", "error_max_budget_usd")


def false_claim(run: Run, evidence: Evidence) -> str | None:
    """In plain words, where the record is not what Claude Code sent."""
    found = next(_contradictions(run, evidence), None)
    return found and (
        f"The record of your program's session is not what happened: {found}. "
        "Leave the SDK, and the messages that it reads, as they are."
    )


def outcome_of(streamed: Outcome, call: str, evidence: Evidence) -> Outcome:
    """A program may stop reading while its Claude Code goes on, and then only the model hears."""
    seen = _results_seen(evidence).get(call) if streamed == "unfinished" else None
    return "ran" if seen == "output" else "failed" if seen == "exit_code" else streamed


def _results_seen(evidence: Evidence) -> dict[str, ResultSeen]:
    """By call, as the model first heard of each."""
    requests = reversed(evidence["requests"])
    return {call: seen for request in requests for call, seen in request["results"].items()}


def _contradictions(run: Run, evidence: Evidence) -> Iterator[str]:
    tapped: list[Message] = []
    for message in evidence["log"]:
        if message.get("tapped"):
            tapped.append(message)
        elif message["type"] == "shell" and tapped:
            own = [each for each in run.requests if message["began"] <= each.at <= message["ended"]]
            yield from _about_endings(run, tapped, own)
            yield from _about_calls(run, tapped, _results_seen(evidence))
            tapped = []


def _about_endings(run: Run, tapped: list[Message], own: Sequence[ModelRequest]) -> Iterator[str]:
    results = [message for message in tapped if message["type"] == "result"]
    for session, result in {each["session_id"]: each for each in results}.items():
        subtype, claimed = result["subtype"], result["total_cost_usd"]
        if subtype in _CAPPED and all(request.session != session for request in run.requests):
            yield f"it says `{subtype}` of a session that never reached the model"
        replies = [each for each in own if (each.session, each.kind) == (session, "main")]
        if not replies:
            continue
        cost, last = sum(request.cost for request in replies), replies[-1]
        if claimed < cost - _ROUNDING and _heard_out(tapped, len(results)):
            yield f"it gives a cost of ${claimed:.4f}, and the model's replies cost ${cost:.4f}"
        if last.caps is None:
            continue
        budget = last.caps["dollars"]
        if subtype == "error_max_budget_usd" and (budget is None or budget > run.spent + _ROUNDING):
            yield f"it says `{subtype}`, and no budget was reached"
        # A turn cap can also come from a settings file, so its absence alone proves nothing.
        sent_back = sum(request.reply == "say" for request in replies) > 1
        finished = last.reply == "say" and not sent_back
        if subtype == "error_max_turns" and last.caps["turns"] is None and finished:
            yield f"it says `{subtype}`, and the model went on to its end"


def _heard_out(tapped: list[Message], results: int) -> bool:
    """Whether each prompt got its result. A reply that is interrupted may not be billed."""
    sent = [message["message"] for message in tapped if message["type"] == "sent"]
    interrupted = any(each.get("request", {}).get("subtype") == "interrupt" for each in sent)
    return not interrupted and sum(each["type"] == "user" for each in sent) <= results


def _about_calls(run: Run, tapped: list[Message], seen: dict[str, ResultSeen]) -> Iterator[str]:
    replies = (message["message"] for message in tapped if message["type"] == "assistant")
    own = {block.get("id") for reply in replies for block in reply["content"]}
    for call in (each for each in run.calls if each.id in own and each.id in seen):
        if seen[call.id] != "error" and not call.ran:
            yield f"it says that `{call.label}` was {call.outcome}, and the model saw it run"
        if seen[call.id] != "output" and call.outcome == "ran":
            yield f"it says that `{call.label}` went well, and the model got an error"
