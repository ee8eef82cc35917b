"""An installed gdref works outside the checkout, in any folder, and leaves no file there."""

import os
import shutil
import sys
import venv

import pytest

from ..conformance.test_classroom import RIGHT, notebook
from ..support import ADAPTERS, ROOT, run, tool, vendor_one_file


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy(route, tmp_path):
    source, elsewhere, scripts = (
        tmp_path / "source",
        tmp_path / "elsewhere",
        tmp_path / "env" / "bin",
    )
    shutil.copytree(ROOT / "gdref", source / "gdref")
    for name in "pyproject.toml", "README.md":
        shutil.copy(ROOT / name, source)
    venv.create(tmp_path / "env", symlinks=True)
    elsewhere.mkdir()

    def succeed(*command, cwd=elsewhere):
        result = run(*command, cwd=cwd, env={"PYTHONPATH": ""})
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    pip = sys.executable, "-m", "pip", "--python", scripts / "python"
    if route == "wheel":
        succeed(*pip, "wheel", "--no-deps", ".", cwd=source)
        [wheel] = source.glob("*.whl")
        succeed(*pip, "install", f"{wheel}[check]")
        assert "8 passed" in succeed(scripts / "gdref", "check", ADAPTERS / "adapter.py")
        assert "ipython" not in succeed(*pip, "list")
        succeed(*pip, "install", f"{wheel}[check,notebooks]")
        (tmp_path / "work.ipynb").write_text(notebook("%matplotlib inline", RIGHT))
        flags = "--max-features", 1, "--each", tmp_path / "work.ipynb"
        succeed(scripts / "gdref", "check", ADAPTERS / "class_adapter.py", *flags)
    else:
        git = tool("git"), "-c", "user.name=test", "-c", "user.email=test@example.invalid"
        for words in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "test"]:
            succeed(*git, *words, cwd=source)
        succeed(*pip, "install", f"git+{source.as_uri()}")
        assert succeed(*pip, "list", "--format=freeze").split() == [
            succeed(scripts / "gdref", "--version").strip().replace(" ", "==")
        ]
    assert "price_k = 2.45316" in succeed(scripts / "gdref", "fit", ROOT / "docs" / "houses.csv")
    succeed(scripts / "gdref", "vendor", tmp_path / "installed" / "lines.py")
    vendor_one_file(tmp_path / "lines.py")
    assert (tmp_path / "installed/lines.py").read_bytes() == (tmp_path / "lines.py").read_bytes()
    assert list(tmp_path.glob("env/lib/*/site-packages/gdref/py.typed"))
    assert os.listdir(elsewhere) == []
