"""The table of rules. Within a stage, they are tried in the order of MODULES and of their lines."""

from importlib import import_module

from hookschool.diagnosis.rule import TABLE

MODULES = (
    "settings",
    "starting",
    "payload",
    "servers",
    "crashes",
    "answers",
    "words",
    "decisions",
    "filters",
    "events",
)

_NAMES = [import_module(f"{__name__}.{name}").__name__ for name in MODULES]
RULES = tuple(sorted(TABLE, key=lambda rule: _NAMES.index(rule.find.__module__)))
RULE_IDS = frozenset(rule.id for rule in RULES)
