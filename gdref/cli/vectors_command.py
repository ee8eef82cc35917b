"""`gdref vectors`: print the fixed cases."""

from argparse import Namespace

from ..conformance.plan import plan_from
from ..conformance.vectors import vectors
from ..host.text import to_json


def run(options: Namespace) -> int:
    print(to_json(vectors(plan_from(vars(options)).declared)))
    return 0
