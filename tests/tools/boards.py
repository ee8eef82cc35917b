"""Measure the core on 32-bit MicroPython. Run by `tox -e benchmark_boards`."""

import tempfile
from pathlib import Path

from tests.boards.firmware import FORMS, compiled_size, output_of

TIMES = """
import gc, time
import gdref

class Welford:
    def __init__(self):
        self.m, self.x, self.y, self.xx, self.xy = 0, 0.0, 0.0, 0.0, 0.0

    def add(self, x, y):
        self.m += 1
        gap = x - self.x
        self.x += gap / self.m
        self.y += (y - self.y) / self.m
        self.xx += gap * (x - self.x)
        self.xy += gap * (y - self.y)

ROWS = [(20 + i * 37 % 101 / 7, 3 + i * i % 53 / 9) for i in range(500)]

def least(work):
    times = []
    for _ in range(25):
        gc.collect()
        start = time.ticks_us()
        work()
        times.append(time.ticks_diff(time.ticks_us(), start) / len(ROWS))
    return min(times)

def stream(sums):
    for x, y in ROWS:
        sums.add(x, y)
    return sums

def drain(full):
    sums = full + gdref.Moments()
    for x, y in ROWS:
        sums.remove(x, y)

each = [1e9] * len(ROWS)
for _ in range(25):
    gc.collect()
    moments = gdref.Moments([ROWS[-1][0]], [ROWS[-1][1]])
    for i, (x, y) in enumerate(ROWS):
        start = time.ticks_us()
        moments.add(x, y)
        each[i] = min(each[i], time.ticks_diff(time.ticks_us(), start))

floats, exact = least(lambda: stream(Welford())), least(lambda: stream(gdref.Moments()))
print("Moments.add, one feature: %.1f us, %.1fx a Welford update" % (exact, exact / floats))
print("its slowest call: %.2fx the mean" % (max(each) * len(each) / sum(each)))
full = stream(gdref.Moments())
removal = least(lambda: drain(full))
print("Moments.remove: %.1f us, %.1fx an add" % (removal, removal / exact))
print("Moments.to_text: %d characters" % len(full.to_text()))
for x in [21.3], [21.3, 4.1, 0.07]:
    taken = least(lambda: [gdref.predict([x], x, 0.7) for _ in ROWS])
    print("predict, one row of %d: %.1f us" % (len(x), taken))
taken = least(lambda: gdref.descend(moments, alpha=1e-4, steps=len(ROWS)))
print("a step, one feature: %.1f us" % taken)
"""
HEAP = """
import gc, gdref
for name in {names}:
    getattr(gdref, name)
gc.collect()
print("heap in use with {title} loaded:", gc.mem_alloc())
"""

for form, install in FORMS.items():
    with tempfile.TemporaryDirectory() as name:
        board = Path(name)
        install(board)
        print(f"the {form}, compiled: {compiled_size(board):,} bytes")
        for title, names in ("predict", ["predict"]), ("fit", ["fit"]), ("all", "gdref.__all__"):
            script = HEAP.format(title=title, names=names)
            print(output_of("micropython-single", board, script), end="")
        print(output_of("micropython-single", board, TIMES, heap="32M"))
