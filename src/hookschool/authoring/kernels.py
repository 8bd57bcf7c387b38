"""Run a notebook in a workspace: by itself, or against the outputs that it holds."""

import json
import re
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from hookschool.authoring.proof import Unproved
from hookschool.workspace.notebooks import Notebook

CELL_SECONDS = 300
_VARYING = Path(__file__).with_name("nbval.cfg")
_MOST_CHARACTERS = 12000


def _plain(text: str) -> str:
    return re.sub(r"\x1b\[[\d;]*m", "", text).strip()[-_MOST_CHARACTERS:]


def execute(path: Path, stopping: threading.Event) -> Notebook:
    """The notebook with the outputs of its cells, as it would be saved."""
    # These take longer to import than a grader takes to prove.
    import nbformat
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, CellTimeoutError

    def unless_stopping(**_: object) -> None:
        if stopping.is_set():
            raise Unproved("It was interrupted.", "error")

    # With no folder to look in, it is this Python's kernel and never the user's own `python3`.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        nbformat.read(path, as_version=4),
        manager,
        timeout=CELL_SECONDS,
        record_timing=False,
        coalesce_streams=True,
        on_cell_start=unless_stopping,
    )
    try:
        ran = client.execute(cwd=str(path.parent), cleanup_kc=True, stderr=subprocess.DEVNULL)
    except CellExecutionError as error:
        raise Unproved(_plain(str(error))) from error
    except (CellTimeoutError, RuntimeError) as error:  # the second, if the kernel died
        raise Unproved(_plain(str(error)), "error") from error
    saved: Notebook = json.loads(nbformat.writes(ran))
    return saved


def differences(path: Path, more_varying: Path, stopping: threading.Event) -> str:
    """How a run differs from a notebook's outputs, apart from what varies. Empty if it does not."""
    patterns = path.with_suffix(".cfg")
    sources = (each for each in (_VARYING, more_varying) if each.is_file())
    patterns.write_text("\n".join(each.read_text("utf-8-sig") for each in sources), "utf-8")
    command = [
        *(sys.executable, "-P", "-m", "pytest", "-q", "-p", "no:cacheprovider", "--color=no"),
        *("--nbval", "--nbval-current-env", f"--nbval-sanitize-with={patterns.name}"),
        *(f"--nbval-cell-timeout={CELL_SECONDS}", path.name),
    ]
    with subprocess.Popen(
        command, cwd=path.parent, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as nbval:
        while not stopping.is_set():
            with suppress(subprocess.TimeoutExpired):
                output = _plain(nbval.communicate(timeout=0.5)[0].decode(errors="replace"))
                if nbval.returncode not in (0, 1):
                    raise Unproved(output, "error")
                return output if nbval.returncode else ""
        nbval.send_signal(signal.SIGINT)
        nbval.communicate()
    raise Unproved("It was interrupted.", "error")
