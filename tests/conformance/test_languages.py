"""The Octave and R adapters. `tox -e languages` runs these."""

import json
import os

import pytest

from ..support import ADAPTERS, gdref_command

pytestmark = pytest.mark.skipif(
    not os.environ.get("GDREF_LANGUAGES"), reason="needs Octave and R: see `tox -e languages`"
)
each_language = pytest.mark.parametrize(
    "program, name", [("octave-cli", "adapter.m"), ("Rscript", "adapter.R")]
)


def verdict_on(program, path):
    return json.loads(gdref_command("check", "--json", "--timeout", 20, "--", program, path).stdout)


@each_language
def test_the_documented_adapter_passes(program, name):
    verdict = verdict_on(program, ADAPTERS / name)
    assert (verdict["error"], verdict["passed"], verdict["failed"]) == (None, 8, 0)


@each_language
def test_a_fault_in_it_is_named(tmp_path, program, name):
    source = (ADAPTERS / name).read_text().replace("/ length(y)", "/ (length(y) + 1)")
    (tmp_path / name).write_text(source)
    assert verdict_on(program, tmp_path / name)["diagnoses"] == ["wrong-divisor"]


def test_octaves_fgetl_is_not_taken_for_a_missing_flush(tmp_path):
    source = 'while ischar(fgetl(stdin))\n  disp("gdref: unsupported"); fflush(stdout);\nend\n'
    (tmp_path / "lines.m").write_text(source)
    result = gdref_command("check", "--", "octave-cli", tmp_path / "lines.m")
    assert result.returncode == 2 and "scanf" in result.stderr and "Flush" not in result.stderr
