"""`./test.sh --quick`: the tests that make few runs, and the proof of each core solution."""

import re

import pytest

from support import COURSE

# A new file is in the quick tier until it is listed here.
_SLOW = re.compile(
    r"facts/|sandbox/|doctor/|board/test_(board|joining)"
    r"|authoring/test_site|classroom/(test_(canaries|grade)|quiz/|gradescope/|.*marking_page|.*handing_in)"
    r"|cli/|diagnosis/test_(failures|rules)|recipes/test_cases"
    r"|course/test_(exercises.*::test_case|notebooks.*::test_notebook|hidden_inputs|python_graders)"
    r"|harness/test_(busy_machine|limited_steps|other_systems|runaways|sdk_import)"
    r"|notebook/test_(lab\.py|views|widgets|practice_panel)|test_(copies|guide)"
    r"|testing/test_(harder|programs|stand_in|verdicts|withheld)|workspace/test_format"
)
_CORE = tuple(f"[{entry.id}-the_solution_passes]" for entry in COURSE.select(["1-5"]))


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Leave out the slow tests.")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        slow = {item for item in items if _is_slow(item.nodeid.removeprefix("tests/"))}
        config.hook.pytest_deselected(items=list(slow))
        items[:] = [item for item in items if item not in slow]


def _is_slow(name):
    return _SLOW.match(name) and not name.endswith(_CORE)
