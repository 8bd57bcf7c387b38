"""Run notebooks in a fresh workspace and store their outputs in lessons/.

Usage: python tools/store_outputs.py [lessons/03_blocking/03_blocking.ipynb ...]
"""

import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from hookschool.course import START_PAGE, load_course
from hookschool.notebook.display import WIDGET_VIEW
from hookschool.workspace import lay_out

COURSE = load_course()
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def store_outputs(source: Path) -> None:
    notebook = nbformat.read(source, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        workspace, _ = lay_out(Path(folder), COURSE)
        place = workspace.root / source.parent.relative_to(COURSE.root / "lessons")
        client = NotebookClient(notebook, record_timing=False, coalesce_streams=True)
        client.execute(cwd=str(place))
    notebook.metadata = nbformat.from_dict(METADATA)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        if cell.cell_type == "code" and "predict(" in cell.source:
            cell.metadata["jupyter"] = {"source_hidden": True}  # the source holds the answer
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)  # it means nothing without its kernel
    nbformat.write(notebook, source)


if __name__ == "__main__":
    everything = [START_PAGE, *(lesson.notebook for lesson in COURSE.lessons)]
    named = [Path(name).resolve() for name in sys.argv[1:]]
    for path in named or [COURSE.material[name] for name in everything]:
        store_outputs(path)
        print(f"Stored the outputs of {path.name}")
