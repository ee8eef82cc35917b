"""A submission is judged as it was submitted: all that its functions need is run, and no more."""

import json
import sys

import pytest

from gdref.conformance.protocol import NoVerdict
from gdref.conformance.subjects.submission.loader import Submission

F = "def f():\n    return K\n"
# Anything that runs leaves a mark here, and so would a call of `train`.
HARM = "import sys\ndef train(*given):\n    sys.harm = True\n    return 9\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    def loaded(*cells, seconds=30):
        """One source is a script, and several are a notebook."""
        path = tmp_path / ("work.py" if len(cells) == 1 else "work.ipynb")
        code = [{"cell_type": "code", "source": cell} for cell in cells]
        path.write_text(cells[0] if len(cells) == 1 else json.dumps({"cells": code}), "utf-8")
        submission = Submission(path, seconds)
        submission.load({"f"})
        assert not sys.harm
        return submission.module

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "harm", False, raising=False)
    yield loaded
    sys.modules.pop("submission", None)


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
        "L = [2]\nimport absent\nabsent.plot(L)\nK = L[0]",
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
def test_what_binds_or_changes_a_global_is_run_and_nothing_else(load, source):
    assert load(f"\N{ZERO WIDTH NO-BREAK SPACE}{HARM}{F}{source}").f() == 2


@pytest.mark.parametrize(
    "source",
    [
        "def f(): return 1\ndef faster(g): return lambda: K * g()\nf = faster(f)\nK = 2",
        "def twice(g): return lambda: 2 * g()\n@twice\ndef f(): return K\nK = 1",
        "data = open('absent')\nclass M:\n    k = 2\n"
        "    def fit(self, rows=data, k=k): return k\nf = M().fit",
        "def f(rate=2, *, name=open('absent')): return rate",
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
    assert load(HARM + source).f() == 2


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
        ([F + "if __name__ == '__main__':\n    K = 2"], "at work.py, line 3, did not run"),
        (["sum = 1 / 0\ndef f(): return sum"], "it needs sum"),
        (["K = 1 / 0\ndef f():\n    try: return K\n    except: return 2"], "it needs K"),
        (["def f(k=1 / 0): return 2 * k"], "the default 1 / 0, but work.py, line 1"),
        (["def f(): return 1\nf = absent(f)"], "it needs f, but work.py, line 2"),
        (["def f(): return 1\n" + COLAB + "# def f():\n#     return 2"], "Colab's export"),
        ([F, "%%time\nJ = 1\nK = 1 / 0"], "work.ipynb, cell 2, line 3 could not run"),
        (["", "def f(:"], "cell 2, line 1 could not run: the cell does not parse"),
        ([F, "%run other.py"], "%run needs IPython"),
    ],
)
def test_there_is_no_verdict_where_a_needed_statement_cannot_run(load, cells, words):
    assert words in reason_for(load(*cells))


def test_a_needed_statement_that_never_ends_is_named(load):
    module = load(F + "K = 0\nwhile True:\n    K += 1", seconds=0.2)
    assert "could not run: it took over 0.2 s" in reason_for(module)


def test_a_name_that_nothing_binds_is_the_functions_own_fault(load):
    with pytest.raises(NameError):
        load(F + "J = 1 / 0").f()
    with pytest.raises(AttributeError, match="does not define g"):
        load(F).g()


def test_a_name_that_is_asked_for_later_is_loaded_in_the_files_order(load):
    module = load(F + "K = 1\nJ = K\nK = 2\ndef g(): return J, m")
    module.m = 3
    assert (module.g(), module.f()) == ((1, 3), 2)
