"""The two guards: many spellings, their look-alikes, and what happens when a guard breaks."""

import pytest

from recipe_hooks import fire, names_in, script_of, start

git_objection = names_in("no-force-push")["objection"]
path_objection = names_in("protected-paths")["objection"]

DANGEROUS = r"""
git push --force
git push origin main -f
git push -uf origin main
git push -4f
git push --force-with-lease=main:abc
git push --force-w
git push origin +main
git push origin '+HEAD:main'
git push origin :old
git push --delete origin old
git push --mirror
git -C ../app -c a.b=c --no-pager push -f
git --git-dir=.git --work-tree . push -f
git -C "" push -f
git -C "$(pwd)" push -f
git -C $(pwd) push -f
git push origin $(git branch --show-current) --force
/usr/bin/git push -f
GIT push -f
\git "push" '--force'
git push $'-f'
git   push	-f
git push >/dev/null 2>&1 -f
git 2>/dev/null push -f
git push &>log -f
cd app&&git push -f
ls;git push -f
false || git push -f &
yes | git push -f
(git push -f)
{ git push -f; }
if true; then git push -f; fi
for r in a b; do git push -f $r; done
case x in x) git push -f;; esac
A=1 B="two words" git push -f
A=echo git push -f
sudo -u git git push -f
env -i timeout 5 nice -n 1 git push -f
ls | xargs -n1 git branch -D
find . -name x -exec git clean -fd \;
bash -lc 'git push -f'
sh -c "sh -c 'git push -f'"
bash <<< 'git push -f'
eval git push -f
eval "git push -f"
echo $(git push -f)
echo "it's $(git push -f)"
echo `git push -f`
cat <(git push -f)
echo a#b; git push -f
echo "a"#b; git push -f
echo ${#list}; git push -f
git submodule foreach 'git reset --hard'
git submodule foreach git reset --hard
git reset --hard HEAD~1
git reset HEAD --har
git reset --merge
git worktree remove --force ../other
git clean -xfd
git clean -fd -enode_modules
git checkout .
git checkout HEAD -- app.py
git checkout -f main
git switch --discard-changes main
git restore app.py
git restore -SW app.py
git branch -D old
git branch --delete --force old
git stash drop
git stash clear
git reflog expire --all
git filter-branch --all
""".strip().splitlines()
DANGEROUS += [
    "ls\ngit push -f",
    "git push \\\n  --force",
    "# don't\ngit push -f",
    "bash <<'EOF'\ngit push -f\nEOF",
    "cat <<EOF\n$(git push -f)\nEOF",
    "cat <<EOF > notes\nIt's done.\nEOF\ngit push -f",
    "cat <<EOF && git push -f\nText.\nEOF",
]
HARMLESS = r"""
git push
git push -u origin fix-f
git push origin HEAD:main
git push --follow-tags
git push --force --dry-run
git push -oci.fast
git push && rm -f log
git push # not --force
git -C push status -f
git fetch --force --prune
git add -f .
git commit -m "never git push --force"
git commit -m 'run `git reset --hard`'
git commit -m "run \`git reset --hard\`; or (not)"
git log --grep='reset --hard' --format=%h
git stash push -m drop
git stash pop
git reset --soft HEAD~1
git reset -- app.py
git clean -nd
git checkout main
git checkout -bfix
git checkout -b fix-force
git switch -c feature
git restore --staged .
git branch -d merged
git branch --format='%(refname)'
git reflog
git diff -- .
git clean --help
echo git push --force
for i in 1; do echo git push -f; done
echo 'a; git push -f'
grep -rn "git reset --hard" docs
legit push -f
docker push -f
echo $((1 << 2)) && git status
echo it's
""".strip().splitlines()
HARMLESS += [
    "git commit -m \"$(cat <<'EOF'\nDon't git push -f (or `git clean`)\n\n1) \"why\nEOF\n)\"",
    "cat > notes <<-EOF\n\tgit reset --hard isn't \"safe\n\tEOF",
    "git commit -m $'It\\'s done'",
    "",
]


