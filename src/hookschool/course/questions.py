"""A lesson's questions. They stay with the course, so that a notebook holds no answers."""

from dataclasses import dataclass

from hookschool.manifests import Flag, Table, Tables, Text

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


@dataclass(frozen=True)
class _QuestionKeys:
    question: Text
    options: Tables


@dataclass(frozen=True)
class _OptionKeys:
    text: Text
    why: Text
    right: Flag = False


def read_question(file: Table, id: str) -> Question:
    if not isinstance(file.values[id], dict):
        raise file.fault(f"`{id}` belongs under a question's heading, such as [lost_reason].", id)
    table = file.table(id)
    text = table.checked(_QuestionKeys).question
    options = [option.checked(_OptionKeys) for option in table.tables("options")]
    if len({option.text for option in options}) < max(len(options), 2):
        raise table.fault(f"`{id}` needs two or more options, each with its own text.", "options")
    right = [number for number, option in enumerate(options, 1) if option.right]
    if len(right) != 1:
        message = f"`{id}` needs `right = true` on one option, and has it on {len(right)}."
        raise table.fault(message, "options")
    return Question(id, text, tuple(Option(each.text, each.why) for each in options), right[0])
