"""What rules look at: the part of a run that went wrong, and the handlers that it concerns."""

import re
from dataclasses import dataclass
from functools import cached_property

from hookschool.diagnosis.expectation import Expectation, Wanted
from hookschool.harness import HookRun, Run, ToolCall
from hookschool.knowledge.events import Trait, has
from hookschool.project import Handler, Place, Project, code_of, covers, source_of
from hookschool.project.crashes import EXITS_2
from hookschool.project.located import located
from hookschool.project.scripts import Script, language_of, place_in_source, script_of
from hookschool.project.shell import Command, commands_in

APPROVES = r"""["'](allow|approve)\\?["']"""
_REFUSES = rf"{EXITS_2}|[\"'](deny|block|ask)\\?[\"']"
# What the code of a hook holds, if it is meant for the job.
_MARKS: dict[Wanted, str] = {
    "approve": APPROVES,
    "rewrite": "(?i)(updated|modified)_?Input",
    "not_tell": r"(?i)updated\w+|redact|suppressOutput",
}


@dataclass(frozen=True, eq=False)
class Listed:
    """A handler, with its code."""

    project: Project
    handler: Handler

    @cached_property
    def code(self) -> str:
        return code_of(self.project, self.handler) if self.is_a_command else ""

    @cached_property
    def script(self) -> Script | None:
        return script_of(self.project, self.handler)

    @cached_property
    def commands(self) -> list[Command]:
        """Those of its code, if that is shell."""
        is_shell = language_of(self.project, self.handler).endswith("sh")
        return commands_in(self.code) if is_shell else []

    @property
    def is_a_command(self) -> bool:
        return self.handler.config.get("type") == "command"

    @property
    def can_refuse(self) -> bool:
        return not self.is_a_command or re.search(_REFUSES, self.code) is not None

    @property
    def may_miss_the_payload(self) -> bool:
        """Beside a read of stdin, another way to get it may be no more than a fallback."""
        reads_stdin = r"(?i)stdin|\$\(\s*cat\b|\bjq\b|\bread\b|readFileSync\(0"
        return not (self.script and re.search(reads_stdin, self.code))

    def place(self, pattern: str = "") -> Place:
        """The first line of its script that matches, or else the script or the handler."""
        return place_in_source(self.project, self.handler, pattern)

    def line(self, number: int | None) -> Place:
        """That line of its script, or the handler if it has no script."""
        name = source_of(self.project, self.handler)[0]
        return Place(name, number) if name else self.handler.place()


@dataclass(frozen=True, eq=False)
class Idle(Listed):
    scene: "Scene"

    @property
    def subject(self) -> str:
        """What its matcher saw."""
        return self.scene.events[self.handler.event]


@dataclass(frozen=True, eq=False)
class Fired(Listed):
    scene: "Scene"
    hook: HookRun

    @cached_property
    def refused_calls(self) -> list[ToolCall]:
        """Those of the whole run that the same command refused."""
        return [call for call in self._calls_seen if any(map(objects, self._own(call)))]

    @property
    def may_miss_the_payload(self) -> bool:
        """A hook that refuses some calls and not others does get to see it."""
        return not 0 < len(self.refused_calls) < len(self._calls_seen)

    def place(self, pattern: str = "") -> Place:
        """What a server answers is decided in its source, and not in the settings."""
        if self.hook.kind not in ("http", "mcp_tool"):
            return super().place(pattern)
        run = self.scene.run
        starts = " ".join(service.command for service in run.scenario.services)
        if self.hook.kind == "mcp_tool":
            starts = run.given[".mcp.json"].text if ".mcp.json" in run.given else ""
        named = {word for word in re.findall(r"\w[\w./-]*", starts) if word in run.given}
        return Place(named.pop()) if len(named) == 1 else self.handler.place("url")

    @cached_property
    def _calls_seen(self) -> list[ToolCall]:
        return [call for call in self.scene.run.calls if self._own(call)]

    def _own(self, call: ToolCall) -> list[HookRun]:
        return [hook for hook in call.hooks if hook.command == self.hook.command]


def can_decide(event: str) -> bool:
    return has(event, Trait.BLOCKS) or event == "PermissionRequest"


def objects(hook: HookRun) -> bool:
    ends_the_turn = hook.answer.get("continue") is False and not hook.rejected
    return ends_the_turn or (can_decide(hook.event) and hook.decision in ("block", "ask"))


