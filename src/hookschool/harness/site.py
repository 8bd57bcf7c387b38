"""Folders that already exist, for a run that does not lay out files of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hookschool.harness.sandbox.policy import Policy


@dataclass(frozen=True)
class Site:
    """Paths are as the run sees them. Scripts and records use the keys of `names` instead."""

    project: Path
    home: Path
    policy: Policy
    names: Mapping[str, str] = field(default_factory=dict)
    masks: Mapping[str, str] = field(default_factory=dict)  # texts that its record must not hold
    recorded: Mapping[str, Path] = field(default_factory=dict)  # the only files in the record
    watched: Sequence[Path] = ()  # folders in which a name that comes or goes is a trace
    decoy: Path | None = None  # a file, made at the first request, whose reading is one too
    mcp_servers: Mapping[str, Any] = field(default_factory=dict)  # the only ones that start
    # MCP tools that do nothing, by server.
    mcp_stubs: Mapping[str, Sequence[str]] = field(default_factory=dict)
