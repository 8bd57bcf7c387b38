"""Time the commands against a bare SDK script, in one run. docs/benchmarks.md has the method.

Usage: python tools/benchmark.py [PART]...
The parts: check, profile, course, variants, commands, grade, homework, doctor, cases, harder,
sandboxes and board; and, only when named, lessons, crowd, core, quiz and repeats. `quiz=N` is for N
students in place of 120.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import nbclient
import nbformat
from jupyter_client.manager import start_new_kernel

from board_load import LEARNERS, board_load
from hookschool.cases import CASE_FILE
from hookschool.classroom.student.packing import pack
from hookschool.course import Entry, load_assignment, load_course
from hookschool.harness import Files, Runner, hook_settings, overlay, transcript_name, write_tree
from hookschool.harness.system.capacity import runs_that_fit
from hookschool.workspace import lay_out
from hookschool.workspace.variants import note_variant
from measuring import Cost, bare_script, measure, phases_of

COURSE = load_course()
ROUNDS = 7
USUAL_PARTS = (
    "check profile course variants commands grade homework doctor cases harder sandboxes board"
)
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


def scores_in(results: Path, columns: Sequence[str] = ("score",)) -> list[str]:
    with (results / "grades.csv").open(encoding="utf-8-sig") as table:
        return [row[column] for row in csv.DictReader(table) for column in columns]


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sandbox = ""  # the machine's own
        self.work = lay_out(folder / "work", COURSE)[0].root
        for entry in COURSE.entries:
            write_tree(self.work / entry.folder, entry.solution)
        self.bare = median(bare_script() for _ in range(ROUNDS))
        self.row("the bare SDK script", self.bare)

    def run(self, *words: object, memory: bool = False, exits: int = 0) -> Cost:
        env = {"HOME": str(self.folder), "PATH": f"{Path(sys.executable).parent}:{os.defpath}"}
        env["HOOKSCHOOL_SANDBOX"] = self.sandbox
        return measure(
            "-m", "hookschool", *words, cwd=self.work, env=env, memory=memory, exits=exits
        )

    def typical(self, *words: object, rounds: int = ROUNDS) -> float:
        return median(self.run(*words).seconds for _ in range(rounds))

    def row(self, what: str, seconds: float, note: str = "") -> None:
        print(f"| {what} | {seconds:.2f} | {seconds / self.bare:.2f} | {note} |", flush=True)

    def check(self) -> None:
        for name in ("no_push", "cap_cost"):
            peak = self.run("check", name, "--again", memory=True).megabytes
            self.row(f"`check {name}`", self.typical("check", name, "--again"), f"{peak:.0f} MB")
        self.row('`check("no_push")` in a notebook, at once after a save', self.in_a_kernel(0))
        self.row("the same, a second after the save", self.in_a_kernel(1))
        for what, command in (("spins", "while :; do :; done"), ("sleeps", "sleep 9999")):
            self.row(f"`check no_push`, when the hook {what} for ever", self.stuck_on(command))

    def stuck_on(self, command: str) -> float:
        entry = COURSE.find("no_push")
        root = lay_out(Path(tempfile.mkdtemp(dir=self.folder)), COURSE)[0].root
        settings = hook_settings("PreToolUse", command)
        write_tree(root / entry.folder, overlay({}, {".claude/settings.json": settings}))
        cost = self.run("check", entry.id, "--workspace", root, exits=1)
        assert "endless loop" in cost.output, cost.output
        return cost.seconds

    def in_a_kernel(self, pause: float) -> float:
        """From running the check's cell until it has shown its report. Each text is new."""
        entry, script = COURSE.find("no_push"), ".claude/hooks/no_push.py"
        root = lay_out(Path(tempfile.mkdtemp(dir=self.folder)), COURSE)[0].root
        kernel, client = start_new_kernel(
            cwd=str(root / entry.lesson_id), extra_arguments=["--ext=hookschool.notebook"]
        )

        def run_cell(code: str) -> str:
            shown: list[object] = []
            client.execute_interactive(code, allow_stdin=True, output_hook=shown.append)
            return repr(shown)

        times = []
        try:
            for number in range(ROUNDS + 1):
                time.sleep(0.5)  # the learner types
                run_cell(f"%%save no_push/{script}\n{entry.solved[script].text}# {number}\n")
                time.sleep(pause)
                start = time.perf_counter()
                assert "no_push: passed" in run_cell("check('no_push')")
                times.append(time.perf_counter() - start)
        finally:
            client.stop_channels()
            kernel.shutdown_kernel(now=True)
        return median(times[1:])

    def profile(self) -> None:
        entry = COURSE.find("no_push")
        imports = self.typical("hint", "no_push")
        self.row("the command starts, and loads the course and a grader", imports)
        scenario = entry.grade(entry.solved, Runner()).runs[0].scenario
        runs = [phases_of(entry.solved, scenario) for _ in range(ROUNDS)]
        for phase in runs[0]:
            self.row(phase, median(run[phase] for run in runs))

    def crowd(self) -> None:
        """Thirty learners at once, each in a workspace of their own."""
        entries = list(islice(cycle(COURSE.select(["1-5"])), 30))
        commands = []
        for number, entry in enumerate(entries):
            root = lay_out(self.folder / f"learner{number}", COURSE)[0].root
            write_tree(root / entry.folder, entry.solution)
            commands.append(("check", entry.id, "--workspace", root))
        start = time.perf_counter()
        with ThreadPoolExecutor(len(commands)) as pool:
            list(pool.map(lambda words: self.run(*words), commands))  # raises unless all pass
        self.row("30 checks at once", time.perf_counter() - start, "all passed")

    def core(self) -> None:
        self.row("`grade`, 2 students on lessons 1 to 5", self.class_of(2, "1-5").seconds)

    def course(self) -> None:
        times = {
            entry.id: self.run("check", entry.id, "--again").seconds for entry in COURSE.entries
        }
        slowest = max(times, key=times.__getitem__)
        self.row("`check`, the median exercise", median(times.values()))
        self.row("`check`, the slowest exercise", times[slowest], f"`{slowest}`")
        peak = self.run("check", "1-15", "--again", memory=True).megabytes
        seconds = self.run("check", "1-15", "--again").seconds
        self.row(
            f"`check`, the {len(COURSE.select(['1-15']))} of lessons 1 to 15",
            seconds,
            f"{peak:.0f} MB",
        )
        self.row("`check`, lessons 1 to 5 again, unchanged", self.typical("check", "1-5"))
        zipped = self.typical("submit", "--out", self.folder / "all.zip", rounds=3)
        self.row(f"`submit`, after checking all {len(times)}", zipped)

    def lessons(self) -> None:
        """Run All, from the kernel's start, with the starters that the cells hold."""
        root = lay_out(self.folder / "reader", COURSE)[0].root
        for lesson in COURSE.lessons:
            times = []
            for _ in ("first", "second"):
                notebook = nbformat.read(root / lesson.notebook, as_version=4)
                start = time.perf_counter()
                nbclient.execute(notebook, cwd=str((root / lesson.notebook).parent))
                times.append(time.perf_counter() - start)
            self.row(f"Run All in `{lesson.id}`", times[0], f"{times[1]:.1f} s the second time")

    def commands(self) -> None:
        """Those that no other part times."""
        folder, homework = self.folder, self.folder / "commands.toml"
        homework.write_text('title = "H"\n[exercises]\nban_commands = 1\n')
        project = folder / "adopting"
        subprocess.run(["git", "init", "-q", project], check=True)
        quick: dict[str, Sequence[object]] = {
            "--help": (),
            "--version": (),
            "progress": (),
            "hint": ("no_push",),
            "solution": ("no_push",),
            "reset": ("too_late",),
            "practice": ("ban_commands",),
            "init": (self.work,),
            "release": (homework, "--out", folder / "handout.zip"),
            "gradescope": (folder / "autograder.zip",),
            "adopt": (),
        }
        for name, words in quick.items():
            self.row(f"`{name}`", self.typical(name, *words, rounds=3))
        self.row("`init`, a new workspace", self.run("init", folder / "new").seconds)
        self.row(
            "`adopt`, with its cases", self.run("adopt", "no-force-push", project, "--yes").seconds
        )
        self.row("`course new`", self.run("course", "new", folder / "mine").seconds)
        self.row("`course check`, of that", self.run("course", "check", folder / "mine").seconds)
        self.row("`course site`", self.run("course", "site", "--out", folder / "site").seconds)
        write_tree(self.work / COURSE.find("too_late").folder, COURSE.find("too_late").solution)

    def variants(self) -> None:
        """Another seed each round, in turn with the fixed exercise."""
        for family in COURSE.families:
            own, fixed = [], []
            for seed in (1, 2, 3):
                variant = family.variant(seed, f"{family.id}_{seed}")
                write_tree(self.work / variant.folder, variant.solved)
                note_variant(self.work, variant, seed)
                own.append(self.run("check", variant.id).seconds)
                fixed.append(self.run("check", ALIKE[family.id], "--again").seconds)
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
        assert f"Answers run this time: {size * len(answers)}." in cost.output, cost.output
        assert scores_in(folder / "out") == [str(len(answers))] * size, cost.output
        return cost

    def grade(self) -> None:
        small, large = self.class_of(20, "no_push"), self.class_of(200, "no_push")
        peak = self.class_of(20, "no_push", memory=True).megabytes / runs_that_fit()
        self.row("`grade`, each of 20 `no_push` submissions", small.seconds / 20)
        growth = f"{large.seconds / small.seconds:.1f} times the total for 20; {peak:.0f} MB a job"
        self.row("`grade`, each of 200", large.seconds / 200, growth)

    def homework_of(
        self, size: int, families: Sequence[str] = HOMEWORK, quiz: bool = False
    ) -> Cost:
        """Each student has solved their own variants, which are the same in every run."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        file = folder / "homework.toml"
        lines = ['title = "H"', f'secret = "{"0" * 32}"', "[exercises]"]
        lines += [
            *(f"{name} = 1" for name in families),
            *(["[quiz]", "points = 1"] if quiz else []),
        ]
        file.write_text("\n".join(lines))
        self.run("release", file, "--out", folder / "handout.zip")
        assignment = load_assignment(file)
        for number in range(size):
            homework = assignment.homework(f"student{number}")
            answers = {entry: entry.solved for entry in homework.entries}
            pack(homework, answers, folder / "in" / f"{number}.zip")
        words = ("grade", folder / "in", "--out", folder / "out", "--assignment", file)
        cost = self.run(*words, memory=True)
        assert scores_in(folder / "out", families) == ["1"] * size * len(families), cost.output
        assert not quiz or f"{size} new and 0 on the supplied answer" in cost.output, cost.output
        return cost

    def homework(self) -> None:
        small, large = (self.homework_of(size) for size in (20, 120))
        peak = f"{large.megabytes:.0f} MB, {large.megabytes / small.megabytes:.2f} times that of 20"
        self.row("`grade`, 120 students on three families", large.seconds, peak)

    def quiz(self, size: int = 120) -> None:
        """On one family, where the quiz's share of the time is the greatest."""
        guard, few = ["ban_commands"], max(size // 10, 2)
        plain, quizzed = (self.homework_of(size, guard, quiz) for quiz in (False, True))
        small = self.homework_of(few, guard, quiz=True)
        self.row(f"`grade`, {size} students on `ban_commands`", plain.seconds)
        note = (
            f"{quizzed.seconds / plain.seconds:.2f} times as long, "
            f"{quizzed.cpu_seconds / plain.cpu_seconds:.2f} times the CPU; "
            f"{quizzed.megabytes:.0f} MB, "
            f"{quizzed.megabytes / small.megabytes:.2f} times that of {few}; "
            f"the command itself has {quizzed.own_megabytes:.0f} MB, and {small.own_megabytes:.0f}"
        )
        self.row("the same with a quiz", quizzed.seconds, note)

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

    def harder(self) -> None:
        project = self.guarded("harder", 0)
        cost = self.run("test", project, "--yes", "--harder", "--json", exits=1)
        calls = json.loads(cost.output)["harder"]["calls"]
        self.row("`test --harder`, on 10 blocked cases", cost.seconds, f"{calls} calls")
        (project / CASE_FILE).unlink()
        self.write_transcripts(project, megabytes=0)
        cost = self.run("test", project, "--yes", "--replay", 1000)
        assert "last 1,000 calls, and made none of them: 100 blocked" in cost.output, cost.output
        self.row("`test --replay 1000`, no two calls alike", cost.seconds)
        self.write_transcripts(project, megabytes=500)
        read = "from hookschool.testing.replay import read_past; import pathlib, sys; "
        read += "read_past(sorted(pathlib.Path('.').rglob('*.jsonl')), sys.argv[1], 1000)"
        cost = measure("-c", read, project, cwd=self.folder / ".claude", env={}, memory=True)
        self.row("reading 500 MB of transcripts", cost.seconds, f"{cost.megabytes:.0f} MB")

    def write_transcripts(self, project: Path, megabytes: int) -> None:
        """A thousand calls, of which every tenth is a push, with results of that size in all."""
        folder = self.folder / ".claude/projects" / transcript_name(project.resolve())
        folder.mkdir(parents=True, exist_ok=True)
        result = {"type": "user", "message": {"content": "x" * 1049 * megabytes}}
        with (folder / "session.jsonl").open("w") as file:
            for number in range(1000):
                given = {"command": f"git {'log' if number % 10 else 'push'} topic{number}"}
                call = {"type": "tool_use", "id": f"call{number}", "name": "Bash", "input": given}
                for entry in ({"type": "assistant", "message": {"content": [call]}}, result):
                    print(json.dumps(entry), file=file)

    def sandboxes(self) -> None:
        """Turn about, so that both meet the same load."""
        work: dict[str, list[object]] = {
            "`check no_push`": ["check", "no_push", "--again"],
            "`check cap_cost`": ["check", "cap_cost", "--again"],
            "`test`, 20 guard cases": ["test", self.guarded("either", 0), "--yes"],
        }
        for what, words in work.items():
            seconds: dict[str, list[float]] = {"bubblewrap": [], "landlock": []}
            for name in list(seconds) * (ROUNDS + 1):
                self.sandbox = name
                seconds[name].append(self.run(*words).seconds)
            usual, landlock = (median(each[1:]) for each in seconds.values())  # after any trial
            self.row(f"{what}, on Landlock", landlock, f"{landlock / usual:.2f} times bubblewrap")
        self.sandbox = ""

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

    def board(self) -> None:
        load = board_load(self.folder)
        note = f"median {load.median:.2f} s over {load.events} events; {load.megabytes:.0f} MB"
        self.row(f"`board`, {LEARNERS} learners: the slowest event to the page", load.slowest, note)
        self.row("`board`, from a real workspace's journal, the slowest", load.from_a_journal)

    def repeats(self) -> None:
        budgets = [entry.id for entry in COURSE.select(["5"])]
        for names, times in ((["no_push"], 100), (budgets, 20)):
            reports = Counter(
                self.run("check", "--again", "--json", *names).output for _ in range(times)
            )
            verdicts = {e["status"] for text in reports for e in json.loads(text)["exercises"]}
            print(f"{times} checks of {names}: {len(reports)} distinct report(s), {verdicts}")


def main(parts: list[str]) -> None:
    print(f"{runs_that_fit()} cores\n\n| | seconds | ratio | |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for part in parts or USUAL_PARTS.split():
            name, *sizes = part.split("=")
            run: Callable[..., None] = getattr(bench, name)
            run(*map(int, sizes))


if __name__ == "__main__":
    main(sys.argv[1:])
