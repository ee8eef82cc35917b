"""The docs' examples run, and their links and figures are current."""

import doctest
import os
import re
import shutil
import sys

import pytest

import gdref

from ..pages import PAGES, blocks, text
from ..support import ROOT, run, tool


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_python_sessions(page):
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


@pytest.mark.parametrize(
    "script",
    [script for page in PAGES for script in blocks(page, "python")],
    ids=lambda script: script.split()[1],
)
def test_scripts(script, tmp_path):
    if "dask" in script:
        pytest.importorskip("distributed", reason="needs Dask: see `tox -e dask`")
    (tmp_path / "example.py").write_text(script, encoding="utf-8")
    result = run(sys.executable, "example.py", cwd=tmp_path)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_shell_sessions(page, tmp_path):
    for folder in "docs", "gdref", "tests":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    env = {
        "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"],
        "PYTHONPATH": str(tmp_path),
    }
    for command, wanted in re.findall(
        r"^\$ (.*)\n((?:[^$\n].*\n|\n)*)", "".join(blocks(page, "console")), re.M
    ):
        for program in {"cc", "node"} & set(command.split()):
            tool(program)
        script = f'gdref() {{ python -m gdref "$@"; }}; {command}'
        result = run(tool("bash"), "-c", script, cwd=tmp_path, env=env)
        pattern = ".*".join(map(re.escape, wanted.replace("...\n", "...").split("...")))
        assert re.fullmatch(pattern, result.stdout, re.S), result.stdout + result.stderr
        assert result.returncode == ("MISTAKE" in wanted)


def test_the_other_commands_are_ones_that_ci_runs():
    commands = {block.strip() for page in PAGES for block in blocks(page, "sh")}
    installs = {f'python -m pip install ".[{extras}]"' for extras in ("check", "check,notebooks")}
    [test_command] = commands - installs  # test_packaging.py tries those
    assert test_command in text(ROOT / ".ci" / "run")
    for name in {name for page in PAGES for name in re.findall(r"tox -e (\w+)", text(page))}:
        assert f"[testenv:{name}]" in text(ROOT / "tox.ini")


def test_the_contributors_page_names_every_environment_and_core_module():
    named = set(re.findall(r"`(\w+)`", text(ROOT / "docs" / "contributing.md")))
    environments = set(re.findall(r"^\[testenv:(\w+)\]", text(ROOT / "tox.ini"), re.M))
    modules = {path.stem for path in (ROOT / "gdref").glob("*[!_].py")}
    assert (environments | modules) - named == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text(page)):
        path = page.parent / target if target else page
        headings = re.findall(r"^#+ (.*)", text(path), re.M)
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
        ]


def test_the_figures_are_current(tmp_path):
    assert run(sys.executable, "-m", "tests.tools.figures", tmp_path, cwd=ROOT).returncode == 0
    drawn, kept = (
        {p.name: text(p) for p in folder.iterdir()}
        for folder in (tmp_path, ROOT / "docs" / "figures")
    )
    assert drawn == kept, "run `tox -e figures`"


def test_each_part_of_the_tour_has_an_example_a_picture_a_clause_and_code():
    parts = re.split(r"^## ", text(ROOT / "docs" / "tour.md"), flags=re.M)[1:]
    marks = "```", "](figures/", "](spec.md#", "](../gdref/"
    assert parts and all(mark in part for part in parts for mark in marks)


def test_the_specification_s_listing_and_its_table():
    page, names = ROOT / "docs" / "spec.md", {}
    exec(*blocks(page, "python"), names)
    listing, xs, ys = names["gradient_descent"], [[1], [2], [3], [4], [5]], [5, 7, 9, 11, 13]
    rows = re.findall(r"^\| (\d) \| (.*) \|$", text(page), re.M)
    assert len(rows) == 4
    for step, cells in rows:
        w, b = listing(xs, ys, 0.125, int(step))
        dw, db = gdref.gradient(xs, ys, w, b)
        wanted = [f"{value:.12g}" for value in (*w, b, gdref.cost(xs, ys, w, b), *dw, db)]
        assert cells.replace("−", "-").split(" | ") == wanted

    xs, ys = [[i / 7, i * i % 11 / 3] for i in range(9)], [i % 4 / 9 for i in range(9)]
    run = gdref.descend(xs, ys, alpha=0.03, steps=150)
    assert listing(xs, ys, 0.03, 150) == (run.w, run.b)


def test_each_section_of_the_specification_links_its_code():
    sections = re.split(r"^## \d+\. ", text(ROOT / "docs" / "spec.md"), flags=re.M)[1:]
    normative = [section for section in sections if re.search(r"^\*\*[A-Z]+-", section, re.M)]
    assert len(normative) == 11 and all("](../gdref/" in section for section in normative)
