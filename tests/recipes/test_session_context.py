from recipe_hooks import fire, git


def context(project):
    result = fire("session-context", project, "SessionStart")
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_it_follows_a_project_from_an_empty_folder_to_a_merge(project):
    assert context(project) == ""
    git(project, "init", "-b", "main")
    assert context(project) == "Branch: main\nUncommitted changes:\n?? .claude/"
    git(project, "commit", "--allow-empty", "-m", "Begin")
    git(project, "checkout", "--track", "-b", "café")
    git(project, "commit", "--allow-empty", "-m", "Go on")
    assert all(words in context(project) for words in ("café", "1 ahead, 0 behind", " Go on\n"))
    git(project, "checkout", "--detach", "main")
    git(project, "merge", "--no-ff", "--no-commit", "café")
    assert "detached HEAD)\nA merge is under way." in context(project)


def test_long_lists_and_notes_are_cut(project):
    git(project, "init")
    for number in range(100):
        (project / f"{number}.txt").touch()
    (project / ".claude").mkdir()
    (project / ".claude/notes.md").write_bytes(b"\xef\xbb\xbfFirst.\r\n" + b"\xff" * 50_000)
    told = context(project)
    assert "notes.md:\nFirst.\n" in told
    assert (told.count("(and more)"), len(told) < 3000) == (2, True)
