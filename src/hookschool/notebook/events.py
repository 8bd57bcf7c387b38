"""The event explorer: every event, with a payload captured from Claude Code where there is one."""

import json
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from hookschool.notebook.display import Shown
from hookschool.render.html import render

PAYLOADS = Path(__file__).with_name("payloads.json")


@dataclass(frozen=True)
class Event:
    name: str
    fires: str
    exit_2: str
    blocks: bool | None = None  # None: the docs do not say
    matcher: str = ""  # the field of the payload that a matcher is tested against
    tried: bool = False  # a test exits 2 on it; otherwise `exit_2` is from the docs
    payload: str = ""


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
    """The search looks at names, descriptions and payloads."""
    events = all_events()
    search = widgets.Text(description="search", placeholder="compact, agent_id, ...")
    only_blocking = widgets.Checkbox(False, description="exit 2 can stop it", indent=False)
    table = widgets.HTML()

    def narrow(_: object = None) -> None:
        words = search.value.casefold().split()
        found = [
            event
            for event in events
            if (event.blocks or not only_blocking.value)
            and all(w in f"{event.name} {event.fires} {event.payload}".casefold() for w in words)
        ]
        table.value = render("events.html", events=found)

    narrow()
    search.observe(narrow, "value")
    only_blocking.observe(narrow, "value")
    text = f"{len(events)} events, {len(captured_payloads())} with a captured payload"
    box = widgets.VBox([widgets.HBox([search, only_blocking]), table])
    return Shown(text, table.value, widget=box)
