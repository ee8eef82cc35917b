"""`gdref vendor` writes the core as one module."""

import ast
import builtins
import re
import shutil
import sys
from collections import defaultdict

import pytest

import gdref
from gdref.cli.main import main
from gdref.cli.vendor.edits import edited
from gdref.cli.vendor.joining import drop_full_python

from ..boards.firmware import NEVER_LOADED
from ..support import CORE, ROOT, run, vendor_one_file

FORMS = {"whole": [], "board": ["--board"]}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A folder with whole.py and board.py."""
    folder = tmp_path_factory.mktemp("made")
    for form, flags in FORMS.items():
        vendor_one_file(folder / f"{form}.py", *flags)
    return folder


def text_of(path):
    return path.read_text(encoding="utf-8")


def names_in(tree, use):
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def output_of(code, folder):
    """With nothing but the folder and the standard library to import from."""
    start = "import sys; sys.path.append('.')\n"
    result = run(sys.executable, "-I", "-S", "-c", start + code, cwd=folder)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("form", FORMS)
def test_it_passes_the_selfcheck_alone(made, form):
    shutil.copy(ROOT / "tests" / "selfcheck.py", made)
    assert "checks passed" in output_of(f"import selfcheck; selfcheck.run({form!r})", made)


@pytest.mark.parametrize("form", FORMS)
def test_it_says_what_it_is(made, form):
    title, version, command = text_of(made / f"{form}.py").splitlines()[:3]
    assert title == "# gdref in one file: linear regression by gradient descent."
    assert gdref.__version__ in version
    assert command == " ".join([f"# Made by: gdref vendor {form}.py", *FORMS[form]])
    facts = output_of(
        f"import {form} as m; print(ascii([m.__version__, m.__all__, m.__doc__]))", made
    )
    assert ast.literal_eval(facts) == [gdref.__version__, gdref.__all__, gdref.__doc__]


def test_it_keeps_every_line_but_the_imports_of_siblings(made):
    kept = {line.strip() for line in text_of(made / "whole.py").splitlines()}
    for path in CORE:
        if path.stem != "__init__":
            source = re.sub(r"from \.\w+ import (\([^)]*\)|.*)", "", text_of(path))
            assert {line.strip() for line in source.splitlines()} <= kept


def test_a_board_s_file_leaves_out_what_boards_never_load(made):
    whole, board = (
        set(re.findall(r"^# ==== (\w+)", text_of(made / f"{f}.py"), re.M)) for f in FORMS
    )
    assert whole == {path.stem for path in CORE} - {"__init__"}
    assert whole - board == NEVER_LOADED
    assert "FULL_PYTHON" not in names_in(ast.parse(text_of(made / "board.py")), ast.Load)


@pytest.mark.parametrize(
    "source, left",
    [
        ("if FULL_PYTHON:\n    a\nb", "b"),
        ("if FULL_PYTHON and a:\n    b\nelse:\n    # why\n    c", "# why\nc"),
        ("if FULL_PYTHON:\n    a\nelif b:\n    c", "if b:\n    c"),
        ("if a:\n    b\nelif FULL_PYTHON:\n    c\nelse:\n    d", "if a:\n    b\nelse:\n    d"),
        ("θ = a if FULL_PYTHON else λ if b else c  # why", "θ = λ if b else c  # why"),
        ("if TYPE_CHECKING or FULL_PYTHON:\n    a", "if TYPE_CHECKING:\n    a"),
        ("if TYPE_CHECKING or FULL_PYTHON:\n    from .a import b\nc", "c"),
        ("if a or FULL_PYTHON:\n    b", "if a or FULL_PYTHON:\n    b"),
    ],
)
def test_what_is_left_with_no_full_python(source, left):
    assert edited(source, drop_full_python) == left


@pytest.mark.parametrize("form", FORMS)
def test_a_bare_clone_gives_the_same_bytes(made, form, tmp_path):
    shutil.copytree(ROOT / "gdref", tmp_path / "gdref")
    out = tmp_path / "deep" / "er" / f"{form}.py"
    command = sys.executable, "-S", "-m", "gdref", "vendor", out, *FORMS[form]
    result = run(*command, cwd=tmp_path, env={"PYTHONPATH": "", "LC_ALL": "C", "PYTHONUTF8": "0"})
    assert result.stdout == f"wrote gdref {gdref.__version__} to {out}\n", result.stderr
    assert out.read_bytes() == (made / out.name).read_bytes()


def test_it_replaces_its_own_file(made, tmp_path):
    older = text_of(made / "board.py").replace(gdref.__version__, "0.0.1").replace("\n", "\r\n")
    (tmp_path / "whole.py").write_bytes(older.encode())
    assert main(["vendor", str(tmp_path / "whole.py")]) == 0
    assert (tmp_path / "whole.py").read_bytes() == (made / "whole.py").read_bytes()


@pytest.mark.parametrize("content", [b"", b"import gdref\n", b"# gdref vendor a.py\n", b"\xff\xfe"])
def test_it_refuses_to_overwrite_any_other(tmp_path, capsys, content):
    (tmp_path / "mine.py").write_bytes(content)
    assert main(["vendor", str(tmp_path / "mine.py")]) == 2
    assert "mine.py was not made by `gdref vendor`" in capsys.readouterr().err
    assert (tmp_path / "mine.py").read_bytes() == content


@pytest.mark.parametrize("name, cause", [("lines", "ends in .py"), ("folder.py", "was not made")])
def test_it_refuses_what_is_no_module(tmp_path, capsys, name, cause):
    (tmp_path / "folder.py").mkdir()
    assert main(["vendor", str(tmp_path / name)]) == 2
    assert cause in capsys.readouterr().err
    assert [path.name for path in tmp_path.rglob("*")] == ["folder.py"]


@pytest.mark.parametrize("name", ["my-lines", "a.b", "1x", "class", "lines", "größe", "match"])
def test_any_name_serves_and_it_says_if_import_cannot_take_it(tmp_path, capsys, monkeypatch, name):
    monkeypatch.setattr("gdref.cli.vendor_command.one_module", lambda for_board: "")  # for speed
    assert main(["vendor", str(tmp_path / f"{name}.py")]) == 0
    imported = run(sys.executable, "-S", "-c", f"import {name}", cwd=tmp_path)
    assert ("cannot take the name" in capsys.readouterr().out) == (imported.returncode != 0)


@pytest.mark.parametrize("form", FORMS)
def test_a_file_that_hides_the_package_says_so(made, form, tmp_path):
    shutil.copy(made / f"{form}.py", tmp_path / "gdref.py")
    command = sys.executable, "-m", "gdref", "vendor", "gdref.py"
    result = run(*command, cwd=tmp_path, env={"PYTHONPATH": str(ROOT)})
    assert result.returncode == 1 and "run gdref from another folder" in result.stderr
    pasted = "exec(open('gdref.py', encoding='utf-8').read()); print(predict([1], 2, 3))"
    assert output_of(pasted, tmp_path) == "[5.0]\n"


def test_a_board_s_file_takes_no_mapping_or_set(made):
    code = """
