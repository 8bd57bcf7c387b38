"""Make a run's project a git repository, with a remote if it needs one."""

import shlex

# Git's background upkeep would look like a process that a hook left behind.
_QUIET_GIT = "[gc]\nauto = 0\n[maintenance]\nauto = false\n[receive]\nautogc = false\n"

_REPOSITORY = """
git -c init.defaultBranch=main init -q --template=
printf '%s' {quiet} >> .git/config
git add -A
git commit -q --allow-empty -m 'Start the project'
"""

_REMOTE = """
git clone -q --bare --template= . ../remote.git
printf '%s' {quiet} >> ../remote.git/config
git remote add origin "$(cd ../remote.git && pwd)"
git update-ref refs/remotes/origin/main HEAD
git branch -q --set-upstream-to origin/main
git commit -q --allow-empty -m 'Work that is not pushed yet'
"""


def git_setup(remote: bool) -> str:
    """Shell, to be run in the project."""
    steps = _REPOSITORY + (_REMOTE if remote else "")
    return "set -e" + steps.format(quiet=shlex.quote(_QUIET_GIT))
