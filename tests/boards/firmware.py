"""The MicroPython builds that stand in for boards. .ci/build-micropython makes the 32-bit ones."""

import subprocess

from ..support import CORE, run, tool, vendor_one_file

# The program, and its floats: their significant bits and whether they have subnormals.
BUILDS = {
    "micropython-single": (24, True),
    "micropython-flushing": (24, False),
    "micropython-short": (22, False),
    "micropython-filling": (22, True),
}
DESKTOP = "micropython"  # the 64-bit Unix port
NEVER_LOADED = {"_arrays", "_batches", "_labels", "_numbers", "_packing", "_stored", "_wide"}


def compile_to(output, source):
    command = [tool("mpy-cross-32"), source.name, "-o", output]
    subprocess.run(command, cwd=source.parent, check=True)


def install_folder(board):
    (board / "gdref").mkdir()
    for path in CORE:
        if path.stem not in NEVER_LOADED:
            compile_to(board / "gdref" / f"{path.stem}.mpy", path)


def install_file(board):
    vendor_one_file(board / "gdref.py", "--board")
    compile_to(board / "gdref.mpy", board / "gdref.py")
    (board / "gdref.py").unlink()


FORMS = {"folder": install_folder, "file": install_file}


def compiled_size(board):
    return sum(path.stat().st_size for path in board.rglob("*.mpy"))


def output_of(build, folder, script, heap="4M"):
    (folder / "main.py").write_text(script, encoding="utf-8")
    command = [tool(build), "-X", f"heapsize={heap}", "-m", "main"]
    # Each module keeps its path on the heap. With -m that is as short as on a board, in any folder.
    result = run(*command, cwd=folder, env={"MICROPYPATH": ".frozen"})
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
