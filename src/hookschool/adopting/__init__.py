"""Add a recipe, a hook fit for real use, to a project."""

from hookschool.adopting.plan import Adoption, Change, plan_adoption
from hookschool.adopting.recipe import CannotAdopt, Recipe, all_recipes, find_recipe

__all__ = [
    "Adoption",
    "CannotAdopt",
    "Change",
    "Recipe",
    "all_recipes",
    "find_recipe",
    "plan_adoption",
]
