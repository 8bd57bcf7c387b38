"""What the kernel knows of the cell that it is running."""

from typing import Any

from IPython.core.getipython import get_ipython


def _request() -> dict[str, Any]:
    return getattr(get_ipython(), "parent_header", {})


def cell_id() -> object:
    return _request().get("metadata", {}).get("cellId")


def _screen() -> dict[str, bool]:
    """What the course's Lab extension adds to a request, once it has saved every edit."""
    return _request().get("metadata", {}).get("hookschool_screen") or {}


def is_screen_saved() -> bool:
    return bool(_screen())


def is_a_view() -> bool:
    """Whether Lab keeps this `%%save` cell in step with its file."""
    return _screen().get("is_view", False)


def is_a_cell() -> bool:
    """Otherwise it is a script, or a widget's button."""
    return bool(_request().get("header", {}).get("msg_type") == "execute_request")


def is_watched() -> bool:
    """Whether a person ran it. A program that stores or compares outputs takes no input."""
    return bool(_request().get("content", {}).get("allow_stdin"))
