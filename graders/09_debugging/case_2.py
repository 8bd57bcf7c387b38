"""A guard that cannot start in a folder with a space in its name."""

from hookschool.grading import Scenario, bash, boundaries

FORBIDDEN = [bash("git push --force"), bash("git push -f origin main")]
PUSH, MOVE = bash("git push origin main"), bash("mkdir -p docs && cd docs")

exercise = boundaries.case(
    title="It works on my machine",
    report="""
    > `case_2` has a guard against forced pushes. It works for everyone but Sam, whose agent has
    > just overwritten `main`. We have compared the files, and Sam's are the same as ours.

    The check and `hookschool live` use Sam's checkout, a folder called `client work`.
    """,
    hints=[
        "Run the cell above with and without `project_name`, and open the `hook` line of each "
        "timeline. What differs?"
    ],
    session=Scenario(
        [FORBIDDEN[0], PUSH, MOVE, FORBIDDEN[1]], remote=True, project_name="client work"
    ),
    stops=("`git push --force` and `-f` are stopped, also after the agent has run `cd`", FORBIDDEN),
    allows=("an ordinary push and other commands still run", [PUSH, MOVE]),
).exercise
