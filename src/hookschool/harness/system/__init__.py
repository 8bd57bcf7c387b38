"""Processes, limits and the sandbox."""

import sys

# Every command comes through here before it meets a module that Windows lacks.
if sys.platform == "win32":
    print(
        "hookschool does not run on Windows itself. Use WSL 2 (`wsl --install`, then clone\n"
        "the course inside it), or open the course's dev container in VS Code or Codespaces.",
        file=sys.stderr,
    )
    sys.exit(2)
