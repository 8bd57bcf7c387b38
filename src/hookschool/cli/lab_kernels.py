"""Start a workspace's kernels with the course loaded, so that any cell can be the first to run."""

from pathlib import Path
from typing import Any

from jupyter_server.services.kernels.kernelmanager import ServerKernelManager

from hookschool.workspace.marker import MARKER


class CourseKernelManager(ServerKernelManager):
    async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
        folder = Path(options.get("cwd") or ".").resolve()
        in_workspace = any((each / MARKER).is_file() for each in (folder, *folder.parents))
        if in_workspace and self.kernel_name == "python3":  # a restart keeps the arguments
            arguments = [*options.get("extra_arguments", []), "--ext=hookschool.notebook"]
            options["extra_arguments"] = arguments
        await super().start_kernel(**options)
