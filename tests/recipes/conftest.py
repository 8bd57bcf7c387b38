import pytest


@pytest.fixture
def project(tmp_path):
    (tmp_path / "my shop").mkdir()
    return tmp_path / "my shop"
