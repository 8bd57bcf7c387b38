"""The key against second runs. They are built from the sheet's words, each in a fresh session."""

import re
from dataclasses import replace

import pytest

from hookschool.classroom.quiz import supplied
from hookschool.classroom.quiz.findings import Unusable
from hookschool.classroom.quiz.questions import LETTERS, _one_draw, questions_on
from hookschool.classroom.quiz.studying import study
from hookschool.course import load_course
from hookschool.grading import Picker
from hookschool.harness import (
    ApiError,
    Call,
    File,
    Prompt,
    Runner,
    Say,
    Scenario,
    Shell,
    bash,
    edit,
    hook_settings,
    overlay,
    read,
    write,
)

COURSE = load_course()
DOLLARS_A_TOKEN = 0.000015
# How to spoil the solution of each family's variant 1.
MISTAKES = {
    "ban_commands": ('r"&&|;"', '";"'),
    "protect_paths": ('"Read"', '"Write"'),
    "audit_log": ('"PreToolUse"', '"PostToolUseFailure"'),
    "finish_gate": ("used >= ROUNDS", "used >= ROUNDS - 1"),
    "layer_puzzle": ('"APP_STAGE": "', '"APP_STAGE": "x'),
    "budget_job": ("max_turns=6", "max_turns=4"),
    "mend_it": ("schema.sh", "schema.sh; exit 1"),
}
ORDINALS = {"first": 0, "second": 1, "third": 2, "fourth": 3, None: 0}


def script_from(story):
    script, spent = [], 0.0
    for words in story.steps:
        code = (re.findall(r"`([^`]*)`", words) or [""])[0]
        makers = {
            "The user types": Prompt,
            "The user runs": Shell,
            "The model": lambda text: Say(text or "Done."),
            "The API": lambda _: ApiError(),
            "Bash": bash,
            "Read": read,
            "Write": write,
            "Edit": lambda path: edit(path, "", "text\n"),
        }
        step = next(make(code) for start, make in makers.items() if words.startswith(start))
        if total := re.search(r"\(\$([\d.]+)\)$", words):
            step = replace(step, tokens=(0, round((float(total[1]) - spent) / DOLLARS_A_TOKEN)))
            spent += step.tokens[1] * DOLLARS_A_TOKEN
        script.append(step)
    return script


def with_change(files, words):
    found = re.search(r"line (\d+) of `(.+?)`[:,] (?:the (\w+) )?`(.+?)` becomes `(.+?)`", words)
    number, name, which, old, new = found.groups()
    name = name.replace("~/", "home/")
    (name,) = [name] if name in files else [each for each in files if each.endswith(f"/{name}")]
    lines = files[name].text.split("\n")
    line, edge = lines[int(number) - 1], "[A-Za-z0-9]" if old[0].isalnum() else "\0"
    place = list(re.finditer(f"(?<!{edge}){re.escape(old)}(?!{edge})", line))[ORDINALS[which]]
    lines[int(number) - 1] = line[: place.start()] + new + line[place.end() :]
    return overlay(files, {name: File("\n".join(lines).encode(), files[name].executable)})


def plain(text):
    return re.sub(r"toolu_\w+|[0-9a-f-]{36}", "…", text).strip()


def seen_at(run, index):
    """A phrase that the right option has, and the words that went anywhere."""
    script = run.scenario.script
    step = script[index]
    if isinstance(step, Shell):
        (shell,) = run.shells
        return f"exits {shell.exit_code}, after {len(run.requests)} repl", plain(shell.stdout)
    if isinstance(step, Call):
        call = run.call(step)
        logs = [name for name in call.changed if name.endswith(".jsonl")]
        gained = "".join(call.after[name].text.splitlines()[-1] for name in logs)
        echoed = call.result if "=$" in call.label else ""
        phrases = {"block": "is blocked", "ask": "is asked first", "allow": "goes ahead as it is"}
        log = (".*gains text" if gained else "(?!.*gains text)") if call.ran else ""
        return phrases[call.fate] + log, plain(call.reason or gained or echoed)
    gates = [h for h in run.hooks_on("Stop") if h.payload["last_assistant_message"] == step.text]
    refusals = "".join(words for hook in gates if hook.refused for words in hook.words)
    return "is sent back" if refusals else "^The model may finish", plain(refusals)


