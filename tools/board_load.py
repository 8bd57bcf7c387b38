"""A full board: how long an event takes to reach the host's page in Chromium, and at what memory.

The projector's view is open too. Beside the simulated learners there is one real workspace, whose
events go through its journal and its sender.
"""

import secrets
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil
from playwright.sync_api import sync_playwright

from board_process import running_board
from hookschool.board.learner import joining
from hookschool.board.link import Link
from hookschool.board.message import KINDS, Tally, Update
from hookschool.course import load_course
from hookschool.workspace import journal, lay_out

LEARNERS = 300
INTERVAL = 5.0
ROUNDS = 4
REAL = "Real"
_FAILED = {"exercise": "no_push", "status": "failed", "mistakes": []}
COURSE = load_course()

# Each event is one more attempt. This notes when a row is first painted with that many.
_WATCH = """
window.seen = {};
const people = document.getElementById("people");
new MutationObserver(() => {
  const rows = [...people.querySelectorAll("tr[class]")].map(
    (row) => [row.querySelector(".name").textContent, +row.querySelector(".attempts").textContent]
  );
  requestAnimationFrame(() => setTimeout(() => {
    for (const [name, attempts] of rows)
      for (let n = 1; n <= attempts; n++) seen[`${name} ${n}`] ??= Date.now() / 1000;
  }));
}).observe(people, { childList: true, subtree: true });
"""


class Load(NamedTuple):
    events: int
    median: float
    slowest: float
    from_a_journal: float
    megabytes: float


def _update(number: int, attempts: int) -> Update:
    """The learners are spread over the whole course, and have made mistakes all the way."""
    *done, current = (entry.id for entry in COURSE.entries[: 1 + number % len(COURSE.entries)])
    mistake = sorted(KINDS)[number % 12]
    exercises = {id: Tally("passed", 3, 1, (mistake, 1)) for id in done}
    exercises[current] = Tally("failed", attempts, 1, (mistake,))
    votes = {question.id: 1 for lesson in COURSE.lessons for question in lesson.questions}
    return Update(exercises, votes, current, mistake, time.time() - number, time.time())


def board_load(folder: Path) -> Load:
    sent: dict[str, float] = {}
    real = lay_out(folder / "real learner", COURSE)[0]
    with running_board(folder / "board") as board, sync_playwright() as playwright:
        links = [Link(board.address, secrets.token_urlsafe(24)) for _ in range(LEARNERS)]
        for number, link in enumerate(links):
            link.join(f"Learner {number}")
        joining.join(real, str(board.address), REAL)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        browser.new_page().goto(f"{board.address}/projector")
        page = browser.new_page()
        page.goto(board.host_page)
        page.get_by_text(f"{LEARNERS + 1} people").wait_for()
        page.evaluate(f"() => {{ {_WATCH} }}")
        start, one_at_a_time = time.time() + 1, threading.Lock()

        def learn(number: int) -> None:
            for attempt in range(1, ROUNDS + 1):
                due = start + INTERVAL * (attempt - 1 + number / LEARNERS)
                time.sleep(max(0, due - time.time()))
                sent[f"Learner {number} {attempt}"] = due  # so a wait for the last reply counts
                links[number].greet()
                links[number].send(_update(number, attempt))
                if number % (LEARNERS // 2) == 0:
                    with one_at_a_time:
                        sent[f"{REAL} {len(journal.read(real)) + 1}"] = time.time()
                        journal.append(
                            real, "check", exercise="no_push", status="failed", mistakes=[]
                        )

        peak = 0
        try:
            with ThreadPoolExecutor(LEARNERS) as pool:
                learners = [pool.submit(learn, number) for number in range(LEARNERS)]
                while not all(learner.done() for learner in learners):
                    peak = max(peak, psutil.Process(board.pid).memory_info().rss)
                    time.sleep(0.1)
            for learner in learners:
                learner.result()
            page.wait_for_function("count => Object.keys(seen).length === count", arg=len(sent))
            seen = page.evaluate("seen")
        finally:
            joining.leave(real)
    delays = {event: seen[event] - time for event, time in sent.items()}
    simulated = [delay for event, delay in delays.items() if not event.startswith(REAL)]
    from_a_journal = max(delay for event, delay in delays.items() if event.startswith(REAL))
    return Load(len(simulated), median(simulated), max(simulated), from_a_journal, peak / 1e6)
