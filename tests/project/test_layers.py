"""Each layer imports only from those below it."""

import ast
import re
from importlib.util import resolve_name

import pytest

from gdref.cli import __doc__ as COMMAND_MAP
from gdref.conformance import __doc__ as MAP
from gdref.conformance.diagnosis.mistakes import ADVICE
from gdref.conformance.diagnosis.observations import OBSERVATIONS

from ..boards.firmware import NEVER_LOADED
from ..support import ROOT


def imported_by(path):
    package = ".".join(path.relative_to(ROOT).parent.parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def parts_used_by(pattern, package):
    """The modules and folders directly under the package that these files import from."""
    paths = list((ROOT / "gdref").glob(pattern))
    assert paths
    names = {name for path in paths for name in imported_by(path) if name.startswith(package + ".")}
    return {name.removeprefix(package + ".").split(".")[0] for name in names}


@pytest.mark.parametrize(
    "pattern, layers",
    [
        ("cli/**/*.py", {"cli", "conformance", "host"}),
        ("conformance/**/*.py", {"conformance", "host"}),
        ("host/**/*.py", set()),
        ("*[!_].py", set()),
    ],
)
def test_a_layer_imports_only_from_below(pattern, layers):
    assert parts_used_by(pattern, "gdref") & {"cli", "conformance", "host"} == layers


@pytest.mark.parametrize(
    "formula", "hypothesis mse derivatives update descent closed_form scaling".split()
)
def test_a_formula_holds_no_plumbing(formula):
    """It sees no interpreter, column name, pickle, printing or numerator."""
    source = (ROOT / "gdref" / f"{formula}.py").read_text(encoding="utf-8")
    plumbing = r"FULL_PYTHON|TYPE_CHECKING|_names\b|[Pp]ickle|__repr__|\.tops?\b|\.bottoms?\b"
    assert re.findall(plumbing, source) == []
    assert parts_used_by(f"{formula}.py", "gdref").isdisjoint(NEVER_LOADED)


# The parts of the suite, in the order of the map that its docstring holds.
PARTS = re.findall(r"\w+", " ".join(re.findall(r"^    (\w[\w,/ ]*?)(?:  |$)", MAP, re.M)))
WAYS_IN = PARTS[PARTS.index("in_process") :]


def test_the_map_shows_every_part():
    found = {path.stem for path in (ROOT / "gdref" / "conformance").glob("[!_]*")}
    assert sorted(found) == sorted(PARTS)


@pytest.mark.parametrize("part", PARTS)
def test_a_part_of_the_suite_imports_only_from_those_above_it(part):
    is_folder = (ROOT / "gdref" / "conformance" / part).is_dir()
    pattern = f"conformance/{part}/**/*.py" if is_folder else f"conformance/{part}.py"
    used = parts_used_by(pattern, "gdref.conformance") - {part}
    assert used <= set(PARTS[: PARTS.index(part)])
    assert "subjects" not in used or part in WAYS_IN


def test_only_the_diagnosis_names_a_mistake():
    for path in (ROOT / "gdref").rglob("*.py"):
        if "diagnosis" not in path.parts:
            source = path.read_text(encoding="utf-8")
            assert [name for name in [*ADVICE, *OBSERVATIONS] if f'"{name}"' in source] == [], path


COMMAND_FOLDERS = re.findall(r"^    (\w+)/", COMMAND_MAP, re.M)


@pytest.mark.parametrize(
    "folder", [path.name for path in (ROOT / "gdref" / "cli").glob("[!_]*") if path.is_dir()]
)
def test_a_folder_of_the_command_imports_only_from_those_below_it(folder):
    below = COMMAND_FOLDERS[COMMAND_FOLDERS.index(folder) :]
    assert parts_used_by(f"cli/{folder}/*.py", "gdref.cli") <= set(below)
