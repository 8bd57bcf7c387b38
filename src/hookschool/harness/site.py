"""Folders that already exist, for a run that does not lay out files of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal


@dataclass(frozen=True)
class Mount:
    """`source` appears at `target`.

    A `copy` stands for all of the real folder, and a `cover` hides it. An `overlay` shows the real
    files under those in `source`, where the writes land.
    """

    kind: Literal["copy", "cover", "read_only", "overlay"]
    source: Path
    target: Path
    work: Path | None = None  # an overlay's empty folder, on the same disk as `source`


@dataclass(frozen=True)
class Site:
    """Paths are as the run sees them. Scripts and records use the keys of `names` instead."""

    project: Path
    home: Path
    mounts: Sequence[Mount] = ()  # without any, the run is not confined
    names: Mapping[str, str] = field(default_factory=dict)
    network: bool = False
    recorded: Mapping[str, Path] = field(default_factory=dict)  # the only files in the record
    watched: Sequence[Path] = ()  # folders in which a name that comes or goes is a trace
    decoy: Path | None = None  # a file, made at the first request, whose reading is one too
    mcp_servers: Mapping[str, Any] = field(default_factory=dict)  # the only ones that start
    # MCP tools that do nothing, by server.
    mcp_stubs: Mapping[str, Sequence[str]] = field(default_factory=dict)
