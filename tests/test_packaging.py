"""The wheel holds the whole course, and works away from the checkout."""

import zipfile

from support import REPO, need_program, output_of


def place_in_wheel(name):
    return name.removeprefix("src/") if name.startswith("src/") else f"hookschool/built_in/{name}"


def test_the_wheel_holds_every_tracked_file_with_its_run_bit(installed):
    listing = output_of(
        need_program("git"),
        "ls-files",
        "-sz",
        "src",
        "lessons",
        "solutions",
        "graders",
        "recipes",
        "course.toml",
        cwd=REPO,
    )
    tracked = {
        place_in_wheel(line.split("\t")[1]): line.startswith("100755")
        for line in listing.split("\0")
        if line.startswith("100")
    }
    with zipfile.ZipFile(installed.wheel) as archive:
        packed = {
            each.filename: bool(each.external_attr >> 16 & 0o100) for each in archive.filelist
        }
    assert len(tracked) > 100
    assert {name: packed.get(name) for name in tracked} == tracked


def test_the_installed_wheel_grades_an_exercise(installed, tmp_path):
    where = installed.shell(
        "python -c 'import hookschool.course as c; print(c.BUILT_IN)'", tmp_path
    )
    assert where.strip() == str(installed.packages.resolve() / "hookschool/built_in")
    script = f"""
        hookschool init work
        cp -R '{where.strip()}/solutions/03_blocking/no_push' work/03_blocking
        cd work
        hookschool check no_push
    """
    assert "no_push: passed" in installed.shell(script, tmp_path)
