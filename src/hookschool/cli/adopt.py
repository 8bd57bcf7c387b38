"""`hookschool adopt`."""

from pathlib import Path
from typing import Annotated

import typer

from hookschool.adopting import Adoption, Recipe, all_recipes, find_recipe, plan_adoption
from hookschool.cases import parse_cases
from hookschool.cli.common import say
from hookschool.cli.running import (
    NetworkOption,
    NoSandboxOption,
    exit_code_of,
    insist_on_consent,
    run_with_a_bar,
    stand_in_for,
    with_network,
)
from hookschool.project import open_project
from hookschool.render.cases import results_text, warning_text
from hookschool.render.words import visible

_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def adopt(
    name: Annotated[str | None, typer.Argument(metavar="RECIPE")] = None,
    folder: Annotated[Path, typer.Argument(metavar="PROJECT")] = Path(),
    yes: Annotated[bool, typer.Option("--yes", help="Go ahead without asking.")] = False,
    network: NetworkOption = False,
    no_sandbox: NoSandboxOption = False,
) -> None:
    """Add a ready-made hook or job to a project, and run its cases. With no RECIPE, list them."""
    if name is None:
        _list_recipes()
        return
    recipe = find_recipe(name)
    plan = plan_adoption(recipe, folder)
    own = recipe.cases
    cases = [case for case in parse_cases(plan.case_file) if case.name in own]
    cases = with_network(cases, network)
    before = stand_in_for(open_project(folder), no_sandbox)
    _show(recipe, plan)
    if not yes:
        insist_on_consent(
            _warning(plan, warning_text(before, cases)), "Nothing was changed or run."
        )
    plan.carry_out()
    for change in plan.changes:
        say(f"Wrote {change.name}")
    project = open_project(folder)
    with stand_in_for(project, no_sandbox) as stand_in:
        results = run_with_a_bar(stand_in, cases)
    say(f"\n{results_text(project, results, [])}")
    raise typer.Exit(exit_code_of(results))


def _list_recipes() -> None:
    for recipe in all_recipes():
        say(f"{recipe.name}\n  {recipe.summary}")
    say("\nAdd one with `hookschool adopt RECIPE [PROJECT]`. It shows the changes, and asks first.")


def _show(recipe: Recipe, plan: Adoption) -> None:
    for change in plan.changes:
        for line in visible(change.diff).split("\n"):
            typer.secho(line, fg=_DIFF_COLOURS.get(line[:1]))
        say()
    if plan.changes:
        say(f"{recipe.name}: {recipe.about}\n")
    else:
        say(f"{plan.root} has {recipe.name} already, so there is nothing to change.")
    if plan.keeps_edited_script:
        say(f"Your {recipe.script} differs from the recipe's, and is kept.")


def _warning(plan: Adoption, about_the_hooks: str) -> str:
    if plan.changes:
        first = "These changes will be made. The recipe's cases then run, with your hooks in place."
        return f"{first}\n\n{about_the_hooks}"
    return f"Its cases will be run.\n{about_the_hooks}"
