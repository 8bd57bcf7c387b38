"""A claim about a course, and what became of trying it."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal

from hookschool.course import CourseError
from hookschool.harness import HarnessError, Runner
from hookschool.workspace import WorkspaceError

# `error` means that the claim could not be tried, and `skipped` that it needs a missing program.
ProofStatus = Literal["passed", "failed", "error", "skipped"]


class Unproved(Exception):
    def __init__(self, detail: str, status: ProofStatus = "failed") -> None:
        super().__init__(detail)
        self.status = status


@dataclass(frozen=True)
class Tools:
    """What proofs that run side by side share."""

    runner: Runner
    stopping: threading.Event


@dataclass(frozen=True)
class Proof:
    subject: str
    claim: str
    attempt: Callable[[Tools], None]  # raises Unproved


@dataclass(frozen=True)
class Result:
    proof: Proof
    status: ProofStatus
    detail: str = ""


def prove(
    proofs: Sequence[Proof], jobs: int | None = None, on_done: Callable[[], object] = lambda: None
) -> list[Result]:
    tools = Tools(Runner(jobs), threading.Event())

    def one(proof: Proof) -> Result:
        result = _result_of(proof, tools)
        on_done()
        return result

    # On Ctrl-C, notebooks and runs are ended before the pool waits for them.
    with ThreadPoolExecutor(tools.runner.most_at_once) as pool, tools.runner:
        try:
            return list(pool.map(one, proofs))
        finally:
            tools.stopping.set()


def _result_of(proof: Proof, tools: Tools) -> Result:
    try:
        proof.attempt(tools)
    except Unproved as unproved:
        return Result(proof, unproved.status, str(unproved))
    except CourseError as error:
        return Result(proof, "error", f"{error}\n{error.traceback}".rstrip())
    except (HarnessError, OSError, WorkspaceError) as error:
        return Result(proof, "error", str(error))
    return Result(proof, "passed")
