"""The button that packs a learner's answers."""

import ipywidgets as widgets

from hookschool.classroom.handing_in import check_packed, pack_workspace
from hookschool.notebook.display import Shown
from hookschool.notebook.rerun import redraw_with
from hookschool.render.html import prose
from hookschool.workspace import Workspace

FILE_NAME = "submission.zip"


def submit_button() -> Shown:
    here = Workspace.find()
    name = widgets.Text(description="Your name", placeholder="optional")
    button = widgets.Button(description="Pack my answers")
    picture = widgets.HTML()

    def submit() -> str:
        packed = pack_workspace(here, here.root / FILE_NAME, name.value)
        text = check_packed(here, packed).text
        where = (
            f"Hand in `{FILE_NAME}`, from the top folder of your workspace. "
            "To save it elsewhere, right-click it in the file browser and choose Download."
        )
        if packed.entries:
            text += f"\n{where}"
        return f'<div style="line-height:1.55;white-space:pre-wrap">{prose(text)}</div>'

    button.on_click(redraw_with(picture, submit))
    box = widgets.VBox([widgets.HBox([name, button]), picture])
    return Shown(f"In JupyterLab, a button here packs your answers into {FILE_NAME}.", widget=box)
