"""The event explorer: every event, with a payload captured from Claude Code where there is one."""

import json
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from hookschool.knowledge.events import Trait, has
from hookschool.notebook.display import Shown, at_rest
from hookschool.render.html import render

PAYLOADS = Path(__file__).with_name("payloads.json")
_IN_SUBAGENT = "For a subagent's tool calls, the payload also has `agent_id` and `agent_type`."


@dataclass(frozen=True)
class Event:
    name: str
    fires: str
    exit_2: str
    matcher: str = ""  # the field of the payload that a matcher is tested against
    in_the_docs: bool = True
    tried: bool = False  # a test exits 2 on it; otherwise `exit_2` is from the docs
    in_subagent: bool = False  # a test sees it fire for a subagent's tool calls
    payload: str = ""

    @property
    def blocks(self) -> bool:
        return has(self.name, Trait.BLOCKS)

    @property
    def note(self) -> str:
        return _IN_SUBAGENT if self.in_subagent else ""

    @property
    def matcher_sees(self) -> str:
        if self.matcher:
            return f"`{self.matcher}`"
        return "no matcher" if has(self.name, Trait.NO_MATCHER) else "?"

    def mentions(self, word: str) -> bool:
        shown = (self.name, self.fires, self.matcher_sees, self.exit_2, self.note, self.payload)
        return word.casefold() in " ".join(shown).casefold()


def captured_payloads() -> dict[str, dict[str, Any]]:
    payloads: dict[str, dict[str, Any]] = json.loads(PAYLOADS.read_bytes())
    return payloads


def all_events() -> list[Event]:
    described = tomllib.loads(PAYLOADS.with_name("events.toml").read_text(encoding="utf-8"))
    payloads = {name: json.dumps(each, indent=2) for name, each in captured_payloads().items()}
    return [
        Event(name, **about, payload=payloads.get(name, "")) for name, about in described.items()
    ]


def event_explorer() -> Shown:
    """The search looks at every column, and at the payloads."""
    events = all_events()
    search = widgets.Text(description="search", placeholder="compact, agent_id, ...")
    only_blocking = widgets.Checkbox(False, description="exit 2 can stop it", indent=False)
    table = widgets.HTML()

    def narrow(_: object = None) -> None:
        words = search.value.split()
        found = [
            event
            for event in events
            if (event.blocks or not only_blocking.value) and all(map(event.mentions, words))
        ]
        table.value = render("events.html", events=found)

    narrow()
    search.observe(narrow, "value")
    only_blocking.observe(narrow, "value")
    text = f"{len(events)} events, {len(captured_payloads())} with a captured payload"
    box = widgets.VBox(
        [widgets.HBox([search, only_blocking], layout={"flex_flow": "row wrap"}), table]
    )
    return Shown(text, table.value, widget=box, resting=at_rest("search the table", table.value))