import board, collections, types
keys = {1: 7, 2: 9}
for xs in keys, collections.UserDict(keys), types.MappingProxyType(keys), frozenset(keys):
    try:
        board.fit(xs, [3, 5])
    except board.InvalidInput as error:
        print(error)
print(board.predict([collections.namedtuple("Row", "keys columns")(1, 2)], [1, 1], 0))
"""
    *refusals, prediction = output_of(code, made).splitlines()
    assert [line.split(",")[0] for line in refusals] == ["xs must be a sequence in order"] * 4
    assert prediction == "[3.0]"


def test_a_line_break_in_the_name_stays_in_the_comment(tmp_path):
    path = tmp_path / "two\nlines.py"
    assert main(["vendor", str(path)]) == 0
    assert text_of(path).splitlines()[2] == r"# Made by: gdref vendor 'two\nlines.py'"


@pytest.mark.parametrize("form", FORMS)
def test_a_pickle_opens_under_the_name_that_wrote_it(made, form):
    code = f"""
import pickle, {form} as m
moments = m.Moments([1, 2, 4], [3, 5, 9])
again, line, scaler = pickle.loads(pickle.dumps([moments, m.fit(moments), m.min_max([1, 3])]))
print(again == moments, line.w, scaler)
"""
    assert output_of(code, made) == "True [2.0] Scaler(centers=[1.0], spreads=[2.0])\n"


def bindings(statements, module):
    """Each top-level name, and where its value comes from: None if that is a sibling."""
    for node in statements:
        if isinstance(node, ast.If):
            yield from bindings(node.body + node.orelse, module)
        elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            yield node.name, module
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                name = alias.asname or alias.name
                if not getattr(node, "level", 0):
                    yield name, f"{getattr(node, 'module', '')}.{alias.name}"
                else:
                    yield name, None if name == alias.name else module
        else:
            yield from ((name, module) for name in names_in(node, ast.Store))


def test_the_core_s_top_level_names_do_not_clash():
    """In one file, they share one namespace."""
    meanings = defaultdict(set, {name: {"builtins"} for name in dir(builtins)})
    for path in CORE:
        own = {}
        for name, origin in bindings(ast.parse(text_of(path)).body, path.stem):
            meanings[name].add(own.setdefault(name, origin))  # a later one stands in on boards
    assert {name: found for name, found in meanings.items() if len(found - {None}) > 1} == {}
