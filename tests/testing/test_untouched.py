"""A case can expect that a file is left alone, which putting it back does not meet."""

from hookschool.cases import Case
from hookschool.harness import hook_settings
from projects import assert_passed, lay_out, results_of
from support import SETTINGS


def test_a_file_that_is_changed_and_put_back_was_touched(tmp_path):
    hook = "cp -p a.txt kept; echo 2 > a.txt; cp -p kept a.txt; rm kept"
    files = {SETTINGS: hook_settings("PreToolUse", hook), "a.txt": "1\n", "b.txt": "1\n"}
    cases = [Case(bash="ls", untouched=name) for name in ("a.txt", "b.txt")]
    restored, left_alone = results_of(lay_out(tmp_path, files), *cases)
    assert restored.failed
    assert restored.problems == ("`a.txt` was changed, if only for a moment.",)
    assert_passed(left_alone)
