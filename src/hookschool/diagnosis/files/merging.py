"""Faults that no one hook has: they come from how hooks add up."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from hookschool.harness import EVERYDAY_TOOLS, HookRun
from hookschool.project.finding import Finding, Place, quote
from hookschool.project.handler import Handler
from hookschool.project.layout import LOCAL, SHARED
from hookschool.project.matching import covers
from hookschool.project.project import Project
from hookschool.project.scripts import script_of, words_of


def registered_twice(project: Project, handlers: Sequence[Handler]) -> Iterator[Finding]:
    same_job: dict[object, dict[str, Handler]] = {}
    for handler in handlers:
        script = script_of(project, handler)
        if script and script.name:
            base, words = script.name.rpartition("/")[2], words_of(handler)
            at = next((at for at, word in enumerate(words) if base in word), 0)
            job = (
                handler.event,
                handler.source.active,
                script.name,
                handler.config.get("if"),
                *words[at + 1 :],
            )
            if "=" not in handler.command.partition(base)[0]:  # variables can make it another job
                same_job.setdefault(repr(job), {}).setdefault(handler.command, handler)
    for spellings in same_job.values():
        for first, second in combinations(list(spellings.values())[:5], 2):
            if _overlap(first.matcher, second.matcher):
                yield Finding(
                    "settings",
                    "hook registered twice",
                    second.place(),
                    f"This script is also registered at {first.place()}, in other words. Only "
                    "identical commands are merged, so it runs twice.",
                    "Remove one of the two.",
                )


def _overlap(first: str, second: str) -> bool:
    shared = any(covers(first, tool) and covers(second, tool) for tool in EVERYDAY_TOOLS)
    return shared or first == second


def racing_rewrites(project: Project, hooks: Sequence[HookRun]) -> Iterator[Finding]:
    rewrites = {repr(h.specific["updatedInput"]): h for h in hooks if "updatedInput" in h.specific}
    if len(rewrites) > 1:
        places = [handler.place() for h in rewrites.values() if (handler := project.handler_of(h))]
        yield Finding(
            "settings",
            "two hooks rewrite one call",
            max(places, key=str, default=Place()),
            f"{len(rewrites)} hooks return `updatedInput` for this call. They run side by side, "
            "so one rewrite replaces the other, and which it is depends on timing.",
            "Make all the changes in one hook.",
        )


def from_another_layer(project: Project, hook: HookRun) -> Finding | None:
    """A refusal by a hook that is not the project's own, and so is easily overlooked."""
    handler = project.handler_of(hook)
    if handler is None or handler.file in (SHARED, LOCAL) or handler.source.kind != "settings":
        return None
    return Finding(
        "settings",
        "blocked by another layer's hook",
        handler.place(),
        f"The hook that refused it is not the project's: it comes from {quote(handler.file)}. "
        "Hooks add up across settings files, and not even an empty list overrides one.",
        "Remove it, or narrow it, in that file.",
    )
