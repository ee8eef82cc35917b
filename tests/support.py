import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SUBJECTS = ROOT / "tests" / "subjects"
ADAPTERS = ROOT / "docs" / "adapters"
CORE = sorted(path for path in (ROOT / "gdref").glob("*.py") if path.name != "__main__.py")


def run(*command, env=None, **options):
    env = {**os.environ, "PYTHONPATH": str(ROOT), **(env or {})}
    words = list(map(str, command))
    return subprocess.run(
        words, capture_output=True, encoding="utf-8", env=env, timeout=200, **options
    )


def gdref_command(*arguments, **options):
    return run(sys.executable, "-m", "gdref", *arguments, **options)


def tool(name):
    """The path of a program. Where it is absent the test skips, except in CI."""
    path = shutil.which(name)
    if not path:
        (pytest.fail if os.environ.get("GDREF_REQUIRE_TOOLS") else pytest.skip)(f"needs {name}")
    return path


def vendor(folder):
    folder.mkdir(parents=True)
    for path in CORE:
        shutil.copy(path, folder)


def vendor_with_floats_of(bits, folder):
    """A copy that rounds as on a board, though its floats are this interpreter's."""
    vendor(folder)
    path = folder / "_portable.py"
    source = path.read_text(encoding="utf-8").replace("= measure_floats()", f"= {bits}, 128, True")
    path.write_text(source, encoding="utf-8")


def vendor_one_file(path, *flags):
    result = gdref_command("vendor", path, *flags)
    assert result.returncode == 0, result.stderr
