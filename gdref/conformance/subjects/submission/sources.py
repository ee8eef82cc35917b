"""Turn a script or a notebook into plain Python."""

import ast
import copy
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from importlib.util import decode_source
from itertools import takewhile
from keyword import iskeyword
from pathlib import Path
from typing import Any

from .statements import IMPORTS, Statement

REFUSE = "__gdref_refuse__"  # the loader binds it to a function that raises with its argument
# Any magic that is in neither list is dropped, as it defines no names.
RUN_THEIR_CODE = ("time", "capture", "prun")
BIND_UNKNOWN_NAMES = ("run", "pylab", "store")
# The options of %prun and %time. -D, -l, -s and -T take a value.
MAGIC_OPTIONS = re.compile(r"""^\s*(?:(?:-[rq]*[DlsT] *(?:".*?"|'.*?'|\S+)|-[rq]+|--\S+) +)*""")
MAGIC_LINE = re.compile(r"^[ \t]*(?:\w+ *= *)?(?:%+[a-z]|!(?!=))|^(?:pip3?|conda) install ", re.M)
IPYTHON_IMPORT = re.compile(r"^ *(?:from|import) IPython\b", re.M)
COLAB_MARK = "# Commented out IPython magic to ensure Python compatibility."
COMMENTED_MAGIC = re.compile(r"^# (?:%%(?:time|capture|prun)\b.*(?:\n#.*)*|%time .*)", re.M)
BARE_INSTALL = re.compile(r"^(?=(?:pip3?|conda) install )", re.M)  # IPython adds the % itself
BOUND_NAME = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+) *=)", re.M)


def statements_in(path: Path) -> list[Statement]:
    content = path.read_bytes()
    if not is_notebook(path):
        try:
            return statements(script(decode_source(content), path.name), path.name)
        except SyntaxError as error:
            raise SyntaxError(str(error)) from None  # so that it prints on one line
    sound, broken = [], []
    for place, source in cells_in(content, path.name):
        try:
            # A cell stops at a `raise NotImplementedError` that was left in from the template.
            body = takewhile(lambda node: not isinstance(node, ast.Raise), parsed(source, place))
            sound += statements(body, place)
        except SyntaxError as error:
            reason = f"the cell has a syntax error: {error.msg}"
            broken.append(Statement(place, refused(source, reason, error.lineno or 1)))
    # A broken cell never ran in the notebook. It goes first, so that any other cell overrides it.
    return broken + sound


def statements(body: Iterable[ast.stmt], place: str) -> list[Statement]:
    """`import a, b` becomes two statements, so that a missing package spoils only its own name."""
    found = []
    for node in body:
        if isinstance(node, IMPORTS):
            for alias in node.names:
                single = copy.copy(node)
                single.names = [alias]
                found.append(Statement(place, single))
        else:
            found.append(Statement(place, node))
    return found


def needs_ipython(path: Path) -> bool:
    """Whether the file has magics or imports IPython. This works only if IPython is absent."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # they are about the student's code
            sources = [ast.unparse(statement.node) for statement in statements_in(path)]
    except Exception as error:  # any other error is reported when the file is marked
        return isinstance(error, ImportError)
    return any(map(IPYTHON_IMPORT.search, sources))


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def cells_in(content: bytes, name: str) -> Iterator[tuple[str, str]]:
    try:
        cells = [
            (cell["cell_type"], "".join(cell["source"])) for cell in json.loads(content)["cells"]
        ]
    except (ValueError, LookupError, TypeError) as error:
        raise ValueError(f"it is not a Jupyter notebook of format 4 ({error!r})") from None
    for number, (kind, source) in enumerate(cells, start=1):
        if kind == "code":
            yield f"{name}, cell {number}", source


def script(source: str, place: str) -> list[ast.stmt]:
    if not MAGIC_LINE.search(source):
        ast.parse(source, place)  # an ordinary syntax error is reported without asking IPython
    body = parsed(source, place)
    for magic in COMMENTED_MAGIC.finditer(source) if COLAB_MARK in source else ():
        code = re.sub(r"^# ?(?:%time )?", "", magic[0], flags=re.M)
        reason = f"Colab's export commented out this {magic[0].split()[1]} cell: hand in the .ipynb"
        line = source.count("\n", 0, magic.start()) + 1
        body.insert(sum(node.lineno < line for node in body), refused(code, reason, line))
    return body


def refused(source: str, reason: str, line: int) -> ast.stmt:
    """Replace source that cannot run by a statement that sets the same names, but fails first."""
    names = ["".join(groups) for groups in BOUND_NAME.findall(source)]
    names = [name for name in names if name.isidentifier() and not iskeyword(name)]
    return refusal(" = ".join([*names, "None"]), reason, line)


def refusal(statement: str, reason: str, line: int) -> ast.stmt:
    [node] = ast.parse(f"if {REFUSE}({reason!r}): {statement}").body
    return ast.increment_lineno(node, line - 1)


def parsed(source: str, place: str, first_line: int = 1) -> list[ast.stmt]:
    try:
        tree = ast.parse(source, place)
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager

        manager: Any = TransformerManager()  # type: ignore[no-untyped-call]
        blank = source[: len(source) - len(source.lstrip())].count("\n")  # IPython drops these
        tree = ast.parse(
            "\n" * blank + manager.transform_cell(BARE_INSTALL.sub("%", source)), place
        )
    WithoutMagics(place).visit(ast.increment_lineno(tree, first_line - 1))
    # Some errors, such as a `return` outside any function, show only now.
    compile(tree, place, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    return tree.body


def magic_in(node: ast.expr) -> list[str] | None:
    """The name and the text of a magic, if this is the call that IPython writes for one."""
    if not isinstance(node, ast.Call) or not ast.unparse(node.func).startswith("get_ipython()."):
        return None
    words = [str(argument.value) for argument in node.args if isinstance(argument, ast.Constant)]
    return words if len(words) > 1 else ["!", ""]


class WithoutMagics(ast.NodeTransformer):
    """Replace each magic by the code that it runs, or else by `pass`."""

    def __init__(self, place: str) -> None:
        self.place = place

    def visit_Expr(self, node: ast.Expr) -> list[ast.stmt]:
        magic, body = magic_in(node.value), []
        if magic is None:
            return [node]
        name, line, *cell = magic
        if name in RUN_THEIR_CODE:
            code = cell[0] if cell else MAGIC_OPTIONS.sub("", line)
            body = parsed(code, self.place, first_line=node.lineno + len(cell))
        elif name in BIND_UNKNOWN_NAMES:
            body = [refusal("from unknown import *", f"gdref does not run %{name}", node.lineno)]
        return body or [ast.copy_location(ast.Pass(), node)]

    def visit_Assign(self, node: ast.Assign) -> ast.Assign:
        magic = magic_in(node.value)
        if magic and magic[0] in RUN_THEIR_CODE:
            timed = ast.parse(MAGIC_OPTIONS.sub("", magic[-1]), self.place, "eval")
            node.value = ast.increment_lineno(timed, node.lineno - 1).body
        return node
