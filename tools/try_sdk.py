"""Run the course's facts and lessons on another release of the SDK, and list what changed.

Usage: python3 tools/try_sdk.py [VERSION]    (by default, the newest)
"""

import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from xml.etree import ElementTree

REPO = Path(__file__).resolve().parents[1]
GROUPS = {
    "Facts that changed": ["tests/facts"],
    "Lessons whose output changed": ["tests/course", "-k", "runs_in_a_fresh_workspace"],
    "Solutions that no longer pass": ["tests/course", "-k", "the_solution_passes"],
}


def install(folder: Path, version: str) -> Path:
    venv.create(folder, with_pip=True, symlinks=True)
    python = folder / "bin" / "python"
    pip = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--editable", f"{REPO}[test]"], check=True)
    wanted = f"claude-agent-sdk=={version}" if version else "claude-agent-sdk"
    subprocess.run([*pip, "--upgrade", "--no-warn-conflicts", wanted], check=True)
    return python


def failures(python: Path, tests: list[str], report: Path) -> tuple[list[str], int]:
    """Each failed test with the gist of its failure, and how many ran."""
    options = ["-q", "-n", "auto", "-p", "no:cacheprovider", f"--junitxml={report}"]
    subprocess.run([python, "-m", "pytest", *options, *tests], cwd=REPO, capture_output=True)
    cases = list(ElementTree.parse(report).iter("testcase"))
    failed = []
    for case in cases:
        for problem in (*case.iter("failure"), *case.iter("error")):
            cells = re.findall(r"FAILED \S+::Cell (\d+)", problem.text or "")
            gist = problem.get("message", "").partition("\n")[0][:100]
            gist = f"code cells {', '.join(dict.fromkeys(cells))}, from 0" if cells else gist
            module = case.get("classname", "").rpartition(".")[2]
            failed.append(f"{module}::{case.get('name')}\n      {gist}")
    return sorted(failed), len(cases)


def main(version: str = "") -> int:
    changed = False
    with tempfile.TemporaryDirectory() as scratch:
        python = install(Path(scratch, "venv"), version)
        subprocess.run([python, "-m", "hookschool", "--version"], check=True)
        for number, (heading, tests) in enumerate(GROUPS.items()):
            failed, total = failures(python, tests, Path(scratch, f"{number}.xml"))
            print(f"\n{heading}: {len(failed)} of {total}", *failed, sep="\n  ", flush=True)
            changed = changed or bool(failed) or not total
    return int(changed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
