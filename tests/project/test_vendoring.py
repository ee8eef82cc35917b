import ast
import math
import shutil
import struct
import sys
import tarfile
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

import gdref
from gdref import _portable as portable

from .. import selfcheck
from ..core import oracle
from ..support import CORE, ROOT, run, vendor, vendor_with_floats_of

SELFCHECK = ROOT / "tests" / "selfcheck.py"


@pytest.mark.parametrize("zipped", [False, True])
def test_a_copy_works_under_any_name_with_no_site_packages(tmp_path, zipped):
    home = tmp_path / "home"
    vendor(home / "deep" / "er" / "lines")
    for folder in home / "deep", home / "deep" / "er":
        (folder / "__init__.py").touch()
    shutil.copy(SELFCHECK, home)
    path = shutil.make_archive(tmp_path / "bundle", "zip", home) if zipped else str(home)
    code = (
        "import sys; sys.path.append(sys.argv[1]); import selfcheck; selfcheck.run('deep.er.lines')"
    )
    result = run(sys.executable, "-I", "-S", "-c", code, path, cwd=tmp_path)
    assert "checks passed" in result.stdout, result.stderr


def test_the_selfcheck_covers_every_function_and_notices_one_bit(monkeypatch):
    functions = {name for name in gdref.__all__ if name.islower()}
    assert {name for name, _ in selfcheck.results(gdref)} == functions | {"Moments"}
    right = gdref.best_intercept
    monkeypatch.setattr("gdref.best_intercept", lambda *a: math.nextafter(right(*a), 0))
    with pytest.raises(AssertionError, match="best_intercept"):
        selfcheck.run()


def test_the_core_imports_little_and_does_no_io():
    allowed = {"collections", "gc", "math"}
    allowed |= set("_thread collections.abc decimal itertools keyword operator re typing".split())
    imported, names = set(), set()
    for path in CORE:
        tree = ast.parse(path.read_text(encoding="utf-8"))
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                imported.add("." * node.level + node.module)
            elif isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.Name):
                names.add(node.id)
    assert imported - {f".{path.stem}" for path in CORE} == allowed
    assert not names & {"open", "print", "input", "exec", "eval"}


def float32_at(index):
    """The non-negative float32s in order, and then 2^128 in infinity's place."""
    return Fraction(
        2**128 if index == 0x7F800000 else struct.unpack("f", struct.pack("I", index))[0]
    )


@given(
    st.one_of(
        st.integers(0, 0x7F7FFFFF),
        st.sampled_from([0, 1, 0x7FFFFF, 0x800000, 0x3F7FFFFF, 0x7F7FFFFF]),
    ),
    st.sampled_from(
        [
            0,
            Fraction(1, 2),
            Fraction(1, 2) + Fraction(1, 3**99),
            Fraction(1, 2) - Fraction(1, 3**99),
        ]
    )
    | st.fractions(0, 1),
    st.sampled_from([1, -1]),
    st.sampled_from([1, 3, 10**30]),
)
def test_rounding_at_24_bits(index, share, sign, common):
    """[ROUND-1] The oracle is the bit pattern's order: a value lies between two neighbours."""
    low, high = float32_at(index), float32_at(index + 1)
    value = sign * (low + share * (high - low))
    nearest = high if share > Fraction(1, 2) or (share == Fraction(1, 2) and index % 2) else low
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(portable, "BITS", 24)
        patch.setattr(portable, "MAX_EXPONENT", 128)
        patch.setattr(portable, "LOWEST_PLACE", -149)
        found = portable.nearest(value.numerator * common, value.denominator * common)
    assert repr(found) == repr(sign * math.inf if nearest == 2**128 else float(sign * nearest))


@given(st.integers(-(2**70), 2**70), st.integers(1, 2**70), st.integers(-1150, 1100))
def test_rounding_at_53_bits_without_the_interpreter_s_help(top, bottom, shift):
    value = Fraction(top, bottom) * Fraction(2) ** shift
    assert repr(portable.nearest(value.numerator, value.denominator)) == repr(oracle.rounded(value))


def test_sensor_readings_with_the_core_set_to_32_bits(tmp_path):
    vendor_with_floats_of(24, tmp_path / "narrow")
    code = """
import struct
import narrow as gdref
single = lambda x: struct.unpack("f", struct.pack("f", x))[0]
times, readings = [1700000000 + 60 * i for i in range(100)], [20 + 3 * i for i in range(100)]
for solve in gdref.fit, gdref.least_squares:
    try:
        solve(times, readings)
    except gdref.PrecisionLost as lost:
        line = solve([t - lost.offset for t in times], readings)
        print(lost.result.w == line.w == [single(0.05)], lost.offset, line.b)
"""
    assert run(sys.executable, "-c", code, cwd=tmp_path).stdout == "True 1700002970 168.5\n" * 2


def test_division_is_the_interpreter_s_only_if_that_rounds_once():
    source = (ROOT / "gdref" / "_portable.py").read_text(encoding="utf-8")
    for rounds_twice in False, True:
        names = {}
        with pytest.MonkeyPatch.context() as patch:
            if rounds_twice:
                patch.setattr("operator.truediv", lambda top, bottom: float(top) / float(bottom))
            exec(source, names)
        assert (names["divide"] is names["nearest"]) == rounds_twice


def test_a_board_loads_every_module_after_those_that_it_imports():
    def body(name):
        return ast.parse((ROOT / "gdref" / f"{name}.py").read_text(encoding="utf-8")).body

    [order] = [n.value.value for n in ast.walk(body("__init__")[-1]) if is_load_order(n)]
    loaded = ["_portable"]
    for name in order.split():
        imports = {n.module for n in body(name) if isinstance(n, ast.ImportFrom) and n.level}
        assert imports <= set(loaded), name
        loaded.append(name)
    assert {getattr(gdref, name).__module__.split(".")[1] for name in gdref.__all__} <= set(loaded)


def is_load_order(node):
    return isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "_LOAD_ORDER"


def test_the_source_distribution_holds_the_selfcheck_the_tests_and_the_docs(tmp_path):
    backend = pytest.importorskip("flit_core.buildapi", reason="see `tox -e test`")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        name = backend.build_sdist(tmp_path)
    with tarfile.open(tmp_path / name) as archive:
        held = {path.split("/", 1)[1] for path in archive.getnames()}
    assert {
        "tests/selfcheck.py",
        "tests/core/test_headline_properties.py",
        "docs/spec.md",
        "tox.ini",
    } <= held
    assert not [path for path in held if path.endswith(".pyc")]
