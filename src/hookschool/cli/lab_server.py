"""The server's half of the course's Lab extension. It needs no kernel, so it outlasts restarts."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler
from jupyter_server.utils import url_path_join
from pydantic import BaseModel, ValidationError
from tornado import web

from hookschool.errors import ExplainedError
from hookschool.workspace import Workspace
from hookschool.workspace.marker import MARKER
from hookschool.workspace.stamps import is_current
from hookschool.workspace.versions import VersionedFile
from hookschool.workspace.views import sync_cell, sync_editor

# One request at a time, so that two tabs cannot both find a file unchanged and write it.
_in_turn = ThreadPoolExecutor(1)


class View(BaseModel):
    document: str  # the notebook, or the editor's file, from the server's root
    target: str | None = None  # what follows `%%save`. None for an editor
    text: str
    agreed: str | None = None
    save: bool = False


class Stamp(BaseModel):
    document: str
    stamp: str


class Screen(BaseModel):
    views: list[View]
    stamps: list[Stamp] = []


def sync(root: Path, screen: Screen) -> dict[str, Any]:
    """Which side of each view has changed, and whether each stamp is current."""
    workspace_of = lru_cache(lambda document: _workspace_around(root, document))
    views, unsaved = [], []
    for view in screen.views:
        answer: dict[str, str | None] | None = None  # for a document that is not the course's
        try:
            if workspace := workspace_of(view.document):
                document = root / view.document
                path = document if view.target is None else document.parent / view.target
                file = VersionedFile.at(workspace, path)
                unsaved.append(file)
                answer = _sync_view(file, view)
                if answer["changed"] in ("neither", "file"):
                    unsaved.pop()
        except (ExplainedError, OSError, ValueError) as error:
            answer = {"error": str(error)}
        views.append(answer)
    return {"views": views, "stamps": [_judge(s, workspace_of, unsaved) for s in screen.stamps]}


def _sync_view(file: VersionedFile, view: View) -> dict[str, str | None]:
    if view.target is None:
        found = sync_editor(file, view.text, view.agreed or "", view.save)
    else:
        found = sync_cell(file, view.text, view.agreed, view.save)
    return {"changed": found.changed, "fileText": found.file_text}


def _judge(
    stamp: Stamp, workspace_of: Callable[[str], Workspace | None], unsaved: list[VersionedFile]
) -> bool:
    with suppress(ExplainedError, OSError, ValueError):
        if workspace := workspace_of(stamp.document):
            names = [file.key for file in unsaved if file.workspace.root == workspace.root]
            return is_current(workspace, stamp.stamp, names)
    return False


def _workspace_around(root: Path, document: str) -> Workspace | None:
    """None outside the server's root, outside a workspace, and among its backups."""
    path = Path(os.path.normpath(root / document))
    if not path.is_relative_to(root) or ".hookschool" in path.parts:
        return None
    found = next((folder for folder in path.parents if (folder / MARKER).is_file()), None)
    if found is None:
        return None
    sources = (found / MARKER, found / ".hookschool/practice")
    return _loaded(found, *(each.stat().st_mtime_ns for each in sources if each.exists()))


@lru_cache(maxsize=8)
def _loaded(root: Path, *_changed_at: int) -> Workspace:
    return Workspace.find(root)


class SyncHandler(APIHandler):
    auth_resource = "contents"

    @web.authenticated
    @authorized
    async def post(self) -> None:
        try:
            screen = Screen.model_validate(self.get_json_body())
        except ValidationError as error:
            raise web.HTTPError(400, "This is not a list of views.") from error
        root = Path(self.contents_manager.root_dir)
        self.finish(await asyncio.wrap_future(_in_turn.submit(sync, root, screen)))


def _back_up_before_save(model: dict[str, Any], path: str, contents_manager: Any) -> None:
    """What an editor replaces is backed up, as what a cell replaces is."""
    root = Path(contents_manager.root_dir)
    with suppress(ExplainedError, OSError):  # the new text matters more
        if model.get("format") == "text" and (workspace := _workspace_around(root, path)):
            file = VersionedFile.at(workspace, root / path)
            file.back_up(file.path.read_bytes())


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    address = url_path_join(server.base_url, "hookschool/sync")
    server.web_app.add_handlers(".*$", [(address, SyncHandler)])
    server.contents_manager.register_pre_save_hook(_back_up_before_save)
