import shutil

import pytest

from ..support import ROOT
from .firmware import FORMS


@pytest.fixture(scope="session", params=FORMS)
def board(request, tmp_path_factory):
    """A folder with what goes on a board: the compiled core, and the self-check."""
    folder = tmp_path_factory.mktemp("board")
    FORMS[request.param](folder)
    shutil.copy(ROOT / "tests" / "selfcheck.py", folder)
    return folder
