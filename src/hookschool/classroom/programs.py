"""The programs that an answer may count on, wherever it is graded."""

import shutil
from pathlib import Path

from hookschool.classroom.intake.members import ClassroomError
from hookschool.harness import SYSTEM_PATH, is_shown

# A machine grades only if it has these.
REQUIRED = ("bash", "git", "jq")
# A run brings the first three. The rest come with the smallest Linux.
_USUAL = """
    python python3 claude
    awk base64 basename cat chmod cksum cmp comm cp cut date dd df diff dirname du echo egrep env
    expr false fgrep find flock fold grep gunzip gzip head id kill ln ls md5sum mkdir mkfifo mktemp
    mv nice nl nohup od paste printenv printf pwd readlink realpath rm rmdir sed seq setsid sh
    sha1sum sha256sum sleep sort split stat sync tac tail tar tee test timeout touch tr true
    truncate uname uniq wc which whoami xargs yes
    [ alias cd command getopts hash read time type ulimit umask wait
"""
EVERYWHERE = frozenset((*REQUIRED, *_USUAL.split()))


def is_installed(program: str) -> bool:
    """Whether a run on this machine would find it."""
    found = (shutil.which(program, path=folder) for folder in SYSTEM_PATH.split(":"))
    return any(is_shown(Path(path).resolve()) for path in filter(None, found))


def insist_on_programs() -> None:
    if missing := [program for program in REQUIRED if not is_installed(program)]:
        raise ClassroomError(
            f"Answers may use {' and '.join(missing)}, which this machine lacks, so right ones "
            f"would fail here. On Debian or Ubuntu: `sudo apt install {' '.join(missing)}`."
        )
