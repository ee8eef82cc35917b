"""`gdref predict`: apply a saved line to a table, and write its rows with their predictions."""

import io
import os
import stat
import sys
from argparse import Namespace
from contextlib import suppress
from functools import partial

from ..errors import InvalidInput
from .model.output import Output
from .model.predictions import queries_in, table_to_predict
from .model.saved import Model, model_in
from .table.opening import STANDARD_INPUT, open_table, source_of


def run(options: Namespace) -> int:
    if options.model == options.file == STANDARD_INPUT:
        raise InvalidInput("the model and the table cannot both be standard input")
    for name in options.model, options.file:
        check_not_output(name)
    model = read_model(options.model)
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", newline="")  # so that every cell comes out whole
    with open_table(options.file, options, partial(table_to_predict, model.inputs)) as table:
        output = Output(table, model)
        for queries in queries_in(table):
            output.write(queries.answers(model.point))
    for sentence in table.skipped.sentences(verb="No prediction for"):
        print(sentence, file=sys.stderr)
    return 0


def check_not_output(name: str) -> None:
    """With `>> FILE`, each row that is written would be read again, until the disk is full."""
    with suppress(io.UnsupportedOperation):  # the output is no file
        output = os.fstat(sys.stdout.fileno())
        if stat.S_ISREG(output.st_mode) and os.path.samestat(output, os.stat(source_of(name))):
            raise InvalidInput(f"{name}: the input is also the output. Write to another file")


def read_model(name: str) -> Model:
    with open(source_of(name), "rb") as file:
        try:
            return model_in(file.read())
        except InvalidInput as error:
            raise InvalidInput(f"{name}: {error}") from None
