"""What the loader makes of an author's folder, sound or broken. Nothing here runs Claude Code."""

import shutil

import pytest

from hookschool.course import BUILT_IN, START_PAGE, CourseError, load_course
from support import COURSE, edit_file, with_python_grader

MANIFEST = "course.toml"
LESSON = "lessons/01_secrets/lesson.toml"
QUESTIONS = "lessons/01_secrets/questions.toml"
GRADER = "graders/01_secrets/no_env_reads.py"
HOOK = ".claude/hooks/no_env.py"


@pytest.fixture
def own_course(own_course):
    return with_python_grader(own_course)


def fault_in(folder):
    def load_whole():
        course = load_course(folder)
        return course.material, [entry.exercise for entry in course.entries]

    with pytest.raises(CourseError) as caught:
        load_whole()
    return str(caught.value)


def line_of(path, words):
    return path.read_text().partition(words)[0].count("\n") + 1


@pytest.mark.parametrize(
    ("name", "old", "new", "says"),
    [
        (MANIFEST, '"My course"', '"My course', "not valid TOML"),
        (MANIFEST, "id =", "```toml\nid =", "Remove the lines of backticks"),
        (MANIFEST, 'title = "My', 'titel = "My', "Did you mean `title`?"),
        (MANIFEST, 'title = "Guards"', "title = 3", "`title` has to be text"),
        (MANIFEST, "[[part]]", "[part]", "double brackets"),
        (MANIFEST, '[[part]]\ntitle = "Guards"', "[[part]] ", "`title` is missing"),
        (MANIFEST, "format = 1", "format = 2\nnovelty = 1", "Upgrade it"),
        (MANIFEST, '"mine"', '"../x"', "cannot be a course's id"),
        (MANIFEST, '"01_secrets"', '"../01_secrets"', "cannot be a lesson's name"),
        (MANIFEST, '"01_secrets"', '"01_secret"', "Did you mean `01_secrets`?"),
        (MANIFEST, '"01_secrets"', '"03_bloking"', "Did you mean `03_blocking`?"),
        (MANIFEST, '"01_secrets"', '"01_secrets", "01_secrets"', "listed twice"),
        (LESSON, "minutes = 10", 'minutes = "10"', "whole number"),
        (LESSON, "minutes = 10", "minutes = true", "whole number"),
        (LESSON, '["no_env_reads"]', '"no_env_reads" ', "a list of texts"),
        (LESSON, '"no_env_reads"', '"a/../b"', "cannot be an exercise's name"),
        (LESSON, '"no_env_reads"', '"no_env_reads", "No_env_reads"', "already has an exercise"),
        (LESSON, "minutes = 10", 'not_executable = ["a.sh"]\nminutes = 10', "No starter has"),
        (QUESTIONS, "[cat_the_key]", '["cat the key"]', "cannot be a question's id"),
        (QUESTIONS, "[cat_the_key]\n", "", "under a question's heading"),
        (QUESTIONS, "question =", "questoin =", "Did you mean `question`?"),
        (QUESTIONS, "right = true", 'right = "yes"', "true or false"),
        (QUESTIONS, "right = true", "right = true ]", "not valid TOML"),
        (QUESTIONS, 'key.", why', 'key.", because', "no key `because`"),
        (QUESTIONS, "options = [", 'options = [{text = "", why = "", right = true},', "it on 2"),
        (LESSON, "minutes = 10", 'optional = ["no_env_read"]\nminutes = 10', "`no_env_reads`?"),
        (LESSON, "minutes = 10", "optional_minutes = 5\nminutes = 10", "No exercise is optional"),
        (GRADER, "SESSION = Scenario(", "SESSION = = Scenario(", "SyntaxError"),
        (GRADER, "SECRETS = ", "SECRETS = 1 / 0, ", "ZeroDivisionError"),
        (GRADER, "SECRETS = ", "raise SystemExit\nSECRETS = ", "SystemExit"),
        (GRADER, "SECRETS = ", "SECRETS = bash, ", "Import `bash` from `hookschool.grading`"),
        (GRADER, "SECRETS = ", "from hookschool.grading import expct\nX = ", "mean `expect`?"),
        (GRADER, "exercise = Exercise(", "exercise = Exercise(titel=1,", "titel"),
        (GRADER, "exercise = Exercise(", "exercise = Exercise(supplied='a',", "list of str"),
        (GRADER, "    scenarios=", "    supplied=['a.py'], scenarios=", "not in the starter"),
        (GRADER, '@exercise.passes_when("a file', '@exercise.passes_when(1)  # ("', "its text"),
        (GRADER, "needs=[secrets_are_kept]", "needs=[print]", "earlier criteria"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(own_course, name, old, new, says):
    path = own_course / name
    line = line_of(path, old)
    edit_file(path, old, new)
    assert fault_in(own_course).startswith(f"{path}:{line}: ")
    assert says in fault_in(own_course)


@pytest.mark.parametrize(
    ("gone", "place", "says"),
    [
        (GRADER, f"{LESSON}:4", "Write graders/01_secrets/no_env_reads.toml"),
        ("lessons/01_secrets/no_env_reads", f"{LESSON}:4", "has no starter"),
        ("lessons/01_secrets/01_secrets.ipynb", f"{LESSON}:1", "has no notebook"),
        (LESSON, f"{MANIFEST}:10", "has no lesson.toml"),
        ("lessons", f"{MANIFEST}:10", "no folder lessons/01_secrets"),
        (MANIFEST, "", "is not a course"),
    ],
)
def test_what_is_missing_is_named(own_course, gone, place, says):
    (own_course / gone).rename(own_course.parent / "elsewhere")
    assert fault_in(own_course).startswith(str(own_course / place))
    assert says in fault_in(own_course)


def test_a_grader_needs_an_exercise_and_a_criterion_that_takes_work(own_course):
    (own_course / GRADER).write_text("from hookschool.grading import Exercise\n")
    assert f"{GRADER}:1: The grader defines no `exercise`" in fault_in(own_course)
    edit_file(own_course / GRADER, "\n", "\nexercise = Exercise('', '', [])\n")
    assert f"{GRADER}:2: The exercise has no criterion" in fault_in(own_course)
    edit_file(own_course / GRADER, "[])\n", "[])\nexercise.passes_when('a', control=True)(id)")
    assert f"{GRADER}:2: The exercise has no criterion" in fault_in(own_course)


def test_a_fault_in_the_second_part_is_not_blamed_on_the_first(own_course):
    with (own_course / MANIFEST).open("a") as manifest:
        manifest.write("[[part]]\ntitle = 2\nlessons = []\n")
    assert f"{MANIFEST}:12: `title`" in fault_in(own_course)


def test_a_fault_in_a_long_list_is_at_its_item(own_course):
    edit_file(own_course / LESSON, '"no_env_reads"]', '\n"no_env_reads",\n"no_psh",\n]')
    assert f"{LESSON}:6: " in fault_in(own_course)
    assert "Did you mean `no_push`?" in fault_in(own_course)


def test_manifests_as_windows_saves_them(own_course):
    text = (own_course / LESSON).read_text()
    for newline in ("\r\n", "\r"):
        (own_course / LESSON).write_text(text, encoding="utf-8-sig", newline=newline)
        assert load_course(own_course).lessons[0].minutes == 10
    (own_course / LESSON).write_text(text, encoding="utf-16")
    assert "Save it as UTF-8" in fault_in(own_course)


def test_lessons_and_exercises_are_borrowed_by_name(own_course):
    edit_file(own_course / MANIFEST, '["01_secrets"]', '["01_secrets", "02_logging"]')
    edit_file(own_course / LESSON, '"no_env_reads"', '"no_env_reads", "no_push"')
    course = load_course(own_course)
    assert course.lessons[1] == COURSE.lessons[1]
    borrowed, original = course.find("no_push"), COURSE.find("no_push")
    assert borrowed.folder == "01_secrets/no_push"
    assert (borrowed.solved, borrowed.exercise.task) == (original.solved, original.exercise.task)
    assert course.material["01_secrets/no_push/.claude/settings.json"].is_relative_to(BUILT_IN)

    edit_file(own_course / LESSON, '"no_push"', '"log_bash"')
    assert f"{MANIFEST}:10: `02_logging` brings a second exercise" in fault_in(own_course)


def test_the_start_page_is_generic_until_the_course_has_its_own(own_course):
    generic = load_course(own_course).material[START_PAGE]
    assert "progress()" in generic.read_text(encoding="utf-8")
    assert generic != COURSE.material[START_PAGE]
    shutil.copy(generic, own_course / "lessons")
    assert load_course(own_course).material[START_PAGE] == own_course / "lessons" / START_PAGE


def test_each_course_has_its_own_helper_and_an_edit_is_seen(own_course, tmp_path):
    edit_file(own_course / GRADER, "SECRETS = ", "from shared import TITLE\nSECRETS = ")
    edit_file(own_course / GRADER, '"No reading secrets"', "TITLE")
    other = shutil.copytree(own_course, tmp_path / "other")
    for folder, title in ((own_course, "a"), (other, "b"), (own_course, "c")):
        (folder / "graders/shared.py").write_text(f"TITLE = {title!r}\n")
        (entry,) = load_course(folder).entries
        assert entry.exercise.title == title
    (other / "graders/shared.py").write_text("\nTITLE = [][0]\n")
    assert "graders/shared.py:2: " in fault_in(other)


def test_a_script_is_runnable_whatever_its_mode_unless_the_lesson_says_not(own_course):
    starter = own_course / "lessons/01_secrets/no_env_reads"
    (starter / HOOK).chmod(0o644)
    (starter / ".claude/settings.json").chmod(0o777)
    (entry,) = load_course(own_course).entries
    assert [name for name, file in entry.starter.items() if file.executable] == [HOOK]

    edit_file(own_course / LESSON, "minutes", f'not_executable = ["no_env_reads/{HOOK}"]\nminutes')
    (entry,) = load_course(own_course).entries
    assert (entry.starter[HOOK].executable, entry.solved[HOOK].executable) == (False, True)


def test_a_borrowed_lesson_brings_its_questions_and_no_workspace_gets_them(own_course):
    edit_file(own_course / MANIFEST, '"01_secrets"', '"01_secrets", "03_blocking"')
    course = load_course(own_course)
    assert course.find_question("cat_the_key").answer == 2
    assert course.find_question("lost_reason") == COURSE.find_question("lost_reason")
    assert not [name for name in course.material if name.endswith("questions.toml")]
    edit_file(own_course / QUESTIONS, "[cat_the_key]", "[lost_reason]")
    assert "brings a second question `lost_reason`" in fault_in(own_course)
