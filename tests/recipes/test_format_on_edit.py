from hookschool.harness import overlay, write_tree
from recipe_hooks import fire

RUFF = {"pyproject.toml": "[tool.ruff]\n"}


def formatter(name):
    return f'#!/bin/sh\nfor last; do :; done\necho "{name} in ${{PWD##*/}}" > "$last"\n'


def after_writing(project, name, *files):
    write_tree(project, overlay({}, *files))
    result = fire("format-on-edit", project, "PostToolUse", tool_input={"file_path": name})
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_the_nearest_setup_chooses_the_formatter(project):
    tools = {f".venv/bin/{name}": formatter(name) for name in ("ruff", "black")}
    files = {"-a $(b).py": "", "old/c.py": "", "old/pyproject.toml": "[tool.black]\n"}
    assert "reformatted" in after_writing(project, "-a $(b).py", RUFF, tools, files)
    assert "reformatted" in after_writing(project, "old/c.py")
    assert (project / "-a $(b).py").read_text() == "ruff in my shop\n"
    assert (project / "old/c.py").read_text() == "black in old\n"
    assert after_writing(project, "old/c.py") == ""


def test_other_files_are_left_alone(project):
    tools = {".venv/bin/ruff": formatter("ruff"), "node_modules/.bin/prettier": formatter("p")}
    files = dict.fromkeys(["a.txt", "a.js", "../outside.py"], "as written")
    (project / "link.py").symlink_to("../outside.py")
    for name in (*files, "link.py"):
        assert after_writing(project, name, RUFF, tools, files) == ""
        assert (project / name).read_text() == "as written"


def test_the_user_hears_of_a_missing_formatter_and_claude_of_a_complaint(project):
    files = {"ruff.toml": "", "a.py": "def ("}
    assert "ruff is not installed" in after_writing(project, "a.py", files)
    failing = {".venv/bin/ruff": "#!/bin/sh\necho Unclosed. >&2; exit 2"}
    assert "could not format a.py:\\nUnclosed." in after_writing(project, "a.py", failing)
