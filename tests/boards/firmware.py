"""The MicroPython builds that stand in for boards. .ci/build-micropython makes the 32-bit ones."""

import subprocess

from ..support import CORE, tool

# The program, and its floats: their significant bits and whether they have subnormals.
BUILDS = {
    "micropython-single": (24, True),
    "micropython-flushing": (24, False),
    "micropython-short": (22, True),
    "micropython-filling": (22, True),
}
DESKTOP = "micropython"  # the 64-bit Unix port
NEVER_LOADED = {"_arrays", "_batches", "_numbers", "_packing", "_stored"}


def compile_core(package):
    package.mkdir(parents=True)
    for path in CORE:
        output = package / f"{path.stem}.mpy"
        subprocess.run([tool("mpy-cross-32"), path.name, "-o", output], cwd=path.parent, check=True)


def output_of(build, folder, script, heap="4M"):
    (folder / "main.py").write_text(script, encoding="utf-8")
    command = [tool(build), "-X", f"heapsize={heap}", "main.py"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
