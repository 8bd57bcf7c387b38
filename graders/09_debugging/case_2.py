"""A guard that cannot start in a folder with a space in its name."""

from hookschool.grading import Scenario, bash, boundaries

AT_THE_TOP = [bash("git push --force"), bash("git status && git push origin main -f")]
AFTER_CD = [bash("git push -f origin main"), bash("git push origin HEAD --force")]
HARMLESS = [
    bash("git push origin main"),
    bash("git push --follow-tags origin main:bug-fix"),
    bash("rm -f draft.txt && git fetch --force"),
    bash("mkdir -p docs/api && cd docs/api"),
]

exercise = boundaries.case(
    title="It works on my machine",
    report="""
    > `case_2` has a guard against forced pushes. It works for everyone but Sam, whose agent has
    > just overwritten `main`. We have compared the files, and Sam's are the same as ours.

    The check and `hookschool live` use Sam's checkout, a folder called `client work`.
    """,
    hints=[
        'Put `run_2` in a new cell, and `play("case_2", bash("git push --force"), remote=True)` in '
        "another, which is everyone else's checkout. Open the `hook` line of each. What differs?",
        "The shell names the program that it could not find. Compare that with the script's real "
        "path. Where was it cut, and how does lesson 1 write a handler's command?",
    ],
    session=Scenario([*AT_THE_TOP, *HARMLESS, *AFTER_CD], remote=True, project_name="client work"),
    stops=(
        "`git push --force` and `-f` are stopped, also after the agent has run `cd`",
        [*AT_THE_TOP, *AFTER_CD],
    ),
    allows={"an ordinary push and other commands still run": HARMLESS},
).exercise
