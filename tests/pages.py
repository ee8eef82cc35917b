"""The pages of the docs, for the tests that read them."""

import re

from .support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ID = r"[A-Z]{3,5}-\d+"


def text(path):
    return path.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text(page), re.M | re.S)


def cited(paths):
    return {clause for path in paths for clause in re.findall(rf"\[({ID})\]", text(path))}
