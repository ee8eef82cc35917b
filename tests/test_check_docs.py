"""The specification, the code and the checks cite each other."""

import re

from gdref.conformance.cases import Declaration
from gdref.conformance.mistakes import ADVICE
from gdref.conformance.properties import properties

from .pages import ID, PAGES, blocks, cited, text
from .support import ADAPTERS, CORE, ROOT


def test_every_clause_has_code_and_a_check_and_every_citation_a_clause():
    clauses = re.findall(rf"^\*\*({ID})\.\*\*", text(ROOT / "docs" / "spec.md"), re.M)
    assert len(clauses) == len(set(clauses))
    assert cited(CORE) == set(clauses)
    updates = "simultaneous", "sequential"
    in_suite = {p.clause for update in updates for p in properties(Declaration(update=update))}
    assert in_suite | cited((ROOT / "tests").glob("test_*.py")) == set(clauses)
    assert {c for page in PAGES for c in re.findall(ID, text(page))} - {"UTF-8"} == set(clauses)


def test_the_validating_page_shows_the_real_adapter_and_every_mistake():
    page = ROOT / "docs" / "validating.md"
    assert blocks(page, "python") == [text(ADAPTERS / "adapter.py")]
    assert all(f"| `{name}` |" in text(page) for name in ADVICE)