def test_dangerous_git_commands_are_blocked_and_their_look_alikes_are_not():
    def is_blocked(line):
        return bool(git_objection({"tool_input": {"command": line}}))

    assert [line for line in DANGEROUS if not is_blocked(line)] == []
    assert [line for line in HARMLESS if is_blocked(line)] == []


@pytest.mark.parametrize("line", ["git push '-f", 'git push "-f', "echo $(git status"])
def test_a_git_command_that_cannot_be_read_is_blocked(line, project):
    result = fire("no-force-push", project, "PreToolUse", tool_input={"command": line})
    assert (result.returncode, "never closed" in result.stderr) == (2, True)


def is_refused(project, tool, path, **more):
    key = {"NotebookEdit": "notebook_path", "Grep": "path"}.get(tool, "file_path")
    payload = {"tool_name": tool, "tool_input": {key: path, **more}, "cwd": str(project / "src")}
    return bool(path_objection(payload, str(project)))


@pytest.mark.parametrize("tool", ["Read", "Grep", "Write", "Edit", "NotebookEdit"])
def test_each_file_tool_is_kept_from_protected_paths(tool, project):
    (project / "src").mkdir()
    (project / ".ssh/keys").mkdir(parents=True)
    links = {"link": ".env", "keys": ".ssh/keys", ".env.sample": ".env", ".env.local": "plain"}
    for name, target in {**links, "meta": ".git"}.items():
        (project / name).symlink_to(target)
    secret = ".env .ENV app/.env.production src/../.env a//b/./key.PEM link keys/a keys/../id"
    secret += " .env.sample .env.local .ssh/.env.example ../.aws/credentials"
    read_only = ".git/config meta/HEAD .claude/hooks/a.py .Claude/settings.local.json app/uv.lock"
    free = ".env.example env.py .environment .github/ci.yml .gitignore keys.py .git/../a hooks/a"
    refused = {
        name
        for name in f"{secret} {read_only} {free}".split()
        if is_refused(project, tool, f"{project}/{name}")
    }
    assert refused == set((secret if tool in ("Read", "Grep") else f"{secret} {read_only}").split())
    assert is_refused(project, tool, "../link")
    assert is_refused(project, tool, "~/.ssh/id_ed25519")


def test_a_search_is_judged_by_its_glob_too(project):
    assert is_refused(project, "Grep", None, glob="**/*.pem")
    assert is_refused(project, "Grep", None, glob=".env*")
    assert not is_refused(project, "Grep", None, glob="*.py")
    assert not is_refused(project, "Grep", None, glob="!*.pem")


def test_the_folders_above_the_project_do_not_count(tmp_path):
    assert not is_refused(tmp_path / "old.key/shop", "Write", "app.py")


@pytest.mark.parametrize("recipe", ["no-force-push", "protected-paths"])
def test_a_guard_fails_closed(recipe, project):
    call = {"tool_name": "Write", "tool_input": {"command": "ls", "file_path": "a.txt"}}
    allowed = fire(recipe, project, "PreToolUse", **call)
    assert (allowed.returncode, allowed.stdout, allowed.stderr) == (0, "", "")
    hook = start(recipe, project, "PreToolUse")
    assert "so it is blocked" in hook.communicate("not JSON")[1]
    assert hook.returncode == 2
    assert fire(recipe, project, "PreToolUse", {"PATH": "/nowhere"}, **call).returncode == 2
    (project / ".claude/hooks" / script_of(recipe).name).write_text("a syntax error")
    assert fire(recipe, project, "PreToolUse", **call).returncode == 2


def test_a_monitor_call_is_judged_by_its_command_if_it_has_one():
    assert git_objection({"tool_name": "Monitor", "tool_input": {"command": "git push -f"}})
    assert not git_objection({"tool_name": "Monitor", "tool_input": {"ws": {}}})
