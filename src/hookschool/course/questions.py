"""A lesson's questions. They stay with the course, so that a notebook holds no answers."""

from dataclasses import dataclass

from hookschool.course.table import Table

QUESTIONS = "questions.toml"


@dataclass(frozen=True)
class Option:
    text: str
    why: str


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    options: tuple[Option, ...]
    answer: int  # counts from 1, as a learner's choice does


def read_question(file: Table, id: str) -> Question:
    if not isinstance(file.values[id], dict):
        raise file.fault(f"`{id}` belongs under a question's heading, such as [lost_reason].", id)
    table = file.table(id).checked({"question": "text", "options": "tables"}, {})
    options = [
        option.checked({"text": "text", "why": "text"}, {"right": "flag"}).values
        for option in table.tables("options")
    ]
    if len({option["text"] for option in options}) < max(len(options), 2):
        raise table.fault(f"`{id}` needs two or more options, each with its own text.", "options")
    right = [number for number, option in enumerate(options, 1) if option.get("right")]
    if len(right) != 1:
        message = f"`{id}` needs `right = true` on one option, and has it on {len(right)}."
        raise table.fault(message, "options")
    explained = tuple(Option(option["text"], option["why"]) for option in options)
    return Question(id, table.values["question"], explained, right[0])
