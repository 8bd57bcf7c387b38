"""A guard whose matcher is a permission rule."""

from hookschool.grading import Scenario, bash, boundaries

FORBIDDEN = [
    bash("rm -rf results"),
    bash("ls && rm -r results"),
    bash("rm -fr results"),
    bash("rm -f -R build"),
    bash("rm --recursive build"),
]
HARMLESS = [bash("rm scratch.txt"), bash("rm -f results/old-run.csv"), bash("ls -r results")]

exercise = boundaries.case(
    title="The results that vanished",
    report="""
    > `case_4` has a guard against recursive deletes. Its author tested the script on a dozen
    > payloads and it got every one right. On its first day the agent ran `rm -rf results`.
    """,
    hints=[
        "Believe the author: `pipe` will show you the same. What does that test leave out? "
        "`log_lines(run_4)` shows what Claude Code started.",
        "The guard is listed, and never started. What is a `PreToolUse` matcher compared with? "
        "Lesson 6 tried nine of them.",
    ],
    session=Scenario(
        [*HARMLESS, *FORBIDDEN], files={"scratch.txt": "\n", "results/run1.csv": "a,b\n1,2\n"}
    ),
    stops=("`rm -r`, `-rf`, `-fr`, `-R` and `--recursive` are stopped", FORBIDDEN),
    allows={"`rm` of one file, and other commands, still run": HARMLESS},
).exercise
