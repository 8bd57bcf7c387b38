"""What a rule is, and the decorators that put one in the table."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from hookschool.diagnosis.expectation import Wanted
from hookschool.diagnosis.scene import Fired, Idle, Listed, Scene
from hookschool.harness import Call, File
from hookschool.project import Place, Project
from hookschool.project.finding import Boundary

# `survey`: nothing was run, and the question is what the files alone show.
Question = Wanted | Literal["survey"]
Questions = tuple[Question, ...]
Scope = Literal["project", "handler", "hook", "idle", "scene"]

SURVEY: Questions = ("survey",)
GUARDS: Questions = ("block", "ask")
JOBS: Questions = (*GUARDS, "approve", "rewrite", "tell", "not_tell", "show", "file")
HEALTH: Questions = ("work", "run_cleanly")
ANY_RUN: Questions = (*JOBS, *HEALTH, "allow")


class Stage(IntEnum):
    """Rules are tried in this order, which puts the root cause first."""

    CANNOT_RUN = auto()  # the files show that the hook never had a chance
    BROKE = auto()  # the run shows that it crashed or ran out of time
    ANSWER = auto()  # Claude Code did not accept what it said
    OUTCOME = auto()  # it was accepted, and does not do what was expected
    SUSPECT = auto()  # its code has a flaw that may be the cause
    LOAD = auto()  # no hook for the job fired, and the settings have a fault
    IDLE = auto()  # or a matcher or an `if` kept it back
    DECISION = auto()  # it worked, and decided wrongly
    GUESS = auto()  # tried only while nothing has been found


_USUAL_QUESTIONS: dict[Stage, Questions] = {
    Stage.CANNOT_RUN: (*ANY_RUN, *SURVEY),
    Stage.BROKE: ANY_RUN,
    Stage.ANSWER: (*JOBS, *HEALTH, "be_heeded"),
    Stage.SUSPECT: (*JOBS, "allow"),
    Stage.LOAD: (*JOBS, *SURVEY, "load", "fire"),
    Stage.IDLE: (*JOBS, "fire"),
}


class Fault(NamedTuple):
    """What a rule finds. The table adds the rule's id and boundary, to make a `Finding`."""

    place: Place
    problem: str
    fix: str
    cause: str = ""  # faults with one cause are a single finding in a survey; by default `problem`


SCRIPT = ".claude/hooks/example"
START_SCRIPT = f'"$CLAUDE_PROJECT_DIR"/{SCRIPT}'


@dataclass(frozen=True)
class Example:
    """A project with one hook, in which the rule's fault is the first finding. The tests run it."""

    command: str = START_SCRIPT
    script: str | File = ""  # the file SCRIPT
    event: str = "PreToolUse"
    entry: Mapping[str, Any] = field(default_factory=dict)  # the matcher, and the handler's keys
    settings: Mapping[str, Any] = field(default_factory=dict)  # more keys of the settings file
    files: Mapping[str, Any] = field(default_factory=dict)
    wanted: Question | None = None  # by default a survey, or else a block, if the rule is for that
    about: str = ""
    call: Call | None = None  # by default a command that needs approval
    scenario: Mapping[str, Any] = field(default_factory=dict)  # more fields of its `Scenario`
    start_in: str = ""  # a subfolder of a real project


@dataclass(frozen=True)
class Rule:
    """Rules that find one mistake in different ways share an id. Journals store ids."""

    id: str
    boundary: Boundary
    stage: Stage
    example: Example
    scope: Scope
    find: Callable[[Any], Iterable[Fault]]
    questions: Questions
    shows_as: str  # a pattern. A hook whose stderr has it makes this suspect the root cause


TABLE: list[Rule] = []
_Subject = TypeVar("_Subject")
_Find = Callable[[_Subject], Iterable[Fault]]


@dataclass(frozen=True)
class _Decorator(Generic[_Subject]):
    scope: Scope

    def __call__(
        self,
        id: str,
        boundary: Boundary,
        stage: Stage,
        example: Example,
        *,
        only: Collection[Question] = (),
        also: Collection[Question] = (),
        shows_as: str = "",
    ) -> Callable[[_Find[_Subject]], _Find[_Subject]]:
        """A rule answers the questions that are usual at its stage and `also`, or else `only`."""
        questions = tuple(only) or (*_USUAL_QUESTIONS[stage], *also)

        def add(find: _Find[_Subject]) -> _Find[_Subject]:
            TABLE.append(Rule(id, boundary, stage, example, self.scope, find, questions, shows_as))
            return find

        return add


project_rule = _Decorator[Project]("project")  # it looks at the files as a whole
handler_rule = _Decorator[Listed]("handler")  # at one handler and its script
hook_rule = _Decorator[Fired]("hook")  # at one run of a hook
idle_rule = _Decorator[Idle]("idle")  # at a handler that was due, and did not start
scene_rule = _Decorator[Scene]("scene")  # at all that took place
