"""Each layer imports only from those below it."""

import ast
from importlib.util import resolve_name

import pytest

from ..support import ROOT


def imported_by(path):
    package = ".".join(path.relative_to(ROOT).parent.parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def layers_used_by(pattern):
    names = {name for path in (ROOT / "gdref").glob(pattern) for name in imported_by(path)}
    used = {name.split(".")[1] for name in names if name.startswith("gdref.")}
    return used & {"cli", "conformance", "host"}


@pytest.mark.parametrize(
    "pattern, layers",
    [
        ("cli/**/*.py", {"cli", "conformance", "host"}),
        ("conformance/**/*.py", {"conformance", "host"}),
        ("host/**/*.py", set()),
    ],
)
def test_a_layer_imports_only_from_below(pattern, layers):
    assert layers_used_by(pattern) == layers
