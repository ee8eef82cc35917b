"""The rule for loading a submission: what is run, and where there is no verdict."""

import json
import sys

import pytest

from gdref.conformance.protocol import NoVerdict
from gdref.conformance.subjects.submission.loader import Submission

F = "def f():\n    return K\n"
TRAIN = "def train(*given):\n    return 9\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    def loaded(*cells, seconds=30, checked=("f",)):
        """One source is a script, and several are a notebook."""
        path = tmp_path / ("work.py" if len(cells) == 1 else "work.ipynb")
        code = [{"cell_type": "code", "source": cell} for cell in cells]
        path.write_text(cells[0] if len(cells) == 1 else json.dumps({"cells": code}), "utf-8")
        submission = Submission(path, set(checked), seconds, teachers=[])
        submission.load()
        return submission.module

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield loaded
    sys.modules.pop("submission", None)


@pytest.mark.parametrize(
    "source, is_all_run",
    [
        ("def f(): return 2", False),
        ("import absent, math\ndef g(): return math.sqrt(4)\ndef f(): return g()", False),
        ("from math import *\ndef f(): return sqrt(4)", False),
        ("from absent import *\ndef f(): return len('ab')", False),
        ("w = 1\ndef f(x: int = 1) -> int:\n    w = [2]\n    w.sort()\n    return w[0]", False),
        ("def f(): return 1\ndef f(): return 2\ndef plot(): return w\nw = f()", False),
        ("K = 2\n" + F, True),
        ("class C: k = 2\ndef f(): return C.k", True),
        ("import functools\n@functools.cache\ndef f(): return 2", True),
        ("def f(): return f.k\nf.k = 2", True),
        ("import absent\ndef f(k=2): return k or absent", True),
        ("import random\nrandom.seed(1)\ndef f(): return random.choice([2])", True),
        ("import sys\nsys.path.append('lib')\ndef f(): return 2", True),
        ("import math\ndef f(): return eval('math.sqrt(4)')", True),
    ],
)
def test_the_whole_file_is_run_only_if_its_functions_need_more(load, tmp_path, source, is_all_run):
    assert load(source + "\nopen('ran', 'w').close()").f() == 2
    assert (tmp_path / "ran").exists() == is_all_run


def reason_for(module):
    with pytest.raises(NoVerdict) as caught, NoVerdict.kept():
        module.f()
    return str(caught.value)


@pytest.mark.parametrize(
    "source",
    [
        "K = 1\nK *= 2",
        "K = 4\nK /= 2",
        "K = train()\nK = 2",
        "J = 2\nK = J\nJ = train()",
        "K = 0\nfor i in range(5):\n    train()\n    K += 1\n    if i == 1:\n        break",
        "K = J = 0\nwhile K < 2:\n    K = J\n    J += 1\n    train(K)",
        "K = 1\nif len('a'):\n    K = 2\n    train()\nelse:\n    K = 3",
        "K = 2\nif __name__ == '__main__':\n    K = train()",
        "try:\n    import absent\n    K = 1\nexcept ImportError:\n    train()\n    K = 2",
        "try:\n    K = 2\n    train()\nexcept Exception:\n    pass",
        "import contextlib\nwith contextlib.nullcontext(2) as K:\n    train()",
        "K = 1\ndef setup():\n    global K\n    K = 2\ndef main(): setup()\nmain()",
        "L = [1]\nL.append(1)\nK = sum(L)\nprint(train(L, f()))",
        "L = [1]\nM = L\nM[0] = 2\nK = L[0]",
        "T = [[1]]\nfor row in T:\n    row[0] = 2\nK = T[0][0]",
        "L = [2, 1]\nlast = L.pop()\nK = L[-1]",
        "def double(values, other):\n    values[0] *= 2\nL = [1]\ndouble(L, 0)\nK = L[0]",
        "K = 1\nclass T:\n    def go(self):\n        global K\n        K = 2\nt = T()\nt.go()",
        "A, B = [1], [1]\nfor c in A, B:\n    c[0] = 2\nK = A[0]",
        "L = []\n[L.append(1) for _ in 'ab']\nK = len(L)",
        "import heapq\nL = [3]\nheapq.heappush(L, 2)\nK = L[0]",
        "A = bytearray(1)\nv = memoryview(A)[:1]\nv[0] = 2\nK = A[0]",
        "class C:\n    def make(self): self.k = 2\nc = C()\n_ = c.make()\nK = c.k",
        "K = 2\nimport absent\nabsent.plot(K)",
        "from math import sqrt\nsqrt(absent)\nK = sqrt(4)",
        "import math\nmath.sqrt(absent)\nK = math.sqrt(4)",
        "K = 2\nawait train()",
        "K = 1\nglobals()['K'] = 2",
        "K = 1\nglobals().update(K=2)",
        "K = 1\nexec('K = 2')",
        "import random\nrandom.seed(int(absent))\nK = random.choice([2])",
        "class C: k = 1\nsetattr(C, 'k', 2)\nK = C.k",
        "import absent, math\nK = math.sqrt(4)\nmath.sqrt(train())",
        "from math import *\nK = sqrt(4)",
        "from absent import *\nK = 2",
        "import random\nrandom.seed(1)\nK = 2 * (random.random() == random.Random(1).random())",
        "w = train()\nK = sum([w for w in (1, 1)])",
        "(K := 2)\nname = input()\nsys.exit()",
        "K: train() = (7\n% 5)",
        "K = 2\n!ls\n%matplotlib inline\npip install numpy",
        "get_ipython().run_cell_magic('time', '', 'K = 2\\ntrain()')",
    ],
)
def test_a_global_has_the_value_that_python_gives_it(load, source):
    assert load(f"\N{ZERO WIDTH NO-BREAK SPACE}{TRAIN}{F}{source}").f() == 2


