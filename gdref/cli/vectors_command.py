"""`gdref vectors`: print the fixed cases."""

from argparse import Namespace

from ..conformance.settings import plan_from
from ..conformance.vectors.c_header import as_c_header
from ..conformance.vectors.entries import answered
from ..conformance.vectors.json_file import as_json
from ..errors import InvalidInput


def run(options: Namespace) -> int:
    declared = plan_from(vars(options)).declared
    cases = list(answered(declared, options.max_rows))
    if not cases:
        raise InvalidInput("no case is that small: raise --max-rows or --max-features")
    write = as_c_header if options.format == "c" else as_json
    print(write(cases, declared))
    return 0
