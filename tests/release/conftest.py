import shutil
from pathlib import Path

import pytest

from support import write

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def _as_the_release_left_it(_isolated):
    """The working directory has the project, and under `written` what the release wrote."""
    shutil.copytree(HERE / "project", ".", dirs_exist_ok=True)
    shutil.copytree(HERE / "written", "written")
    write("ptoverify.toml", "jobs = 1\ncache = false\n")
