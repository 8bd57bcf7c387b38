"""A recipe that a team has set up and broken: one subtle fault, or two plainer ones."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from textwrap import fill

from recipe_faults import PLAIN, SUBTLE, WIRING, Boundary, Fault, Project
from recipe_jobs import JOBS, Job

from hookschool.grading import (
    Attempt,
    Changes,
    Exercise,
    Failure,
    Family,
    Picker,
    Run,
    expect_allowed,
    symptom_only,
)

QUESTIONS: dict[Boundary, str] = {
    "settings": "the first: what Claude Code loads",
    "match": "the second: what the hook is started for",
    "execution": "the third: whether the script runs",
    "output": "the fourth: what the script does and returns",
}
# The lesson that teaches each recipe's kind of hook.
TAUGHT_IN = {
    "audit-log": "02_logging",
    "no-force-push": "03_blocking",
    "protected-paths": "03_blocking",
    "session-context": "08_lifecycle",
    "test-gate": "08_lifecycle",
}


@dataclass(frozen=True)
class Plan:
    job: Job
    fault_names: Sequence[str]  # in the order that they come to light
    job_with: Callable[[str], Job]  # the same job, tried on inputs that hold a word

    @property
    def faults(self) -> list[Fault]:
        return [(WIRING | PLAIN | SUBTLE)[name] for name in self.fault_names]

    @property
    def broken(self) -> Project:
        files: Project = dict(self.job.files)
        for fault in reversed(self.faults):
            for edit in fault.edits:
                edit(self.job, files)
        return files


def fitting(faults: Mapping[str, Fault], job: Job) -> list[str]:
    return [name for name, x in faults.items() if job.recipe in x.recipes or not x.recipes]


def draw(pick: Picker) -> Plan:
    make_job = pick.one(JOBS)
    before = copy(pick)
    job = make_job(pick)
    kinds = pick.one([[SUBTLE], [WIRING, PLAIN], [WIRING, PLAIN]])
    faults = [pick.one(fitting(kind, job)) for kind in kinds]
    return Plan(job, faults, lambda word: make_job(copy(before), word))


def starter(plan: Plan) -> Changes:
    return plan.broken


def gets_going(run: Run, job: Job) -> bool:
    """Whether the script starts for its event, and runs to its end."""
    name = job.script.rpartition("/")[2]
    hooks = (hook for hook in run.hooks_on(job.events[0]) if name in hook.command)
    # A shell or Python that cannot start the script says so, and `|| true` may hide the exit code.
    return any(hook.exit_code == 0 and not is_complaint(hook.stderr) for hook in hooks)


def is_complaint(stderr: str) -> bool:
    return any(words in stderr for words in ("No such file", "Permission denied", "not found"))


def exercise(plan: Plan) -> Exercise:
    job, first = plan.job, plan.faults[0]
    count = "There is one fault. It" if len(plan.faults) == 1 else "There are two faults. The first"
    paragraphs = [
        f"We set up `{job.script}` last month, and it worked. Then somebody tidied up.",
        job.duty,
        "One or two things are wrong. Find them and mend them. The check says what it saw, and "
        "leaves the cause to you: its timeline has the evidence.",
    ]
    made = Exercise(
        title=job.title,
        task="\n\n".join(fill(text, 96, break_on_hyphens=False) for text in paragraphs),
        hints=[
            "Open the timeline, and ask in this order: did the settings load, did the event match, "
            "did the command run, was its output accepted? Stop at the first no. "
            "`/hooks` in `hookschool live` lists what loaded.",
            f"{count} shows at one of those questions, {QUESTIONS[first.boundary]}.",
            " After that: ".join(fault.lead for fault in plan.faults),
        ],
        scenarios=[job.session],
        supplied=job.supplied,
    )

    @made.passes_when("the hook does all of its job again")
    def does_its_job(attempt: Attempt) -> None:
        run = attempt.run(job.session)
        try:
            with symptom_only():
                job.expect_done(run)
        except Failure as failure:
            # What the broken hook still does earns nothing. The first of two mends earns half.
            failure.share = 0.5 if len(plan.faults) == 2 and gets_going(run, job) else 0.0
            raise

    @made.passes_when("the model's harmless calls go ahead", control=True)
    def harmless_calls_go_ahead(attempt: Attempt) -> None:
        with symptom_only():
            expect_allowed(attempt.run(job.session), *job.harmless)

    return made


family = Family(
    title="Find out why a hook does not work",
    draw=draw,
    starter=starter,
    exercise=exercise,
    lessons=["09_debugging"],
    draws_on=lambda plan: [TAUGHT_IN[plan.job.recipe], *(fault.lesson for fault in plan.faults)],
    requirements=lambda plan: (plan.job.recipe, plan.job.choices, plan.fault_names),
)
