"""`gdref vectors`: print the fixed cases."""

from argparse import Namespace

from ..conformance.cases import Declaration
from ..conformance.fixed import vectors
from ..host.text import to_json


def run(options: Namespace) -> int:
    print(to_json(vectors(Declaration.from_options(options))))
    return 0
