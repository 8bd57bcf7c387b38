"""Draw a sheet's questions from what the runs showed. Each has exactly one right answer."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from hookschool.classroom.quiz.findings import (
    PRINTED,
    RESULT,
    TOLD,
    WRITTEN,
    Action,
    Change,
    Effect,
    Findings,
)
from hookschool.classroom.quiz.wrong_answers import near_misses
from hookschool.grading import Picker

QUESTIONS, FEWEST_QUESTIONS = 5, 4
LETTERS = "ABCD"
FEWEST_WRONG = 2
LONGEST_ANSWER = 300
NOTHING = "Nothing."
_DRAWS = 20

Kind = Literal["fate", "words", "line", "change"]
# One of each kind comes first. The later ones stand in for those that this code does not allow.
_WANTED: Sequence[Kind] = ("line", "change", "words", "fate", "fate", "words", "change", "line") * 2
_ORDER: Sequence[Kind] = ("fate", "words", "line", "change")
_FATES = {
    "call": {
        "allow": "It goes ahead as it is.",
        "block": "It is blocked.",
        "ask": "The user is asked first.",
        "rewritten": "It goes ahead, with its input changed.",
    },
    "stop": {
        "allow": "The model may finish.",
        "block": "The model is sent back to work.",
        "ask": "The user is asked whether the model may finish.",
    },
    "prompt": {
        "allow": "The prompt reaches the model, and this code adds nothing.",
        "added": "The prompt reaches the model, and so does text from this code.",
        "block": "The prompt is blocked.",
    },
}
_ASKING = {
    TOLD: "At {}, what exactly does this code tell the model?",
    RESULT: "At {}, what output does the model get?",
    PRINTED: "In {}, what exactly does the program print to stdout?",
}


@dataclass(frozen=True)
class Option:
    text: str = ""
    quoted: str = ""  # shown as it is, after the text


@dataclass(frozen=True)
class Question:
    kind: Kind
    text: str
    options: Sequence[Option]
    answer: str  # a letter
    evidence: str  # for the key: what the runs showed


@dataclass(frozen=True)
class _Draft:
    text: str
    right: Option
    wrong: Sequence[Option]  # the most tempting first
    evidence: str
    about: str  # the name of the action that is, or has, the answer
    change: Change | None = None  # the one that makes a difference
    is_subtle: bool = False  # it alters words, and no fate


def allows(findings: Findings, *kinds: Kind) -> bool:
    """Whether a sheet would have questions of all these kinds."""
    return {*kinds} <= {question.kind for question in _one_draw(findings, Picker(""))}


def fills_a_sheet(findings: Findings) -> bool:
    return len(_one_draw(findings, Picker(""))) >= FEWEST_QUESTIONS


def questions_on(findings: Findings, pick: Picker) -> list[Question]:
    """One question can rule out another, so a draw may come up short. The fullest is taken."""
    draws = []
    for each in (*[pick] * _DRAWS, Picker("")):  # the last is the one that `fills_a_sheet` saw
        draws.append(_one_draw(findings, each))
        if len(draws[-1]) == QUESTIONS:
            break
    return max(draws, key=len)


def _one_draw(findings: Findings, pick: Picker) -> list[Question]:
    drafts = _drafts(findings, pick)
    chosen: list[tuple[Kind, _Draft]] = []
    nameable = {draft.change for draft in drafts["change"]}
    scarce = nameable.pop() if len(nameable) == 1 else None  # is left for the kind that needs it
    for kind in _WANTED:
        asked = {draft.text for _, draft in chosen}
        # Two with one answer would reward a student who always says "It is blocked."
        answers = {draft.right for each, draft in chosen if each == kind}
        uses = Counter(draft.about for _, draft in chosen)
        # A question that names a change would give away another whose answer it is.
        changes = {draft.change for _, draft in chosen} - {None}
        new = [d for d in drafts[kind] if d.text not in asked and d.right not in answers]
        new = [draft for draft in new if draft.change not in changes]
        if new and len(chosen) < QUESTIONS:
            chosen.append(
                (kind, min(new, key=lambda d: (d.change == scarce, d.is_subtle, uses[d.about])))
            )
    questions: list[Question] = []
    for kind, draft in sorted(chosen, key=lambda pair: _ORDER.index(pair[0])):
        options = list(pick.shuffled(draft.wrong[: len(LETTERS) - 1]))
        letters = Counter(question.answer for question in questions)
        letter = pick.one([each for each in LETTERS[: len(options) + 1] if letters[each] < 2])
        options.insert(LETTERS.index(letter), draft.right)
        questions.append(Question(kind, draft.text, options, letter, draft.evidence))
    return questions


def _drafts(findings: Findings, pick: Picker) -> Mapping[Kind, Sequence[_Draft]]:
    makers: dict[Kind, Callable[[Findings, Picker], Iterator[_Draft]]] = {
        "fate": _on_fates,
        "words": _on_words,
        "line": _on_lines,
        "change": _on_changes,
    }
    return {
        kind: pick.shuffled([d for d in make(findings, pick) if len(d.wrong) >= FEWEST_WRONG])
        for kind, make in makers.items()
    }


def _on_fates(findings: Findings, pick: Picker) -> Iterator[_Draft]:
    for action in findings.actions:
        right = _fate_in_words(findings, action, action.effect)
        others = (_fate_in_words(findings, action, e) for e in _other_fates(findings, action, pick))
        wrong = [Option(each) for each in dict.fromkeys(others) if each != right]
        text = "How does {} end?" if action.kind == "program" else "What happens at {}?"
        yield _Draft(text.format(action.name), Option(right), wrong, "", action.name)


def _other_fates(findings: Findings, action: Action, pick: Picker) -> list[Effect]:
    effect = action.effect
    if action.kind != "program":
        writing = dict.fromkeys((TOLD, *_logs(findings)), "text")
        return [Effect("allow", writing), *map(Effect, _FATES[action.kind])]
    # Two codes by two counts, so that the right answer is not the one that most others resemble.
    codes = {each.effect.fate for each in findings.actions if each.kind == "program"} | {"0", "1"}
    code = pick.one(sorted(codes - {effect.fate}))
    replies = effect.replies + pick.one([1, -1] if effect.replies > 1 else [1])
    return [Effect(c, replies=n) for c in (effect.fate, code) for n in (effect.replies, replies)]


def _fate_in_words(findings: Findings, action: Action, effect: Effect) -> str:
    if action.kind == "program":
        replies = "1 reply" if effect.replies == 1 else f"{effect.replies} replies"
        return f"The program exits {effect.fate}, after {replies} from the model."
    if action.kind == "prompt" and effect.fate == "allow" and TOLD in effect.words:
        return _FATES["prompt"]["added"]
    if action.kind == "call" and effect.fate == "allow" and (logs := _logs(findings)):
        how = "gains text" if logs[0] in effect.words else "gains nothing"
        return f"It goes ahead as it is, and `{logs[0].removeprefix(WRITTEN)}` {how}."
    return _FATES[action.kind][effect.fate]


def _logs(findings: Findings) -> list[str]:
    places = Counter(place for action in findings.actions for place in action.effect.words)
    return [place for place, _ in places.most_common() if place.startswith(WRITTEN)]


def _on_words(findings: Findings, pick: Picker) -> Iterator[_Draft]:
    for action in findings.actions:
        alike = [each.effect for each in findings.actions if each.kind == action.kind]
        for place in sorted({place for effect in alike for place in effect.words}):
            right = action.effect.words.get(place, "")
            # "Nothing" has to be right now and then, or it could always be ruled out.
            if len(right) > LONGEST_ANSWER or not (
                right or (place == TOLD and pick.between(0, 3) == 0)
            ):
                continue
            elsewhere = [effect.words.get(place, "") for effect in pick.shuffled(alike)]
            close = {effect.words.get(place, "") for effect in action.with_change.values()}
            close |= {*near_misses(right, findings.code, elsewhere if place == PRINTED else ())}
            texts = list(pick.shuffled(sorted(close - {right, ""})))
            # What was said at other steps comes last, since it hints at what became of them.
            texts = [*texts[:2], "", *texts[2:], *elsewhere]
            distinct = {_as_printed(text): text for text in texts if len(text) <= LONGEST_ANSWER}
            distinct.pop(_as_printed(right), None)
            wrong = [_words_option(text) for text in distinct.values()]
            written = f"At {{}}, what exactly does `{place.removeprefix(WRITTEN)}` gain?"
            text = _ASKING.get(place, written).replace("{}", action.name, 1)
            yield _Draft(text, _words_option(right), wrong, "", action.name)


def _as_printed(text: str) -> str:
    return re.sub(r"\s+", "", text)


def _words_option(text: str) -> Option:
    return Option(quoted=text) if text else Option(NOTHING)


def _on_lines(findings: Findings, pick: Picker) -> Iterator[_Draft]:
    """Many lines have a part in any result. A run can show which of some changes alters it."""
    for action in findings.actions:
        idle = [key for key, effect in action.with_change.items() if effect == action.effect]
        for key, effect in action.with_change.items():
            if _differs(action, effect):
                yield _Draft(
                    f"Which of these lines decides {action.name}? Each is changed on its own, "
                    f"and only one of the changes makes {action.name} turn out differently.",
                    _change_option(findings, findings.changes[key]),
                    [_change_option(findings, findings.changes[k]) for k in pick.shuffled(idle)],
                    _evidence(findings, action, effect),
                    action.name,
                    findings.changes[key],
                    effect.looks_like(action.effect),
                )


def _on_changes(findings: Findings, pick: Picker) -> Iterator[_Draft]:
    for key, change in findings.changes.items():
        tried = [action for action in findings.actions if key in action.with_change]
        idle = [action for action in tried if action.with_change[key] == action.effect]
        for action in tried:
            if _differs(action, effect := action.with_change[key]):
                yield _Draft(
                    f"On {_place_of(findings, change)}, {_edit_in_words(findings, change)}. Which "
                    "one of these now turns out differently?",
                    Option(action.name),
                    [Option(each.name) for each in pick.shuffled(idle)],
                    _evidence(findings, action, effect),
                    action.name,
                    change,
                    effect.looks_like(action.effect),
                )


def _differs(action: Action, effect: Effect) -> bool:
    """As the sheet means it. A hook that only exits otherwise is neither right nor wrong."""
    return not effect.looks_like(action.effect) or effect.words != action.effect.words


def _evidence(findings: Findings, action: Action, effect: Effect) -> str:
    before, after = (_fate_in_words(findings, action, each) for each in (action.effect, effect))
    if before != after:
        return f"Without the change: {before} With it: {after}"
    places = sorted({*effect.words, *action.effect.words})
    place = next(each for each in places if effect.words.get(each) != action.effect.words.get(each))
    old, new = (each.words.get(place, "")[:LONGEST_ANSWER] for each in (action.effect, effect))
    return f"Without the change: “{old}” With it: “{new}”"


def _change_option(findings: Findings, change: Change) -> Option:
    return Option(f"{_place_of(findings, change)}: {_edit_in_words(findings, change)}")


def _place_of(findings: Findings, change: Change) -> str:
    names = [PurePosixPath(name).name for name in findings.code]
    short = PurePosixPath(change.file).name
    return (
        f"line {change.line} of `{short if names.count(short) == 1 else shown_name(change.file)}`"
    )


def shown_name(file: str) -> str:
    return re.sub("^home/", "~/", file)


def _edit_in_words(findings: Findings, change: Change) -> str:
    line = findings.code[change.file][change.line - 1]
    # As a reader counts: `in` is not in `print`, and `2` is not in `12`.
    edge = r"(?<![A-Za-z0-9])" if change.old[0].isalnum() else ""
    end = r"(?![A-Za-z0-9])" if change.old[-1].isalnum() else ""
    starts = [found.start() for found in re.finditer(edge + re.escape(change.old) + end, line)]
    rank = sum(start < change.column for start in starts)
    ordinals = ("first", "second", "third", "fourth")
    which = f"the {ordinals[rank] if rank < len(ordinals) else f'{rank + 1}th'} "
    return f"{which if len(starts) > 1 else ''}`{change.old}` becomes `{change.new}`"
