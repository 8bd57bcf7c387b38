"""Run the doubles of a line's spellings, and print what each did. It runs alone, in the sandbox.

Usage: python3 rehearse.py LINES.json FOLDER PROGRAM_PREFIX FILE_PREFIX
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

# All that a spelling adds to a line. No other real program can be found.
HELPERS = ("sh", "bash", "env", "timeout", "nohup", "time", "tail", "base64", "python3")
RECORDER = r"""#!/bin/sh
input=
while IFS= read -r line; do input="$input$line;"; done
printf '%s\000' {number} "$PWD" "$input$line" "$@" > "$RECORDS/$$"
echo output{number}
"""
PATIENCE = 20


def lay_out(folder: Path, programs: set[str], prefix: str) -> None:
    folder.mkdir(exist_ok=True)
    for name in HELPERS:
        if (real := shutil.which(name)) and not (folder / name).exists():
            (folder / name).symlink_to(sys.executable if name == "python3" else real)
    for name in programs:
        (folder / name).write_text(RECORDER.format(number=name[len(prefix) :]))
        (folder / name).chmod(0o755)


def start_in(record: Path) -> dict[str, object]:
    number, folder, given, *arguments = record.read_text(errors="replace").split("\0")[:-1]
    record.unlink()
    return {"number": int(number), "folder": folder, "input": given, "arguments": arguments}


def play(line: str, programs: Path, files: list[Path]) -> dict[str, object]:
    records = Path("records").absolute()
    records.mkdir(exist_ok=True)
    for file in files:
        file.write_text("before\n")
    subprocess.run(
        [str(programs / "bash"), "--norc", "-c", line],
        env={"PATH": str(programs), "HOME": os.getcwd(), "RECORDS": str(records)},
        stdin=subprocess.DEVNULL,
        capture_output=True,  # so that a program in the background is waited for
        timeout=PATIENCE,
        check=False,
    )
    starts = [start_in(record) for record in list(records.iterdir())]
    return {"starts": starts, "files": [file.read_text(errors="replace") for file in files]}


def main(source: str, folder: str, program_prefix: str, file_prefix: str) -> None:
    lines = json.loads(Path(source).read_text())
    programs = Path(folder).absolute()
    lay_out(programs, set(re.findall(rf"{program_prefix}\d+", lines[0])), program_prefix)
    files = [Path(name) for name in re.findall(rf"{file_prefix}\d+", lines[0])]
    print(json.dumps([play(line, programs, files) for line in lines]))


if __name__ == "__main__":
    main(*sys.argv[1:])