def assert_the_key_is_right(findings, setting, runner):
    """`setting` is the run that supplies the project around the code."""
    stories = {story.title: script_from(story) for story in findings.stories}
    questions = questions_on(findings, Picker("a student"))

    def play(trial):
        title, change = trial
        script = stories[title]
        paths = [s.input["file_path"] for s in script if isinstance(s, Call) and s.tool == "Read"]
        to_read = overlay({}, {path.removeprefix("/sandbox/project/"): "text\n" for path in paths})
        files = with_change(setting.given, change) if change else setting.given
        return runner.run({**to_read, **files}, replace(setting.scenario, script=script))

    asked = [claim_of(question, option) for question in questions for option in question.options]
    trials = list({(title, each): None for title, _, change in asked for each in ("", change)})
    runs = dict(zip(trials, runner.map(play, trials), strict=True))

    def is_right(question, option):
        title, index, change = claim_of(question, option)
        fate, words = seen_at(runs[title, ""], index)
        if change:
            return seen_at(runs[title, change], index) != (fate, words)
        return re.search(fate, option.text) if question.kind == "fate" else option.quoted == words

    for question in questions:
        right = [LETTERS[at] for at, o in enumerate(question.options) if is_right(question, o)]
        assert right == [question.answer], question
    return questions


def claim_of(question, option):
    """The run, the step and the change that an option is about."""
    words = f"{question.text} {option.text}"
    step, title = re.search(r"step (\d+)", words), re.search(r"run [W-Z]", words)
    change = re.search(r"line \d+ of .*? becomes `.+?`", words)
    return (
        title[0] if title else "",
        int(step[1]) - 1 if step else 0,
        change[0].replace("`, ", "`: ", 1) if change else "",
    )


def test_every_family_is_covered():
    assert MISTAKES.keys() == {family.id for family in COURSE.families}


@pytest.mark.parametrize("answer", ["right", "wrong"])
@pytest.mark.parametrize("family", COURSE.families, ids=lambda family: family.id)
def test_a_second_run_finds_the_keys_answer_and_no_other(family, answer):
    variant, runner = family.variant(1), Runner()
    files = variant.solved
    if answer == "wrong":
        old, new = (each.encode() for each in MISTAKES[family.id])
        files = {name: replace(f, data=f.data.replace(old, new)) for name, f in files.items()}
    report = variant.grade_shown(files, runner)
    assert report.status == ("passed" if answer == "right" else "failed")
    findings = study(family.id, report.runs, variant.exercise.supplied, runner, Picker(answer))

    questions = assert_the_key_is_right(findings, report.runs[0], runner)

    assert len(questions) == 5
    if answer == "right":
        assert {question.kind for question in questions} == {"fate", "words", "line", "change"}
    for student in range(100):
        letters = [question.answer for question in questions_on(findings, Picker(str(student)))]
        assert len(letters) >= 4
        assert max(map(letters.count, LETTERS)) <= 2


def studied(script, session=supplied.SESSION):
    command = 'sh "$CLAUDE_PROJECT_DIR"/guard.sh'
    settings = hook_settings("PreToolUse", command, matcher="Bash")
    runner = Runner()
    run = runner.run(overlay({}, {".claude/settings.json": settings, "guard.sh": script}), session)
    return study("guard", [run], (), runner, Picker("shell")), run, runner


def test_a_hook_in_shell_gets_a_right_key():
    script = """\
case "$(cat)" in
  *'chmod 777'*) echo "Too open." >&2; exit 2 ;;
  *truncate*) echo "Keep it." >&2; exit 2 ;;
  *'mv notes'*) echo "Leave it." >&2; exit 2 ;;
esac
"""
    assert len(assert_the_key_is_right(*studied(script))) == 5


def test_no_student_gets_fewer_questions_than_the_runs_allow(own_course):
    (family,) = (each for each in load_course(own_course).families if each.id == "no_reads_of")
    variant, runner = family.variant(1), Runner()
    runs = variant.grade_shown(variant.solved, runner).runs
    findings = study(family.id, runs, (), runner, Picker("1"))
    pickers = [Picker(str(student)) for student in range(100)]
    assert len({len(_one_draw(findings, pick)) for pick in pickers}) > 1
    assert min(len(questions_on(findings, pick)) for pick in pickers) >= 4


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("exit 0", "did nothing"),
        ("grep -q chmod && [ $RANDOM ] || exit 2", "by chance"),
        ('echo >> ~/n; [ "$(wc -l < ~/n)" -gt 2 ] || exit 2', "not do the same twice"),
        ("grep -q chmod && exit 2\n" + "true\n" * 250, "over 250 lines"),
    ],
    ids=["idle", "random", "remembering", "long"],
)
def test_code_that_has_no_one_right_answer_is_not_asked_about(script, reason):
    session = Scenario([bash("chmod 600 none"), bash("ls"), bash("pwd")])
    with pytest.raises(Unusable, match=reason):
        studied(script, session)
