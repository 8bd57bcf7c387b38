import uuid

import pytest

from hookschool.authoring import new_course
from hookschool.harness.system.capacity import runs_that_fit
from hookschool.workspace import lay_out
from installing import installed  # noqa: F401
from machines import public_python, real  # noqa: F401
from patients import clinic  # noqa: F401
from quick_tier import pytest_addoption, pytest_collection_modifyitems  # noqa: F401
from support import COURSE


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Runs queue for the cores. The extra workers use the time that tests spend waiting."""
    return runs_that_fit() + 2


@pytest.fixture
def workspace(tmp_path):
    return lay_out(tmp_path / "mes leçons", COURSE)[0]


@pytest.fixture
def own_course(tmp_path):
    """The folder that `course new` writes."""
    new_course(tmp_path / "mine")
    return tmp_path / "mine"


@pytest.fixture
def nap():
    """A long sleep that can be told from every other process on the machine."""
    return f"sleep 90.{uuid.uuid4().int % 10**9}"


@pytest.fixture(autouse=True)
def private_jupyter(tmp_path_factory, monkeypatch):
    """Kernels and servers that tests start keep out of the user's own folders."""
    folder = tmp_path_factory.getbasetemp() / "jupyter"
    folder.mkdir(exist_ok=True)
    for variable in ("IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(folder / variable.lower()))
