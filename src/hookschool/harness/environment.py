"""The environment of a run. Nothing in it is inherited."""

import site
import sys
from pathlib import Path

MODEL = "claude-sonnet-4-6"

# Fixed, so that nobody's own PATH changes a verdict.
SYSTEM_PATH = ":".join(
    [
        "/opt/homebrew/bin",
        "/usr/local/bin",
        "/usr/bin",
        "/bin",
        "/usr/sbin",
        "/sbin",
        "/home/linuxbrew/.linuxbrew/bin",
        "/run/current-system/sw/bin",
    ]
)

# After `pip install --user`, the course's packages lie under the real home.
_IN_USER_SITE = Path(__file__).is_relative_to(site.getusersitepackages())
PYTHON_ENVIRONMENT = {"PYTHONUSERBASE": site.getuserbase()} if _IN_USER_SITE else {}
PYTHON = (sys.executable, "-P", "-X", "utf8")

FIXED_ENVIRONMENT = {
    **PYTHON_ENVIRONMENT,
    "LANG": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
    "PYTHONPATH": str(Path(__file__).parent / "worker/shadowed"),
    "TZ": "UTC",
    "HOOKSCHOOL_RUN": "1",  # lets a program tell a run from being started by hand
    "USER": "learner",
    "SHELL": "/bin/bash",
    "ANTHROPIC_API_KEY": "placeholder-not-a-key",
    "ANTHROPIC_MODEL": MODEL,
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    # Without this, an `env` block in the project's settings can redirect the model.
    "CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST": "1",
    "IS_SANDBOX": "1",  # or `bypassPermissions` would work for everyone but root
    "CLAUDE_CODE_CERT_STORE": "bundled",  # reading the system's is slow, and nothing here is TLS
    "CLAUDE_CODE_MAX_RETRIES": "0",
    "DISABLE_AUTO_COMPACT": "1",  # scripted token counts must not set it off
    "ENABLE_TOOL_SEARCH": "false",  # a script calls tools without looking them up first
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_TERMINAL_PROMPT": "0",
    **{f"GIT_{role}_NAME": "Learner" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "learner@example.com" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_DATE": "2026-01-01T12:00:00Z" for role in ("AUTHOR", "COMMITTER")},
}
