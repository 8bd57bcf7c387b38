"""Add a recipe, a hook fit for real use, to a project."""

from hookschool.adopting.plan import Change, Plan, plan_adoption
from hookschool.adopting.recipe import CannotAdopt, Recipe, all_recipes, find_recipe

__all__ = ["CannotAdopt", "Change", "Plan", "Recipe", "all_recipes", "find_recipe", "plan_adoption"]
