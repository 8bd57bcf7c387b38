"""A demo's files are laid out with the workspace, so that any cell can be the first to run."""

from own_course import edit_cell, release, sources

from hookschool.workspace import lay_out


def test_demos_are_laid_out_and_only_unedited_ones_are_upgraded(tmp_path):
    def lay_out_edition(word):
        cells = [f"%%save demo/{name}\n#!{word}" for name in ("a.sh", "b.sh")]
        cells.append("%%save ../../outside\ntext")
        return lay_out(tmp_path / "work", release(tmp_path / word, {"hook.sh": ""}, cells))

    demo = lay_out_edition("old")[0].root / "01_one/demo"
    assert (demo / "a.sh").read_text() == "#!old\n"
    assert (demo / "a.sh").stat().st_mode & 0o100
    assert not (tmp_path / "outside").exists()
    (demo / "b.sh").write_text("mine")
    notebook = demo.with_name("01_one.ipynb")
    edit_cell(notebook, "%%save demo/b.sh", "%%save demo/b.sh\nmine")
    lay_out_edition("new")
    assert sources(notebook)[:-1] == ["%%save demo/a.sh\n#!new", "%%save demo/b.sh\nmine"]
    assert [(demo / name).read_text() for name in ("a.sh", "b.sh")] == ["#!new\n", "mine"]
