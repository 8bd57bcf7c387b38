"""What `submit` packs and says, and that `check` and `grade` see the same."""

import json
import re
import shutil
import sys
import zipfile
from base64 import b64encode

import pytest

from classes import GUARD, NO_PUSH, SOLVED, grade_class, placed
from hookschool.classroom.intake.members import in_folder, of_file, unpack
from hookschool.classroom.intake.submission import read_submission
from hookschool.classroom.student.handing_in import check_packed, pack_workspace
from hookschool.harness import File, overlay, write_tree
from hookschool.notebook.hand_in import submit_button
from hookschool.render.html import prose
from hookschool.workspace import check, standings
from hookschool.workspace.answer_files import read_answer
from support import COURSE, SETTINGS, hookschool, need_sandbox, solve

KEY = "sk-ant-api03-" + "x" * 95
CLUTTER = [
    *(".claude/hook-log.txt", "debug.log.1", "nohup.out", ".ipynb_checkpoints/a.py", "Thumbs.db"),
    *("#a.py#", "a.py~", ".claude/.settings.json.swo", "home/.claude/projects/p/s.jsonl"),
    *("venv/lib/a.py", "my env/pyvenv.cfg", "my env/lib/a.pem", "c/conda-meta/h", "c/ssl/a"),
    *("pyvenv.cfg", "bin/activate"),
]
CREDENTIALS = [".env", ".claude/.env.local", "home/.claude/.credentials.json", "home/.ssh/config"]


def add(workspace, files, entry=NO_PUSH):
    write_tree(workspace.root / entry.folder, overlay({}, files))


def litter(workspace):
    add(workspace, dict.fromkeys(CLUTTER + CREDENTIALS, "x") | {"debug.log": "x" * 5 * 2**20})
    (workspace.root / NO_PUSH.folder / ".#a.py").symlink_to("ada@laptop.1234")
    (workspace.root / NO_PUSH.folder / "my env/python").symlink_to(sys.executable)


def opened(path):
    return read_submission(unpack(of_file(path, path.name)), COURSE)


def test_every_way_in_gives_the_same_files(workspace, tmp_path):
    solve(workspace, "no_push")
    litter(workspace)
    kept = {".env.example": "KEY=", "logic.txt": "mine", "env/hook.sh": "true"}
    add(workspace, kept | {"a.py": f"key = '{KEY}'", "deploy": "-----BEGIN RSA PRIVATE KEY-----"})
    expected = overlay(SOLVED, kept, {"a.py": "key = 'sk-ant-removed'"})

    answer = read_answer(workspace.root / NO_PUSH.folder, NO_PUSH.starter)
    assert answer.files == expected
    assert (set(answer.credentials), answer.masked) == ({*CREDENTIALS, "deploy"}, ("a.py",))
    packed = pack_workspace(workspace, tmp_path / "ada.zip")
    assert opened(packed.path).answers == {"no_push": expected}
    assert read_submission(in_folder(workspace.root), COURSE).answers["no_push"] == expected


def test_every_starter_and_solution_is_an_answer_whole(tmp_path):
    for entry in COURSE.entries:
        write_tree(tmp_path / entry.id, entry.solved)
        assert read_answer(tmp_path / entry.id, entry.starter).files == entry.solved


def test_check_submit_and_grade_agree_on_a_messy_workspace(workspace, tmp_path):
    need_sandbox()
    solve(workspace, "no_push")
    litter(workspace)
    unused = {"old.sh": f"cat {workspace.root / NO_PUSH.folder}/notes"}
    add(workspace, unused)
    too_late = COURSE.find("too_late")
    add(workspace, {"film.mp4": "x" * 3 * 2**20}, too_late)
    shutil.copytree(NO_PUSH.starter_path, workspace.root / "03_blocking/no_push copy")
    assert [r.status for r in check(workspace, [NO_PUSH, too_late])] == ["passed", "failed"]

    out = tmp_path / "in/ada.zip"
    result = hookschool("submit", "--out", out, "--name", "Ada", cwd=workspace.root)
    assert result.returncode == 0, result.stderr
    score = f"Score: 1 of {len(COURSE.entries)}"
    for words in (score, "`no_push/.env`", "`03_blocking/no_push copy/`", "film.mp4"):
        assert words in result.stdout
    with zipfile.ZipFile(out) as archive:
        assert set(archive.namelist()) == {"hookschool-submission.json", *placed(SOLVED | unused)}
        assert archive.getinfo(f"{NO_PUSH.folder}/{GUARD}").external_attr >> 16 & 0o100
        manifest = json.loads(archive.read("hookschool-submission.json"))
    assert (manifest["format"], manifest["name"], manifest["course_id"]) == (1, "Ada", COURSE.id)
    assert "film.mp4" in opened(out).refused["too_late"]

    rows, _ = grade_class(out.parent, tmp_path / "out", only=("no_push", "too_late"))
    assert (rows["ada"]["status"], float(rows["ada"]["score"])) == ("graded", 1)


