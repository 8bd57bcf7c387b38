"""Follow docs/adding-an-exercise.md to the letter, with nothing but the installed wheel."""

import csv
import json
import re
import shutil
import sysconfig
import zipfile

import nbformat

from hookschool import grading
from hookschool.harness import overlay, write_tree
from installing import BORROWED
from support import COURSE, REPO, need_program, need_sandbox

GUIDE = (REPO / "docs/adding-an-exercise.md").read_text(encoding="utf-8")
STEPS, REFERENCE = GUIDE.split("\n## Reference\n")


def write_the_guides_files(folder):
    files = re.findall(r"(?ms)^`(\S+)`\n\n```\w+\n(.*?)^```", STEPS)
    write_tree(folder, overlay({}, dict(files)))
    path = folder / re.search(r"Open `(\S+)`", STEPS)[1]
    notebook = nbformat.read(path, as_version=4)
    notebook.cells += map(nbformat.v4.new_code_cell, re.findall(r"(?m)^\d\. `(.+?)`", STEPS))
    nbformat.write(notebook, path)


def gradescope_results(folder, installed):
    root = folder / "autograder"
    for archive, place in (("autograder.zip", "source"), ("class/ada.zip", "submission")):
        with zipfile.ZipFile(folder / archive) as packed:
            packed.extractall(root / place)
    shutil.copy(root / "source/run_autograder", root)
    (folder / "my-course").rename(folder / "gone")
    # The dependencies are borrowed, to save the download.
    packages = root / f"source/venv/lib/python{sysconfig.get_python_version()}/site-packages"
    packages.mkdir(parents=True)
    (packages / "borrowed.pth").write_text(str(BORROWED))
    installed.shell(f"PYTHONPATH='{BORROWED}' PIP_NO_INDEX=1 bash source/setup.sh", root)
    installed.shell("bash run_autograder", root)
    return json.loads((root / "results/results.json").read_bytes())


def test_a_course_is_made_proved_taken_and_graded(installed, tmp_path):
    need_sandbox()
    need_program("jq")  # or Gradescope's setup.sh would install it
    make, check, take, grade = re.findall(r"(?ms)^```bash\n(.*?)^```", STEPS)
    installed.shell(make, tmp_path)
    write_the_guides_files(tmp_path)
    assert installed.shell(check, tmp_path).endswith("Proofs: 26 hold.\n")

    assert "keep_log: passed" in installed.shell(take, tmp_path)
    assert (tmp_path / "trial/start.ipynb").is_file()
    assert (
        "hooks"
        in (tmp_path / "trial/01_secrets/01_secrets.ipynb")
        .read_text()
        .partition("%%save keep_log/.claude/settings.json")[2]
        .partition("check(")[0]
    )
    write_tree(tmp_path / "trial/01_secrets/no_push", COURSE.find("no_push").solution)
    shutil.rmtree(tmp_path / "trial/01_secrets/no_env_reads")

    installed.shell(grade, tmp_path)
    with (tmp_path / "results/grades.csv").open(encoding="utf-8-sig") as table:
        (row,) = csv.DictReader(table)
    assert [float(row[name]) for name in ("no_env_reads", "keep_log", "no_push")] == [0, 1, 1]
    assert [test["score"] for test in gradescope_results(tmp_path, installed)["tests"]] == [0, 1, 1]


def test_the_names_in_the_reference_can_be_imported():
    tables = REFERENCE.partition("| to | use |")[2].partition("### Scores")[0]
    names = set(re.findall(r"`(\w+)[`(]", tables))
    assert len(names) > 20
    assert names <= set(grading.__all__)


def test_the_imports_of_the_first_releases_guide_still_work():
    from hookschool.diagnosis import quote
    from hookschool.harness import Scenario, read

    assert (quote, Scenario, read) == (grading.quote, grading.Scenario, grading.read)
