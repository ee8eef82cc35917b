"""The specification, the code and the checks cite each other."""

import re

from gdref.conformance.diagnosis.mistakes import ADVICE
from gdref.conformance.diagnosis.observations import OBSERVATIONS
from gdref.conformance.properties.suite import EVERY_CLAIM
from gdref.conformance.protocol import ARGUMENTS
from gdref.conformance.report.text import clauses_in_specification

from ..pages import ID, PAGES, blocks, cited, text
from ..support import ADAPTERS, ROOT, gdref_command


def test_every_clause_has_code_and_a_check_and_every_citation_a_clause():
    clauses = re.findall(rf"^\*\*({ID})\.\*\*", text(ROOT / "docs" / "spec.md"), re.M)
    assert sorted(clauses) == sorted(clauses_in_specification())
    in_suite = {claim.clause for claim in EVERY_CLAIM}
    assert in_suite | cited((ROOT / "tests").rglob("test_*.py")) == set(clauses)
    assert {c for page in PAGES for c in re.findall(ID, text(page))} - {"UTF-8"} == set(clauses)


def test_the_validating_page_shows_the_real_adapters():
    page = ROOT / "docs" / "validating.md"
    assert blocks(page, "python") == [text(ADAPTERS / "adapter.py")]
    assert text(ADAPTERS / "class_adapter.py") in text(ROOT / "docs" / "marking.md")


def test_the_docs_name_every_id_operation_and_flag():
    stems = "validating", "marking", "check-reference"
    pages = "".join(text(ROOT / "docs" / f"{stem}.md") for stem in stems)
    assert [name for name in [*ADVICE, *OBSERVATIONS] if f"| `{name}` |" not in pages] == []
    names = [re.sub(r".*(_inverse|_unscale)", r"\1", name) + "(" for name in ARGUMENTS]
    for command in "check", "vectors":
        names += re.findall(r"--[a-z-]+", gdref_command(command, "--help").stdout)
    assert {name for name in names if name not in pages} == {"--help"}
