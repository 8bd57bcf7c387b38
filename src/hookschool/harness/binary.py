"""Find the Claude Code inside the SDK's wheel, without the second that importing the SDK costs."""

import platform
import runpy
from importlib.util import find_spec
from pathlib import Path

from hookschool.harness.errors import HarnessError

# The kernel of macOS 13. Asked for its own version, macOS tells some Pythons "10.16".
_OLDEST_DARWIN = 22


def _sdk_folder() -> Path:
    spec = find_spec("claude_agent_sdk")
    if spec is None or spec.origin is None:
        raise HarnessError("claude-agent-sdk is not installed. Install hookschool again.")
    return Path(spec.origin).parent


def claude_binary() -> Path:
    if platform.system() == "Darwin" and int(platform.release().split(".")[0]) < _OLDEST_DARWIN:
        raise HarnessError(
            "Claude Code needs macOS 13 or newer. Update macOS, or open the course's dev container "
            "in Codespaces."
        )
    binary = _sdk_folder() / "_bundled" / "claude"
    if not binary.is_file():
        raise HarnessError(
            "This copy of claude-agent-sdk holds no Claude Code binary. "
            "The course runs on Linux, macOS and WSL 2, where pip installs one."
        )
    return binary


def claude_version() -> str:
    return str(runpy.run_path(str(_sdk_folder() / "_cli_version.py"))["__cli_version__"])
