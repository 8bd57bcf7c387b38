"""The button that packs a learner's answers."""

from base64 import b64encode
from pathlib import Path

import ipywidgets as widgets

from hookschool.classroom.student.handing_in import check_packed, pack_workspace
from hookschool.notebook.display import Shown, at_rest, keep_for_rest
from hookschool.notebook.rerun import redraw_with
from hookschool.notebook.stamped import stamped
from hookschool.render.html import prose
from hookschool.workspace import Workspace
from hookschool.workspace.stamps import EVERY_EXERCISE, stamp_of

FILE_NAME = "submission.zip"
_PURPOSE = "get the button that packs your answers"


def _download_link(path: Path) -> str:
    """It holds the zip itself, since a kernel does not know its server's address."""
    address = f"data:application/zip;base64,{b64encode(path.read_bytes()).decode()}"
    style = "color:var(--jp-content-link-color);text-decoration:underline;font-weight:bold"
    return (
        f'<br><br><a download="{FILE_NAME}" href="{address}" style="{style}">Download {FILE_NAME}'
        "</a> and hand it in. It is also in the top folder of your workspace."
    )


def submit_button() -> Shown:
    here = Workspace.find()
    name = widgets.Text(description="Your name", placeholder="optional")
    button = widgets.Button(description="Pack my answers")
    picture = widgets.HTML()

    def submit() -> str:
        stamp = stamp_of(here, EVERY_EXERCISE)
        packed = pack_workspace(here, here.root / FILE_NAME, name.value)
        text = check_packed(here, packed).text
        link = _download_link(packed.path) if packed.entries else ""
        html = f'<div style="line-height:1.55;white-space:pre-wrap">{prose(text)}{link}</div>'
        where = prose(f"Packed into `{FILE_NAME}`, in the top folder of your workspace.")
        keep_for_rest(box, at_rest(_PURPOSE, stamped(where, stamp, "zip")))
        return stamped(html, stamp, "zip")

    button.on_click(redraw_with(picture, submit))
    box = widgets.VBox([widgets.HBox([name, button]), picture])
    text = f"In JupyterLab, a button here packs your answers into {FILE_NAME}."
    return Shown(text, widget=box, resting=at_rest(_PURPOSE))
