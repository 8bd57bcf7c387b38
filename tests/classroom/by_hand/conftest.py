import pytest
from homework_class import ASSIGNMENT, BY_HAND, Setter


@pytest.fixture
def setter(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    setter = Setter(tmp_path)
    setter.file.write_text(ASSIGNMENT + BY_HAND)
    return setter
