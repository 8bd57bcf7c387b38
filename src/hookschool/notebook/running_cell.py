"""What the kernel knows of the cell that it is running."""

from typing import Any

from IPython.core.getipython import get_ipython


def _request() -> dict[str, Any]:
    return getattr(get_ipython(), "parent_header", {})


def cell_id() -> object:
    return _request().get("metadata", {}).get("cellId")


def page_id() -> object:
    """Differs for each browser tab, and each time that one is loaded."""
    return _request().get("header", {}).get("session")


def is_watched() -> bool:
    """Whether a person ran it. A program that stores or compares outputs takes no input."""
    return bool(_request().get("content", {}).get("allow_stdin"))