@pytest.mark.parametrize(
    "source",
    [
        "def f(): return 1\ndef faster(g): return lambda: K * g()\nf = faster(f)\nK = 2",
        "def twice(g): return lambda: 2 * g()\n@twice\ndef f(): return K\nK = 1",
        "class M:\n    k = 2\n    def fit(self, k=k): return k\nf = M().fit",
        "log = [2]\ndef f(x=0):\n    log.append(x)\n    return log[0]\nf(absent)",
        "C = {'k': 1}\ndef f(c=C): return c['k']\nC['k'] = 2",
        "log = []\ndef f(n=1):\n    log.append(n > 1 and train())\n    return 2\nf(9)\nw = f(9)",
        "X = [2]\ndef f(): return X[0]\nw = train(f())\nprint(X, w)",
        "ALL = {}\ndef add(g): ALL['g'] = g\n@add\ndef g(): return 2\ndef f(): return ALL['g']()",
        "class M:\n    def k(self): return 1\ndef to(c): return lambda g: setattr(c, 'k', g)\n"
        "@to(M)\ndef k(self): return 2\ndef f(): return M().k()",
        "import functools\n@functools.singledispatch\ndef g(x): return 1\n"
        "@g.register(int)\ndef _(x): return 2\ndef f(): return g(0)",
        "import math\nK = 4\ndef f(): return eval('math.sqrt(K)')",
        "def f(): return train()\ndef f(): return 2\ndef plot(): return w\nw = train()",
    ],
)
def test_a_function_is_loaded_as_the_file_leaves_it(load, source):
    assert load(TRAIN + source).f() == 2


@pytest.mark.parametrize(
    "cell",
    [
        "%%script false\nK = 2\n",
        "%%writefile other.py\nK = 2\n",
        "%%timeit\nK = 2\n",
        "%timeit K = 2",
        "%%bash\nK=2\nls -l | wc x",
        "K = 2\ndef broken(:",
        "raise NotImplementedError\nK = 2",
        "f?",
    ],
)
def test_a_cell_that_defines_nothing_in_a_notebook_defines_nothing_here(load, cell):
    assert load(F, "K = 1", cell).f() == 1


@pytest.mark.parametrize(
    "cell",
    [
        "    J = 1\n    K = J + 1",
        ">>> for J in [2]:\n...     K = J",
        "!pip install \\\n    numpy\nK = 2",
        "%time K = 2",
        "K = %time 1 + 1",
        "%%time\n%ls\nK = 2",
        "%%capture out\nK = 2",
        "%%prun -s cumulative\nK = 2",
        "K = 2\n%prun -s cumulative f()",
        "%prun -q -l 5 -T 'a b.txt' -scalls K = 2",
        "K = %time --no-raise-error -1 + 3",
        "def f():\n    display(K, clear=True)\n    return 2",
        "if __name__ == '__main__':\n    K = 2",
        "def f():\n    !echo\n    %time k = 2\n    return k",
    ],
)
def test_a_cell_that_ipython_runs_is_run(load, cell):
    assert load(F, "K = 1", cell).f() == 2


