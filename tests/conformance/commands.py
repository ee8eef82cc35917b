"""Run the command in this process, for the tests that are not about its own process."""

import contextlib
import io
import os
from subprocess import CompletedProcess

from gdref.cli.main import main


def gdref_here(*arguments, cwd="."):
    out, err, before = io.StringIO(), io.StringIO(), os.getcwd()
    os.chdir(cwd)
    try:
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            status = main(list(map(str, arguments)))
    except SystemExit as leaving:  # argparse's way out
        status = leaving.code
    finally:
        os.chdir(before)
    return CompletedProcess(arguments, status, out.getvalue(), err.getvalue())
