"""A student's sheet, and the part of the score that its letters decide."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from hookschool.classroom.manual_parts import Item, ManualPart, short_digest
from hookschool.classroom.quiz.findings import Findings, Story
from hookschool.classroom.quiz.questions import LETTERS, Question, questions_on
from hookschool.course import QUIZ
from hookschool.grading import Picker

NO_ANSWER = "-"


@dataclass(frozen=True)
class Stub:
    """All of a sheet that is held in memory for a whole class."""

    owner: str  # the student's id when it was made
    sender: str
    upload: str  # names the work that it was made for. Empty if none could be tried
    code: str  # printed on it. It changes with anything else that is
    exercise: str  # empty if it is on the supplied answer
    why_supplied: str
    answers: str  # the right letters
    option_counts: Sequence[int]

    def part(self, worth: float, person: str) -> ManualPart:
        share = worth / len(self.answers)
        items = []
        for at, (right, count) in enumerate(zip(self.answers, self.option_counts, strict=True)):
            choices = dict.fromkeys(LETTERS[:count] + NO_ANSWER, 0.0) | {right: share}
            items.append(Item(f"Question {at + 1}", share, choices))
        about = f"`{self.exercise}`" if self.exercise else "code that the quiz supplied"
        prompt = f"Sheet `{self.code}`, on {about}."
        return ManualPart(QUIZ, prompt, items, self.owner, self.code, person=person, in_class=True)


@dataclass(frozen=True)
class Sheet:
    """It is stored field by field."""

    stub: Stub
    files: Mapping[str, Sequence[str]]
    stories: Sequence[Story]
    questions: Sequence[Question]
    day: str = ""  # no part of the code, so that a lost sheet can be made again on another


def draw_sheet(findings: Findings, pick: Picker, blank: Stub) -> Sheet:
    """`blank` says whose it is."""
    questions = questions_on(findings, pick)
    wording = " ".join(q.text + "".join(option.text for option in q.options) for q in questions)
    stories = [story for story in findings.stories if story.title in wording]
    stub = replace(
        blank,
        code=short_digest(sorted(findings.code.items()), stories, questions)[:6].upper(),
        exercise=findings.exercise,
        answers="".join(question.answer for question in questions),
        option_counts=[len(question.options) for question in questions],
    )
    return Sheet(stub, findings.code, stories, questions, findings.day)
