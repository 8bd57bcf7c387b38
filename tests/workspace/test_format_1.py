"""A workspace and a submission that release 0.1.0 made open whole.

In them, `no_push` was passed from its cell, `too_late` was reset from a cell and then begun in an
editor, a note was added, and the cell of `can_it_block` was edited and never run.
"""

import subprocess
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from own_course import release, sources

from hookschool.classroom.intake.members import Member, unpack
from hookschool.classroom.intake.submission import read_submission
from hookschool.harness import overlay, read_tree
from hookschool.notebook.kernel import REPORT_TYPE
from hookschool.workspace import (
    Workspace,
    lay_out,
    learners_notebook,
    save_cell,
    standings,
    unsaved_cells,
    was_reset_from_cell,
)
from support import COURSE, hookschool

MADE = Path(__file__).with_name("format_1")
LESSON = "03_blocking/03_blocking.ipynb"
HOOK = "03_blocking/no_push/.claude/hooks/no_push.py"


@pytest.fixture
def old(tmp_path):
    root = tmp_path / "old"
    root.mkdir()
    subprocess.run(["tar", "-xf", MADE / "workspace.tar.gz", "-C", root], check=True)
    return Workspace.find(root)


def begun(workspace):
    return {e.id for e, standing in standings(workspace).items() if standing != "not_started"}


def test_it_opens_as_it_is(old):
    assert begun(old) == {"no_push", "too_late"}
    assert standings(old)[COURSE.find("no_push")] == "passed"
    assert unsaved_cells(old) == ["can_it_block/answers.txt"]
    assert was_reset_from_cell(old, COURSE.find("too_late"))
    starter = (old.root / HOOK).read_text().partition("\nif 'git push'")[0]
    assert not save_cell(old, old.root / HOOK, starter).is_saved


def test_init_brings_it_up_to_date(old):
    answers = [old.root / HOOK, old.root / "03_blocking/too_late/.claude/settings.json"]
    before = [path.read_bytes() for path in answers]
    lay_out(old.root, COURSE)
    assert [path.read_bytes() for path in answers] == before
    assert begun(old) == {"no_push", "too_late"}
    assert all(old.files(e) == e.starter for e in COURSE.entries if e.id not in begun(old))
    for lesson in COURSE.lessons:
        new = ["".join(c["source"]) for c in learners_notebook(COURSE, lesson.notebook)["cells"]]
        own = [source for source in sources(old.root / lesson.notebook) if source not in new]
        assert len(own) == (4 if lesson.notebook == LESSON else 0)


def test_it_upgrades_to_material_that_shares_almost_nothing(old, tmp_path):
    save = "%%save no_push/.claude/hooks/no_push.py"
    starter = {".claude/hooks/no_push.py": "new\n", ".claude/settings.json": "{}\n"}
    options = {"lesson": "03_blocking", "exercise": "no_push", "name": COURSE.id}
    release(tmp_path / "course", starter, ["# New", "import new", save, "# End"], **options)
    said = hookschool("init", old.root, "--course", tmp_path / "course").stdout
    assert f"with your cells carried over:\n  {LESSON}\n" in said
    assert "Brought up to date:\n  start.ipynb\n" in said
    assert "your answer is kept" in said
    assert str(old.backups) in said
    title, imports, answer, note, reset, unsaved, end = sources(old.root / LESSON)
    assert (title, imports, end) == ("# New", "import new", "# End")
    assert answer == f"{save}\n{(old.root / HOOK).read_text().rstrip()}"
    assert (note, reset) == ("My note: only exit 2 blocks.", 'reset("too_late")')
    assert unsaved.endswith("# to think about")


def test_an_old_starter_is_untouched_and_an_answer_is_not(old, tmp_path):
    options = {"lesson": "03_blocking", "exercise": "no_dist_writes"}
    (entry,) = release(tmp_path / "course", {"new": "new"}, ["# New"], **options).entries
    files = read_tree(old.root / entry.folder)
    assert entry.is_untouched(files)
    assert not entry.is_untouched(overlay(files, {".claude/settings.json": "{}"}))
    assert not entry.is_untouched(overlay(files, {".claude/settings.json": None}))


def test_what_a_stopped_init_cut_off_is_mended(old):
    entry = COURSE.find("no_dist_writes")
    notebook = old.root / "02_logging/02_logging.ipynb"
    notebook.write_bytes(notebook.read_bytes()[:4096])
    (old.root / entry.folder / ".claude/settings.json").write_bytes(b"")
    (old.root / entry.folder / ".claude/hooks/no_dist.py").unlink()
    (old.root / ".hookschool/workspace.json").write_bytes(b"")
    emptied = old.root / "03_blocking/too_late/db.py"  # beside work, so it may be work too
    emptied.write_bytes(b"")
    actions = lay_out(old.root, COURSE)[1].actions
    mended = {name for name, action in actions.items() if action == "mended"}
    assert mended == {entry.folder, "02_logging/02_logging.ipynb"}
    assert old.files(entry) == entry.starter
    assert sources(notebook)
    assert emptied.read_bytes() == b""


def test_its_notebooks_still_run(old):
    for path in old.root.glob("*/*.ipynb"):
        first = next(c for c in nbformat.read(path, 4).cells if c.cell_type == "code")
        exec(first.source, {})
    notebook = nbformat.read(old.root / LESSON, as_version=4)
    costly = ('check("no_dist_writes")', 'check("too_late")', 'check("can_it_block")')
    notebook.cells = [cell for cell in notebook.cells if cell.source not in costly]
    NotebookClient(notebook).execute(cwd=str(old.root / "03_blocking"))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    (report,) = filter(None, (output.get("data", {}).get(REPORT_TYPE) for output in outputs))
    assert report == {"id": "no_push", "status": "passed"}
    assert "PreToolUse" in (old.root / "03_blocking/too_late/.claude/settings.json").read_text()


def test_its_submission_is_read_whole(old):
    data = (MADE / "submission.zip").read_bytes()
    found = read_submission(unpack(Member("upload.zip", len(data), 0, "", lambda: data)), COURSE)
    assert found.answers == {name: old.files(COURSE.find(name)) for name in begun(old)}