def test_a_log_does_not_undo_progress_and_a_missed_env_is_named(workspace):
    solve(workspace, "no_push")
    settings = SOLVED[SETTINGS].text.replace('"command": "', '"command": "cat .env && ')
    add(workspace, {".env": "A=1", SETTINGS: settings, "debug.log": "x"})
    (report,) = check(workspace, [NO_PUSH])
    assert "`.env` is not part of an answer" in "".join(v.detail for v in report.criteria)
    assert standings(workspace)[NO_PUSH] == "failed"


def own_python(workspace, home):
    return {GUARD: re.sub("#!.*", f"#!{sys.prefix}/bin/python", SOLVED[GUARD].text, count=1)}


def debug_line(workspace, home):
    first, rest = SOLVED[GUARD].text.split("\n", 1)
    return {GUARD: f"{first}\nopen('{home}/debug.log', 'a')\n{rest}"}


def full_path(workspace, home):
    folder = json.dumps(str(workspace.root / NO_PUSH.folder))[1:-1]
    return {
        SETTINGS: re.sub(r"\$\{?CLAUDE_PROJECT_DIR\}?", lambda _: folder, SOLVED[SETTINGS].text)
    }


@pytest.mark.parametrize(
    ("change", "cause"),
    [(own_python, "your own Python"), (debug_line, "your home"), (full_path, "your workspace")],
)
def test_a_path_of_ones_own_fails_here_as_it_would_there(
    change, cause, workspace, tmp_path, monkeypatch
):
    if change is own_python and sys.prefix in ("/usr", "/usr/local"):
        monkeypatch.setattr(sys, "prefix", str(tmp_path / "venv"))
    (home := tmp_path / "ada").mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("HOOKSCHOOL_SANDBOX", "none")
    solve(workspace, "no_push")
    add(workspace, change(workspace, home))
    receipt = check_packed(workspace, pack_workspace(workspace, tmp_path / "a.zip"))
    failure = next(verdict for verdict in receipt.reports[0].criteria if not verdict.passed)
    assert (failure.mistake, cause in failure.detail) == ("hard-coded path", True)
    assert "cannot run the graders' sandbox" in receipt.text
    assert not any(home.iterdir())


def test_an_empty_submission_and_a_cell_that_never_ran_are_warned_of(workspace, tmp_path):
    path = workspace.root / COURSE.lesson_of(NO_PUSH).notebook
    notebook = json.loads(path.read_bytes())
    (cell,) = (c for c in notebook["cells"] if f"%%save no_push/{GUARD}" in "".join(c["source"]))
    cell["source"] = f"%%save no_push/{GUARD}\n{SOLVED[GUARD].text}"
    path.write_text(json.dumps(notebook))
    write_tree(workspace.root, {"01_what_a_hook_is/demo/a": File(b"as the lesson saves it")})
    said = hookschool("submit", "--out", tmp_path / "a.zip", cwd=workspace.root).stdout
    assert "This submission is empty" in said
    assert f"`%%save no_push/{GUARD}` was edited and never run" in said
    assert "Hand in" not in said
    assert "Left out" not in said


def test_submit_overwrites_nothing_but_a_submission(workspace):
    notebook = workspace.root / "start.ipynb"
    before = notebook.read_bytes()
    assert hookschool("submit", "--out", notebook, cwd=workspace.root).returncode == 2
    assert notebook.read_bytes() == before


def test_the_button_says_what_the_command_says(workspace, monkeypatch):
    solve(workspace, "no_push")
    add(workspace, {".env": File(b"x")})
    (workspace.root / "<b>").mkdir()
    (workspace.root / "<b>/a").touch()
    monkeypatch.chdir(workspace.root)
    said = hookschool("submit", "--out", "submission.zip").stdout.partition("\nHand in")[0]
    controls, picture = submit_button().widget.children
    controls.children[0].value = "Ada"
    controls.children[1].click()
    assert "Score: 1 of" in said
    assert str(prose(said)) in picture.value
    assert "<b>" not in picture.value
    assert opened(workspace.root / "submission.zip").name == "Ada"
    download = b64encode((workspace.root / "submission.zip").read_bytes()).decode()
    assert f'href="data:application/zip;base64,{download}"' in picture.value
