"""`gdref vendor` loses no file."""

import os
from pathlib import Path

import pytest

from .fit_support import run_main


@pytest.fixture(autouse=True)
def with_no_code(monkeypatch):
    monkeypatch.setattr("gdref.cli.vendor_command.one_module", lambda for_board: "")  # for speed


def test_a_path_through_a_missing_folder_overwrites_nothing(tmp_path):
    (tmp_path / "mine.py").write_text("mine")
    assert "not made by" in run_main("vendor", tmp_path / "build" / ".." / "mine.py").err
    assert os.listdir(tmp_path) == ["mine.py"] and (tmp_path / "mine.py").read_text() == "mine"


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "lines.py"
    run_main("vendor", path)
    old = path.read_bytes()

    def fill_the_disk(self, data):
        self.write_text("cut")
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    assert "No space" in run_main("vendor", path, "--board").err
    assert os.listdir(tmp_path) == ["lines.py"] and path.read_bytes() == old


@pytest.mark.skipif(os.name == "nt", reason="needs links and Unix permissions")
def test_a_link_and_the_file_s_permissions_are_kept(tmp_path):
    path, link = tmp_path / "lines.py", tmp_path / "link.py"
    run_main("vendor", path)
    path.chmod(0o640)
    link.symlink_to(path)
    assert run_main("vendor", link, "--board").status == 0
    assert link.is_symlink() and "--board" in path.read_text()
    assert path.stat().st_mode & 0o777 == 0o640
