"""The core compiles for the oldest firmware that it supports, and can be frozen into firmware."""

import shutil
import sys
from pathlib import Path

import pytest

from ..pages import blocks
from ..support import ROOT, run, tool, vendor, vendor_one_file
from .firmware import output_of

FORMS = "folder", "whole", "board"
SELFCHECKS = f"import selfcheck\nfor form in {FORMS}: selfcheck.run(form)"


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """The core in each of its forms, and the self-check."""
    folder = tmp_path_factory.mktemp("sources")
    vendor(folder / "folder")
    vendor_one_file(folder / "whole.py")
    vendor_one_file(folder / "board.py", "--board")
    shutil.copy(ROOT / "tests" / "selfcheck.py", folder)
    return folder


def oldest_compiler(*arguments, **options):
    pytest.importorskip("mpy_cross", reason="see `tox -e micropython`")
    result = run(sys.executable, "-m", "mpy_cross", *arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_oldest_compiler_takes_every_form(sources, tmp_path):
    assert "MicroPython v1.22." in oldest_compiler("--version")
    (tmp_path / "folder").mkdir()
    for path in sources.rglob("*.py"):
        oldest_compiler(path, "-o", tmp_path / path.relative_to(sources).with_suffix(".mpy"))
    assert output_of("micropython-single", tmp_path, SELFCHECKS).count("checks passed") == 3


def test_the_oldest_compiler_takes_the_examples(tmp_path):
    for example in blocks(ROOT / "docs" / "vendoring.md", "python"):
        (tmp_path / "example.py").write_text(example, encoding="utf-8")
        oldest_compiler("example.py", cwd=tmp_path)


def test_the_oldest_compiler_can_fail(tmp_path):
    (tmp_path / "newer.py").write_text('f"{1}" f"{2}"')
    with pytest.raises(AssertionError, match="SyntaxError"):
        oldest_compiler("newer.py", cwd=tmp_path)


def test_every_form_can_be_frozen(sources, tmp_path):
    source = Path(tool("micropython-single")).parent.parent / "source"
    manifest, build = tmp_path / "manifest.py", tmp_path / "build"
    manifest.write_text(f"freeze({str(sources)!r})")
    made = run(ROOT / ".ci" / "make-micropython", source, build, f"FROZEN_MANIFEST={manifest}")
    assert made.returncode == 0, made.stdout + made.stderr
    output = output_of(build / "micropython", tmp_path, SELFCHECKS, heap="64K")
    assert output.count("checks passed with 24-bit") == 3
