"""Time the commands against a bare SDK script, in one run. docs/benchmarks.md has the method.

Usage: python tools/benchmark.py [PART]...
The parts: check, course, variants, grade, homework, doctor, cases and repeats.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import psutil

from hookschool.classroom.packing import pack
from hookschool.course import Entry, load_assignment, load_course
from hookschool.harness import Files, Say, Scenario, bash, overlay, write_tree
from hookschool.harness.model.server import serve_model
from hookschool.harness.script import Reply
from hookschool.harness.system.capacity import runs_that_fit
from hookschool.harness.worker.stage import temporary_stage
from hookschool.testing import CASE_FILE
from hookschool.workspace import lay_out
from hookschool.workspace.variants import note_variant

COURSE = load_course()
ROUNDS = 7
USUAL_PARTS = ("check", "course", "variants", "grade", "homework", "doctor", "cases")
# Each family, and the fixed exercise that is most like it.
ALIKE = {
    "protect_paths": "no_dist_writes",
    "ban_commands": "json_deny",
    "audit_log": "log_failures",
    "layer_puzzle": "right_layer",
    "budget_job": "report_outcome",
    "finish_gate": "stop_gate",
    "mend_it": "case_1",
}
HOMEWORK = ("protect_paths", "ban_commands", "audit_log")


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def measure(*command: object, cwd: Path, env: Mapping[str, str], memory: bool = False) -> Cost:
    """Sampling memory slows a run, so a time and a peak never come from the same one."""
    peak, start = 0, time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        words = [sys.executable, *map(str, command)]
        process = psutil.Popen(words, cwd=cwd, env=env, stdout=output, stderr=subprocess.DEVNULL)
        while memory and process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                sizes: list[Any] = [each.memory_full_info() for each in family]
                peak = max(peak, sum(getattr(size, "pss", size.rss) for size in sizes))
            time.sleep(0.02)
        if process.wait():
            raise RuntimeError(f"{command} exited {process.returncode}")
        seconds = time.perf_counter() - start
        output.seek(0)
        return Cost(seconds, peak / 1e6, output.read())


def bare_script() -> float:
    replies: list[Reply] = [bash("git status"), bash("ls"), Say("Done.")]
    with (
        temporary_stage(Scenario([])) as stage,
        serve_model(lambda _: (replies.pop(0), f"toolu_{len(replies)}")) as url,
    ):
        stage.lay_out({})
        script = Path(__file__).resolve().with_name("bare_sdk_script.py")
        cost = measure(script, cwd=stage.project, env=stage.environment(url))
    assert cost.output == "success 3\n", cost.output
    return cost.seconds


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.work = lay_out(folder / "work", COURSE)[0].root
        for entry in COURSE.entries:
            write_tree(self.work / entry.folder, entry.solution)
        self.bare = median(bare_script() for _ in range(ROUNDS))
        self.row("the bare SDK script", self.bare)

    def run(self, *words: object, memory: bool = False) -> Cost:
        env = {"HOME": str(self.folder), "PATH": f"{Path(sys.executable).parent}:{os.defpath}"}
        return measure("-m", "hookschool", *words, cwd=self.work, env=env, memory=memory)

    def typical(self, *words: object, rounds: int = ROUNDS) -> float:
        return median(self.run(*words).seconds for _ in range(rounds))

    def row(self, what: str, seconds: float, note: str = "") -> None:
        print(f"| {what} | {seconds:.2f} | {seconds / self.bare:.2f} | {note} |", flush=True)

    def check(self) -> None:
        peak = self.run("check", "no_push", memory=True).megabytes
        self.row("`check no_push`", self.typical("check", "no_push"), f"{peak:.0f} MB")

    def course(self) -> None:
        times = {entry.id: self.typical("check", entry.id, rounds=3) for entry in COURSE.entries}
        slowest = max(times, key=times.__getitem__)
        self.row("`check`, the median exercise", median(times.values()))
        self.row("`check`, the slowest exercise", times[slowest], f"`{slowest}`")
        self.row(f"`check`, all {len(times)}", self.run("check").seconds)

    def variants(self) -> None:
        """Another seed each round, in turn with the fixed exercise."""
        for family in COURSE.families:
            own, fixed = [], []
            for seed in range(1, ROUNDS + 1):
                variant = family.variant(seed, f"{family.id}_{seed}")
                write_tree(self.work / variant.folder, variant.solved)
                note_variant(self.work, variant, seed)
                own.append(self.run("check", variant.id).seconds)
                fixed.append(self.run("check", ALIKE[family.id]).seconds)
            note = f"{median(own) / median(fixed):.2f} times `{ALIKE[family.id]}`"
            self.row(f"`check`, a variant of `{family.id}`", median(own), note)

    def class_of(self, size: int, only: str, memory: bool = False) -> Cost:
        """No two students' answers are the same, so nothing is recalled."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        for number in range(size):
            own = {"notes.txt": f"Student {number}\n"}
            answers: dict[Entry, Files] = {
                entry: overlay(entry.solved, own) for entry in COURSE.select([only])
            }
            pack(COURSE, answers, folder / "in" / f"{number}.zip")
        cost = self.run(
            "grade", folder / "in", "--out", folder / "out", "--only", only, memory=memory
        )
        assert f"{size} graded. Answers run this time: {size * len(answers)}." in cost.output, (
            cost.output
        )
        return cost

    def grade(self) -> None:
        small, large = self.class_of(20, "no_push"), self.class_of(200, "no_push")
        peak = self.class_of(60, "no_push", memory=True).megabytes / runs_that_fit()
        self.row("`grade`, each of 20 `no_push` submissions", small.seconds / 20)
        growth = f"{large.seconds / small.seconds:.1f} times the total for 20; {peak:.0f} MB a job"
        self.row("`grade`, each of 200", large.seconds / 200, growth)
        self.row("`grade`, 30 students on lessons 1 to 5", self.class_of(30, "1-5").seconds)

    def homework_of(self, size: int, memory: bool = False) -> Cost:
        """Each student has solved their own variants."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        file = folder / "homework.toml"
        file.write_text("\n".join(['title = "H"', "[exercises]", *(f"{n} = 1" for n in HOMEWORK)]))
        assignment = load_assignment(file)
        for number in range(size):
            homework = assignment.homework(f"student{number}")
            answers = {entry: entry.solved for entry in homework.entries}
            pack(homework, answers, folder / "in" / f"{number}.zip")
        words = ("grade", folder / "in", "--out", folder / "out", "--assignment", file)
        cost = self.run(*words, memory=memory)
        with (folder / "out/grades.csv").open(encoding="utf-8") as table:
            scores = [row["score"] for row in csv.DictReader(table)]
        assert scores == [str(len(HOMEWORK))] * size, cost.output
        return cost

    def homework(self) -> None:
        small, large = (self.homework_of(size, memory=True).megabytes for size in (20, 120))
        peak = f"{large:.0f} MB, {large / small:.2f} times the peak for 20"
        self.row("`grade`, 120 students on three families", self.homework_of(120).seconds, peak)

    def doctor(self) -> None:
        project = self.work / COURSE.find("no_push").folder
        self.row("`doctor`, the listing", self.typical("doctor", project))
        probe = ("--bash", "git push", "--expect", "block", "--yes")
        self.row("`doctor`, a probe", self.typical("doctor", project, *probe))

    def cases(self) -> None:
        small, large = self.guarded("small", 0), self.guarded("large", 50_000)
        seconds = self.typical("test", small, "--yes")
        self.row("`test`, 20 guard cases", seconds)
        added = self.typical("test", large, "--yes", rounds=3) - seconds
        peak = self.run("test", large, "--yes", memory=True).megabytes / runs_that_fit()
        self.row("`test`, added by 50,000 files", added, f"{peak:.0f} MB a job")

    def guarded(self, name: str, size: int) -> Path:
        """A repository with the guard of `no_push`, 20 cases for it and so many other files."""
        root = self.folder / name
        pairs = (("git push origin topic", "block"), ("git log topic", "allow"))
        cases = [
            f'[[case]]\nbash = "{c}{n}"\nexpect = "{e}"\n' for n in range(10) for c, e in pairs
        ]
        write_tree(root, overlay(COURSE.find("no_push").solved, {CASE_FILE: "".join(cases)}))
        for number in range(size):
            (root / f"part{number // 100}").mkdir(exist_ok=True)
            (root / f"part{number // 100}/{number}.txt").write_text(f"{number}\n")
        git = "git -c user.name=A -c user.email=a@example.com -c gc.autoDetach=false"
        subprocess.run(
            f"git init -q && git add . && {git} commit -qm A", shell=True, cwd=root, check=True
        )
        return root

    def repeats(self) -> None:
        budgets = [entry.id for entry in COURSE.select(["5"])]
        for names, times in ((["no_push"], 100), (budgets, 20)):
            reports = Counter(self.run("check", "--json", *names).output for _ in range(times))
            verdicts = {e["status"] for text in reports for e in json.loads(text)["exercises"]}
            print(f"{times} checks of {names}: {len(reports)} distinct report(s), {verdicts}")


def main(parts: list[str]) -> None:
    print(f"{runs_that_fit()} cores\n\n| | seconds | ratio | |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for part in parts or USUAL_PARTS:
            run: Callable[[], None] = getattr(bench, part)
            run()


if __name__ == "__main__":
    main(sys.argv[1:])