COLAB = "# Commented out IPython magic to ensure Python compatibility.\n# %%time\n"


@pytest.mark.parametrize(
    "cells, words",
    [
        ([F + "K = 1\nK *= len(open('absent'))"], "work.py, line 4 could not run: FileNotFound"),
        ([F + "J = 1 / 0\nK = J + 1"], "it needs K, but work.py, line 3 could not run: Zero"),
        ([F + "K = []\nfor _ in 'a':\n    K.append(1 / 0)"], "line 5"),
        ([F + "import absent as K"], "No module named 'absent'"),
        ([F + "from absent import *"], "line 3"),
        ([F + "if __name__ == '__main__':\n    K = 2"], "work.py, line 3 did not set it"),
        ([F + "def main():\n    global K\n    K = 2"], "work.py, line 3 did not set it"),
        ([F + "K = 1\ndef g():\n    global K\n    K = 1 / 0\ng()"], "line 7 could not run"),
        ([F + "import heapq\nK = []\nheapq.heappush(K, absent)"], "line 5 could not run"),
        ([F + "K = []\ndef fill(): K.extend(absent)\nfill()"], "line 5 could not run"),
        (["class C: k = 1\nC.k = absent\ndef f(): return C.k"], "line 2 could not run"),
        ([F + "exec(open('absent').read())"], "line 3 could not run"),
        ([F, "K = 1", "K = await absent()"], "cell 3, line 1 could not run"),
        ([F + "while True:\n    try: K = input()\n    except: pass"], "it waits for input"),
        (["from absent import *"], "does not define f, and work.py, line 1 could not run"),
        (["sum = 1 / 0\ndef f(): return sum"], "it needs sum"),
        (
            ["K = 1 / 0\ndef f():\n    try: return K\n    except BaseException: return 2"],
            "it needs K",
        ),
        (["def f(k=1 / 0): return 2 * k"], "it needs f, but work.py, line 1"),
        (["def f(): return 1\nf = absent(f)"], "it needs f, but work.py, line 2"),
        (["def f(): return 1\n" + COLAB + "# def f():\n#     return 2"], "Colab's export"),
        ([F, "%%time\nJ = 1\nK = 1 / 0"], "work.ipynb, cell 2, line 3 could not run"),
        (["", "def f(:"], "cell 2, line 1 could not run: the cell has a syntax error"),
        ([F, "%run other.py"], "gdref does not run %run"),
    ],
)
def test_there_is_no_verdict_where_a_needed_statement_cannot_run(load, cells, words):
    assert words in reason_for(load(*cells))


@pytest.mark.parametrize("body", ["K += 1", "try: K += sum(range(9999))\n    except: pass"])
def test_a_needed_statement_that_never_ends_is_named(load, body):
    module = load(F + f"K = 0\nwhile True:\n    {body}", seconds=0.2)
    assert "could not run: it took over 0.2 s" in reason_for(module)


@pytest.mark.parametrize(
    "source",
    [
        F + "J = 1 / 0",
        "def f():\n    global K\n    K += 1",
        "def g(): history.append(1)\ndef f(): g()",
    ],
)
def test_a_name_that_nothing_binds_is_the_functions_own_fault(load, source):
    with pytest.raises(NameError):
        load(source).f()


@pytest.mark.parametrize("name", ["'data/k.txt'", "os.path.join('data', 'k.txt')"])
def test_a_file_that_the_code_names_is_copied_in(load, tmp_path, monkeypatch, name):
    for folder in "data", "scratch":
        (tmp_path / folder).mkdir()
    (tmp_path / "data/k.txt").write_text("2")
    monkeypatch.chdir(tmp_path / "scratch")
    assert load(F + f"import os, pathlib\nK = int(pathlib.Path({name}).read_text())").f() == 2


def test_every_missing_function_is_named(load):
    with pytest.raises(AttributeError, match="does not define g or h$"):
        load(F, checked=["f", "g", "h"]).h()


@pytest.mark.parametrize(
    "source",
    [
        "def f(x: Absent = 2) -> Absent: return x",
        "lazy from math import sqrt\ndef f(): return sqrt(4)",
    ],
)
def test_what_python_defers_is_deferred(load, source):
    assert load(source).f() == 2
