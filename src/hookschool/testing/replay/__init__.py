"""`test --replay`: what the hooks would have made of the calls in their user's past sessions."""

from hookschool.testing.replay.replaying import Replay, Verdict, replay
from hookschool.testing.replay.transcripts import Past, read_past, transcripts_of

__all__ = ["Past", "Replay", "Verdict", "read_past", "replay", "transcripts_of"]
