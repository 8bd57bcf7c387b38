"""A case file is read as people save it, and each mistake gets its line and a suggestion."""

import re

import pytest

from hookschool.cases import BadCase, Case, parse_cases, read_cases
from hookschool.cases.case import KEYS
from support import REPO

GOOD = '[[case]]\nname = "no push"\nbash = "git push"\nexpect = "block"\n'


@pytest.mark.parametrize(
    ("second_case", "line", "words"),
    [
        ('bash = "ls"\nexpcet = "allow"', 7, "no key `expcet`. Did you mean `expect`?"),
        ('Bash = "ls"\nexpect = "allow"', 6, "Did you mean `bash`?"),
        ('command = "ls"\nexpect = "allow"', 6, "Did you mean `bash`?"),
        ('bash = "ls"\nexpect = "deny"', 7, "Did you mean `block`?"),
        ('bash = "ls"\nexpect = ["block"]', 7, "`expect` cannot be"),
        ('session = "banana"\ntold = "x"', 6, "Use `setup`, `startup`"),
        ('bash = "ls"\nfires = "PostTooluse"', 7, "Did you mean `PostToolUse`?"),
        ('bash = "ls"', 5, "expects nothing"),
        ('expect = "block"', 5, "Nothing happens"),
        ('bash = "ls"\ntold = ""', 7, "some text"),
        ('bash = "ls"\ntold = []', 7, "some text"),
        ('bash = "ls"\nfiles = {}', 7, "a table"),
        ('bash = "ls"\nfiles = { a.log = "x" }', 7, "quotes around each path"),
        ('bash = "ls"\n[case.files]\n"a" = 1', 7, "a table"),
        ('bash = "ls"\nreally_run = "false"\ntold = "x"', 7, "without quotes"),
        ('bash = "ls"\ntimeout = 1e9\ntold = "x"', 7, "up to 3600"),
        ('bash = "ls"\ntimeout = nan\ntold = "x"', 7, "up to 3600"),
        ('bash = "ls"\nenv = { A = 1 }\ntold = "x"', 7, "a table of texts"),
        ('tool = "T"\ninput = { a = 2026-01-01 }\ntold = "x"', 7, "a table"),
        ('bash = "ls"\ncontent = "x"\ntold = "x"', 7, "goes with `write`"),
        ('bash = "ls"\nread = "a"\ntold = "x"', 7, "Make two cases"),
        ('edit = "a"\nold = "x"\ntold = "x"', 6, "needs `old` and `new`"),
        ("bash = ls", 6, "not valid TOML"),
        ('bash =\u00a0"ls"', 6, "no-break space"),
        ('bash = "grep \\d"', 6, "single quotes"),
        ('bash = "git commit -m "a b""', 6, "holds double quotes"),
        ("bash = \u201cls\u201d", 6, "straight quotes"),
        ('bash = "ls"\nbash = "pwd"', 7, "each key once"),
        ('setup = """\n[[case]]\n"""\nbash = "ls"\ntlod = "x"', 10, "Did you mean `told`?"),
        ('bash = "ls"\ntold = "x"\n[[cases]]\nbash = "ls"', 8, "Did you mean `case`?"),
    ],
)
def test_a_mistake_gets_its_line(second_case, line, words):
    with pytest.raises(BadCase) as caught:
        parse_cases(f"{GOOD}[[case]]\n{second_case}\n", "cases.toml")
    assert str(caught.value).startswith(f"cases.toml, line {line}: ")
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "holds no case"),
        (b'[case]\nbash = "ls"', "line 1: Each case starts with `[[case]]`"),
        (b'bash = "ls"', "line 1: `bash` is outside any case"),
        (b'timeout = "long"\n' + GOOD.encode(), "line 1: `timeout` has to be"),
        (GOOD.encode("utf-16"), "not in UTF-8"),
        (b"a = " + b"[" * 5000, "nested too deeply"),
        (b"a." * 3000 + b"a = 1", "line 1: Its lists, tables or dotted keys are nested too deeply"),
        (GOOD.encode() + b"timeout = " + b"9" * 5000, "line 5: A number"),
        (b"a." * 100_000 + b"a = 1", "nested too deeply"),
        (b'env = { A = "1" }\ntimeout = "long"\n' + GOOD.encode(), "line 2: `timeout` has to be"),
        (b'case = [\n{ bash = "a", told = "a" },\n{ bash = 1 },\n]', "line 3: `bash` has to be"),
        (b"#" * 2**21, "over the limit of 1 MB"),
        (GOOD.encode() * 1001, "over the limit of 1000 cases"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_list_of_cases_is_refused(tmp_path, data, words):
    (tmp_path / "cases.toml").write_bytes(data)
    with pytest.raises(BadCase, match=re.escape(words)):
        read_cases(tmp_path / "cases.toml")


def test_a_mistake_in_one_case_does_not_hide_the_next():
    with pytest.raises(BadCase, match=r"(?s)line 2.*line 4"):
        parse_cases("[[case]]\nbsah = 1\n[[case]]\nraed = 1\n")


def test_a_byte_order_mark_and_windows_line_ends_change_nothing(tmp_path):
    text = f"{GOOD}setup = '''\ntrue\ntrue'''\n\n{GOOD}"
    (tmp_path / "cases.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    cases = read_cases(tmp_path / "cases.toml")
    assert cases == parse_cases(text)
    assert [case.line for case in cases] == [1, 9]


def test_keys_above_the_first_case_hold_for_all():
    first, second = parse_cases(f'timeout = 5\nenv.A = "1"\n{GOOD}{GOOD}timeout = 9\nenv.B = "2"')
    assert (first.timeout, first.env) == (5, {"A": "1"})
    assert (second.timeout, second.env) == (9, {"A": "1", "B": "2"})


def test_a_shared_setup_runs_before_a_case_s_own():
    assert parse_cases(f'setup = "a"\n{GOOD}setup = "b"')[0].setup == "a\nb"


def test_a_case_without_a_name_is_called_by_what_happens():
    assert Case(bash="git push", expect="block").name == "bash: git push"


def test_the_manual_has_every_key_and_its_examples_are_valid():
    page = (REPO / "docs/testing.md").read_text(encoding="utf-8")
    assert [key for key in KEYS if f"`{key}`" not in page] == []
    assert all(map(parse_cases, re.findall(r"(?s)```toml\n(.*?)```", page)))
