"""Make a run's project a git repository, with a remote if it needs one."""

import shlex

from hookschool.harness.worker.remote import Remote

# Git's background upkeep would look like a process that a hook left behind.
_QUIET_GIT = "[gc]\nauto = 0\n[maintenance]\nauto = false\n"

_REPOSITORY = """
git -c init.defaultBranch=main init -q --template=
printf '%s' {quiet} >> .git/config
git add -A
git commit -q --allow-empty -m 'Start the project'
"""

_REMOTE = """
mkdir {folder}
git remote add origin {url}
git push -q --set-upstream origin main
git commit -q --allow-empty -m 'Work that is not pushed yet'
"""


def git_setup(remote: Remote | None) -> str:
    """Shell, to be run in the project."""
    steps = _REPOSITORY.format(quiet=shlex.quote(_QUIET_GIT))
    if remote:
        steps += _REMOTE.format(folder=shlex.quote(str(remote.folder)), url=remote.url)
    return f"set -e{steps}"
