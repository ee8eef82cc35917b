import shutil

import pytest

from ..support import ROOT
from .firmware import NEVER_LOADED, compile_core


@pytest.fixture(scope="session")
def board(tmp_path_factory):
    """A folder with what goes on a board: the compiled core, and the self-check."""
    folder = tmp_path_factory.mktemp("board")
    compile_core(folder / "gdref")
    for name in NEVER_LOADED:
        (folder / "gdref" / f"{name}.mpy").unlink()
    shutil.copy(ROOT / "tests" / "selfcheck.py", folder)
    return folder
