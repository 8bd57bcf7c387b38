"""The form with which a learner joins and leaves a workshop's board."""

import ipywidgets as widgets

from hookschool.board.learner import joining
from hookschool.board.message import WHAT_IS_SENT
from hookschool.notebook.display import Shown, at_rest
from hookschool.notebook.rerun import redraw_with
from hookschool.render.html import prose
from hookschool.workspace import Workspace, membership


def _paragraph(text: str) -> str:
    return f'<div style="line-height:1.55">{prose(text)}</div>'


def join_board() -> Shown:
    """Nothing is sent until the button or Enter is pressed."""
    here = Workspace.find()
    address = widgets.Text(description="Address", placeholder="from your host")
    address.layout.width = "32em"
    name = widgets.Text(description="Your name")
    if member := membership.read(here.root):
        address.value, name.value = member.address, member.name
    join, leave = widgets.Button(description="Join"), widgets.Button(description="Leave")
    outcome = widgets.HTML(_paragraph(joining.standing(here)))

    def joined() -> str:
        return _paragraph(joining.join(here, address.value, name.value))

    def on_message(_: object, message: dict[str, object], buffers: object) -> None:
        if message.get("event") == "submit":  # Enter
            join.click()

    address.on_msg(on_message)
    name.on_msg(on_message)
    join.on_click(redraw_with(outcome, joined))
    leave.on_click(redraw_with(outcome, lambda: _paragraph(joining.leave(here))))
    notice = widgets.HTML(_paragraph(WHAT_IS_SENT))
    box = widgets.VBox([notice, address, name, widgets.HBox([join, leave]), outcome])
    text = "In JupyterLab, a form here joins and leaves a workshop's board."
    return Shown(text, widget=box, resting=at_rest("join or leave a workshop's board"))
