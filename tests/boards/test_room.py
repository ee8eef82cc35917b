"""The core fits a board's flash, its heap and a thread's stack."""

import pytest

from .firmware import DESKTOP, FORMS, compiled_size, install_folder, output_of

# rp2's default, less what it keeps back to recover from an overflow, and its stack check's margin.
THREAD_STACK = 4096 - 512 - 256
PORT_STACK = 40000  # where the 32-bit Unix port raises its error
STREAM = """
import gdref

for name in gdref.__all__:
    getattr(gdref, name)
moments = gdref.Moments()
for i in range(100000):
    x = [i * 37 % 101 / 7, i % 53 * (i % 53) % 53 / 9, i / 10000]
    moments.add(x, 2 * x[0] - 3 * x[1] + x[2] / 4 + 5 + (i % 2 - 0.5))
for solve in gdref.least_squares, gdref.fit, lambda m: gdref.descend(m, alpha=0.015, steps=9000):
    line = solve(moments)
    print(*line.w, line.b)
"""
FIRST_CALL = """
import micropython
import gdref

def thread():
    xs, ys = [[1.5, 2, 3], [2, 1, 4], [4, 4.5, 8], [7, 1, 14], [0.1, 0, 0.2]], [1, 2, 4, 3.5, 0]
    print(gdref.{call})

def use_up_the_stack():
    return use_up_the_stack() if micropython.stack_use() < {used} else thread()

use_up_the_stack()
"""


@pytest.mark.parametrize("form, kilobytes", [("file", 32), ("folder", 46)])
def test_the_compiled_size(tmp_path, form, kilobytes):
    FORMS[form](tmp_path)
    assert compiled_size(tmp_path) <= kilobytes * 1024


@pytest.mark.parametrize(
    "build, heap",
    [("micropython-single", size) for size in range(72, 113, 8)]
    + [("micropython-flushing", 72), ("micropython-short", 72), (DESKTOP, 112)],
)
def test_every_name_and_a_long_stream_fit_the_heap(board, build, heap):
    lines = output_of(build, board, STREAM, heap=f"{heap}K").splitlines()
    assert len(lines) == 3 and lines[0] == lines[1]
    for line in lines:
        assert list(map(float, line.split())) == pytest.approx([2, -3, 0.25, 5], abs=2e-3)


@pytest.mark.parametrize(
    "call",
    [
        "fit(xs, ys)",
        "least_squares(xs, ys)",
        "fit(gdref.Moments(xs, ys) - gdref.Moments(xs[:1], ys[:1]))",
        "Moments(xs, ys).remove(xs[0], ys[0])",
        "Moments.from_text(gdref.Moments(xs, ys).to_text())",
        "descend(xs, ys, alpha=0.02, steps=9000).status",
        "descend(xs, ys, alpha=0.03, steps=9).status",
        "descend(xs, ys, alpha=0.04, steps=9, update='sequential').status",
    ],
)
def test_a_first_call_fits_a_thread_s_stack(board, call):
    script = FIRST_CALL.format(call=call, used=PORT_STACK - THREAD_STACK)
    assert output_of("micropython-single", board, script)


def test_the_stack_test_can_fail(board):
    with pytest.raises(AssertionError, match="recursion"):
        script = FIRST_CALL.format(call="fit(xs, ys)", used=PORT_STACK - THREAD_STACK // 2)
        output_of("micropython-single", board, script)


def test_the_folder_loads_only_what_is_needed(tmp_path):
    install_folder(tmp_path)
    script = "import gdref, sys; gdref.predict; print(*sys.modules)"
    loaded = output_of("micropython-single", tmp_path, script).split()
    assert "gdref.hypothesis" in loaded and "gdref.moments" not in loaded
