"""List the small changes to the formulas that no test notices. Run by `tox -e mutation`.

The arguments are modules of the core. It works on a copy, so the checkout is never changed.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support import ROOT

SEVEN = "hypothesis mse derivatives update descent closed_form scaling".split()
MODULES = sys.argv[1:] or [*SEVEN, "status", "squared_error", "_precision"]
TESTS = "examples thresholds inputs formulas closed_form descent headline_properties".split()
FILES = " ".join([*(f"tests/core/test_{name}.py" for name in TESTS), "tests/project/test_types.py"])
# The self-check is the quickest of the tests, and kills most mutants.
SCRIPT = f"""
timeout 5 python tests/selfcheck.py &&
    exec python -m pytest -x -q --assert=plain -k 'not checker' {FILES}
"""
CONFIG = f"""
[cosmic-ray]
module-path = {json.dumps([f"gdref/{name}.py" for name in MODULES])}
timeout = 45
excluded-modules = []
test-command = "sh test.sh"
distributor.name = "local"
"""

with tempfile.TemporaryDirectory() as folder:
    for name in "gdref", "tests":
        shutil.copytree(ROOT / name, Path(folder, name), ignore=shutil.ignore_patterns("*.pyc"))
    Path(folder, "ray.toml").write_text(CONFIG)
    Path(folder, "test.sh").write_text(SCRIPT)
    env = {**os.environ, "PYTHONPATH": folder, "GDREF_EXAMPLES": "40", "GDREF_NO_SHRINKING": "1"}

    def cosmic_ray(*words):
        return subprocess.check_output(["cosmic-ray", *words], cwd=folder, env=env, text=True)

    cosmic_ray("baseline", "ray.toml")
    cosmic_ray("init", "ray.toml", "ray.sqlite")
    cosmic_ray("exec", "ray.toml", "ray.sqlite")
    results = [json.loads(line)[1] for line in cosmic_ray("dump", "ray.sqlite").splitlines()]

survivors = [result["diff"] for result in results if result["test_outcome"] == "survived"]
for diff in sorted(survivors):
    print(*(line for line in diff.splitlines()[1:] if line.startswith(("+", "-", "@"))), sep="\n")
print(f"{len(results)} mutants, {len(survivors)} survived")