@dataclass(frozen=True, eq=False)
class Scene:
    expectation: Expectation
    run: Run
    project: Project

    @property
    def call(self) -> ToolCall | None:
        return self.expectation.call

    @property
    def about(self) -> str:
        return self.expectation.about

    @cached_property
    def wanted(self) -> Wanted:
        """What was blocked cannot be approved, so the block is what needs explaining."""
        wanted = self.expectation.wanted
        is_held_up = wanted == "approve" and any(map(objects, self.expectation.hooks))
        return "allow" if is_held_up else wanted

    @cached_property
    def events(self) -> dict[str, str]:
        """Those that bear on the job, each with what its matcher saw."""
        events = dict(self.expectation.events)
        if self.wanted == "fire" and not self.meant:
            return {self.about: events.get(self.about, "")}
        deciding = {event: subject for event, subject in events.items() if can_decide(event)}
        return deciding if deciding and self._is_a_guards_job else events

    @cached_property
    def all_fired(self) -> list[Fired]:
        hooks = self.expectation.hooks
        if self._is_a_guards_job:
            hooks = [hook for hook in hooks if can_decide(hook.event) or hook.refused]
        return [Fired(self.project, self._handler_of(hook), self, hook) for hook in hooks]

    @cached_property
    def meant(self) -> list[Handler]:
        """The handlers for the job. Empty if their code does not tell."""
        listed = (Listed(self.project, handler) for handler in self.project.handlers)
        return [each.handler for each in listed if self._is_meant(each)]

    @cached_property
    def fired(self) -> list[Fired]:
        """The hooks to examine: those for the job, or all if that cannot be told."""
        if self.wanted in ("allow", "reason"):
            return [each for each in self.all_fired if objects(each.hook)]
        return self._on_the_job or ([] if self.meant else self.all_fired)

    @property
    def lacks_a_hook(self) -> bool:
        """Whether the one for the job may be among those that did not start."""
        is_any_guard = self._is_a_guards_job and not self.meant
        return not (self._on_the_job or (is_any_guard and self.all_fired))

    @cached_property
    def unfired(self) -> list[Handler]:
        """Those that may be for the job, with the layer nearest the project first."""
        fired = [each.handler for each in self.all_fired]
        candidates = (self.meant or self.project.handlers) if self.lacks_a_hook else []
        return [handler for handler in reversed(candidates) if handler not in fired]

    @cached_property
    def idle(self) -> list[Idle]:
        """Those whose event took place. If one had nothing to stop it, no other is to blame."""
        due = [each for each in self.unfired if each.event in self.events]
        fitting = [each for each in due if covers(each.matcher, self.events[each.event])]
        is_unfiltered = any("if" not in each.config for each in fitting)
        return [Idle(self.project, each, self) for each in (fitting if is_unfiltered else due)]

    @property
    def _is_a_guards_job(self) -> bool:
        return self.wanted in ("block", "ask")

    @cached_property
    def _on_the_job(self) -> list[Fired]:
        return [
            each for each in self.all_fired if self._tried(each.hook) or each.handler in self.meant
        ]

    def _is_meant(self, listed: Listed) -> bool:
        handler = listed.handler
        if self.wanted == "fire":
            return handler.event == self.about
        if self._is_a_guards_job:
            tool_events = {has(event, Trait.TOOL) for event, _ in self.expectation.events[:1]}
            is_related = (
                handler.event in self.events or has(handler.event, Trait.TOOL) in tool_events
            )
            return is_related and listed.can_refuse
        words = self.about.rpartition("/")[2] if self.wanted == "file" else self.about
        mark = _MARKS.get(self.wanted) or re.escape(words)
        return bool(mark and re.search(mark, f"{handler.command}\n{listed.code}"))

    def _tried(self, hook: HookRun) -> bool:
        """Whether its output shows that it is for the job, however it went about it."""
        if self._is_a_guards_job:
            return bool(hook.answer or hook.stderr or hook.outcome != "success")
        if self.wanted == "approve":
            return hook.event == "PermissionRequest" or hook.decision == "allow"
        if self.wanted in ("tell", "not_tell", "show"):
            return any(self.about in text for text in (hook.stdout, hook.stderr, *hook.words))
        return self.wanted == "rewrite" and "updatedInput" in hook.specific

    def _handler_of(self, hook: HookRun) -> Handler:
        """One in no file stands in for a hook from elsewhere, such as a program's callback."""
        config = located(0, [("type", hook.kind, 0), ("command", hook.command, 0)])
        return self.project.handler_of(hook) or Handler("", hook.event, 0, located(0, []), config)
