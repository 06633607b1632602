import pytest

from support import from_environment


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """Each test has its own working directory and cache, and sees the traceback of a crash."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PTOVERIFY_CACHE", str(tmp_path / ".cache"))
    monkeypatch.setenv("PTOVERIFY_DEBUG", "1")


@pytest.fixture
def pto_spec():
    return from_environment("PTO_SPEC", "a checkout of PTO-ISA/pto-spec at e599a3d3")


@pytest.fixture
def aslref():
    return from_environment("ASLREF", "an ASLRef binary")


@pytest.fixture
def aslref_tests():
    return from_environment("ASLREF_TESTS", "herdtools7's asllib/tests at 0b6e0906")
