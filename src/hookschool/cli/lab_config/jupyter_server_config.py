"""What a Jupyter server needs for the course, under `hookschool start` and under JupyterHub."""

import os
from pathlib import Path

c = get_config()  # type: ignore[name-defined]  # noqa: F821

# Hooks live in .claude/, which Lab hides unless both the server and the file browser allow it.
c.ContentsManager.allow_hidden = True
# A save makes such a file for a moment. A listing that meets it fails with "Directory not found".
c.ContentsManager.hide_globs.extend([".~*", "*.hookschool-part"])
c.ContentsManager.hide_globs.append(".ipynb_checkpoints")  # it would show with the hidden files
c.MultiKernelManager.kernel_manager_class = "hookschool.cli.lab_kernels.CourseKernelManager"
c.ServerApp.jpserver_extensions.update({"hookschool.cli.lab_server": True})
c.LabApp.extra_labextensions_path.append(str(Path(__file__).with_name("labextensions")))
# Unless the server prints to a terminal, Jupyter would start a login shell, which resets PATH.
c.ServerApp.terminado_settings.update({"shell_command": [os.environ.get("SHELL") or "/bin/sh"]})
