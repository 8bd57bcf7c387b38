"""Made-up students and the zips that they hand in."""

import csv
import io
import json
import stat
import zipfile

from hookschool.harness import File, overlay
from support import COURSE, hookschool

NO_PUSH = COURSE.find("no_push")
GUARD = ".claude/hooks/no_push.py"
SOLVED = NO_PUSH.solved


def variant(old, new):
    assert old in SOLVED[GUARD].text
    return overlay(SOLVED, {GUARD: SOLVED[GUARD].text.replace(old, new)})


OWN_WORK = variant("Pushing is left", "Pushes are left")
EXITS_1 = variant("exit(2)", "exit(1)")
NO_REASON = variant(", file=sys.stderr", "")


def zipped(files, modes=True):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in files.items():
            file = file if isinstance(file, File) else File(file)
            info = zipfile.ZipInfo(name)
            info.create_system = 3 if modes else 0
            if modes:
                info.external_attr = (stat.S_IFREG | (0o755 if file.executable else 0o644)) << 16
            archive.writestr(info, file.data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def placed(files, prefix="", entry=NO_PUSH):
    return {f"{prefix}{entry.folder}/{name}": file for name, file in files.items()}


def submission(files, name="", created="2026-01-01T12:00:00+00:00", version=1, **others):
    """Format 1, spelt out, so that a change which stops old submissions opening fails here."""
    inside = placed(files)
    for exercise, own in others.items():
        inside |= placed(own, entry=COURSE.find(exercise))
    manifest = {
        "format": version,
        "course_version": "0.1.0",
        "claude_code_version": "2.1.358",
        "name": name,
        "created": created,
        "executable": [path for path, file in inside.items() if file.executable],
    }
    return zipped({"hookschool-submission.json": json.dumps(manifest).encode(), **inside})


def table(path, **options):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines(), **options))


def grade_class(source, out, *options, only=("no_push",)):
    chosen = [f"--only={name}" for name in only]
    result = hookschool("grade", source, "--out", out, *chosen, *options)
    assert result.returncode == 0, result.stdout + result.stderr
    return {row["id"]: row for row in table(out / "grades.csv")}, result.stdout
