"""Check the core on MicroPython: its bits, its compiled size, and its heap."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.support import CORE, ROOT

MICROPYTHON = os.environ.get("MICROPYTHON", "micropython")
MPY_CROSS = os.environ.get("MPY_CROSS", "mpy-cross")
STREAM = """
import gdref

moments = gdref.Moments()
for i in range(100000):
    x = [i * 37 % 101 / 7, i * i % 53 / 9, i / 1000]
    moments.add(x, 2 * x[0] - 3 * x[1] + x[2] / 4 + 5 + (i % 2 - 0.5))
for line in gdref.least_squares(moments), gdref.fit(moments):
    assert all(abs(a - b) < 1e-3 for a, b in zip(line.w + [line.b], (2, -3, 0.25, 5))), line
print("streamed 100,000 rows and fitted them in a heap of 96K")
"""

with tempfile.TemporaryDirectory() as folder:
    package = Path(folder, "gdref")
    package.mkdir()
    for path in CORE:
        output = package / f"{path.stem}.mpy"
        subprocess.run([MPY_CROSS, path.name, "-o", output], cwd=path.parent, check=True)
    size = sum(path.stat().st_size for path in package.iterdir())
    print(f"the compiled core takes {size:,} bytes", flush=True)
    if size > 40 * 1024:
        raise SystemExit("that is over 40 KB")

    shutil.copy(ROOT / "tests" / "selfcheck.py", folder)
    Path(folder, "stream.py").write_text(STREAM)
    from_source = ["-c", "import sys; sys.path.append('tests'); import selfcheck; selfcheck.run()"]
    subprocess.run([MICROPYTHON, *from_source], cwd=ROOT, check=True)
    subprocess.run([MICROPYTHON, "selfcheck.py"], cwd=folder, check=True)
    subprocess.run([MICROPYTHON, "-X", "heapsize=96K", "stream.py"], cwd=folder, check=True)
