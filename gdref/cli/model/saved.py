"""A fitted line, with what it takes to read its features from another table.

It is stored as part of the output of `gdref fit --json`, so every later release must open it.
"""

import json
import re
import sys
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...errors import InvalidInput
from ..table.cells import DAY, NUMBER, TIME, TRUTH, Kind
from ..table.columns import common_mark
from ..table.dates import fault_in, moment_of, without_shorthands
from ..table.formats import Dates
from ..table.reader import Table

VERSION = 1  # a model from 0.2.0 has no version, nor any other key of `inputs_json`
KINDS = [kind.name for kind in (NUMBER, DAY, TIME, TRUTH)]
HOW_TO_SAVE = "Save a model with `gdref fit TABLE --json`"
NOTHING = type(None)


@dataclass(frozen=True)
class Feature:
    name: str
    kind: Kind | None = None  # with its unit. None if that is not known
    origin: str | None = None  # the cell from which it counts days
    time_column: str | None = None
    is_leap_year: bool | None = None
    earliest: str | None = None  # the cell of the earliest time fitted, if that is known


@dataclass(frozen=True)
class Inputs:
    features: list[Feature]
    target: str
    left_out: list[str]
    date_format: str | None = None
    decimal_mark: str | None = None
    missing: tuple[str, ...] = ()


class Model(NamedTuple):
    inputs: Inputs
    point: list[float]  # [w₁, …, wₙ, b]


def inputs_of(table: Table) -> Inputs:
    options = table.source.options
    features = [
        Feature(
            name=column.name,
            kind=column.kind if column.kind.is_value else NUMBER,
            origin=form.origin if isinstance(form, Dates) else None,
            time_column=column.time.name if column.time else None,
            is_leap_year=form.is_leap_year if isinstance(form, Dates) else None,
            earliest=form.earliest[1] if isinstance(form, Dates) and form.earliest else None,
        )
        for column, form in zip(table.used[:-1], table.formats)
    ]
    return Inputs(
        features=features,
        target=table.used[-1].name,
        left_out=[column.name for column in table.unused],
        date_format=options.date_format if any(each.origin for each in features) else None,
        decimal_mark=common_mark(table.formats),
        missing=options.missing,
    )


def inputs_json(inputs: Inputs) -> dict[str, object]:
    """What the rest of the report does not say."""
    columns = [
        {
            "kind": feature.kind.name,
            "unit": [feature.kind.prefix, feature.kind.suffix],
            "time_column": feature.time_column,
            "leap_year": feature.is_leap_year,
        }
        for feature in inputs.features
        if feature.kind
    ]
    return {
        "version": VERSION,
        "inputs": columns,
        "date_format": inputs.date_format,
        "decimal": inputs.decimal_mark,
        "missing": inputs.missing,
        "earliest": {each.name: each.earliest for each in inputs.features if each.earliest},
    }


def model_in(data: bytes) -> Model:
    try:
        stored = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"it is not JSON ({error}). {HOW_TO_SAVE}") from None
    if not isinstance(stored, dict) or not stored.keys() & {"features", "w"}:
        raise InvalidInput(f"it is not a model. {HOW_TO_SAVE}")
    if "version" in stored and (version := field(stored, "version", int)) != VERSION:
        if version < VERSION:
            raise damaged("version")
        raise InvalidInput(f"the model is of version {version}, so it needs a later gdref")
    if stored.get("status") == "diverged":
        raise InvalidInput("the model's descent diverged. Fit again, with a smaller --alpha")
    inputs = stored_inputs(stored)
    w, b = items(stored, "w", int, float), field(stored, "b", int, float)
    if len(w) != len(inputs.features) or not all(abs(x) <= sys.float_info.max for x in w):
        raise damaged("w")
    if not abs(b) <= sys.float_info.max:
        raise damaged("b")
    return Model(inputs, point=list(map(float, [*w, b])))


def stored_inputs(stored: dict[str, Any]) -> Inputs:
    names, origins = items(stored, "features", str), cells_by_name(stored, "days_since")
    if not names or len(set(names)) < len(names):
        raise damaged("features")
    target, left_out = field(stored, "target", str), items(stored, "left_out", str)
    if not stored.keys() & {"version", "inputs"}:
        return Inputs([Feature(name, origin=origins.get(name)) for name in names], target, left_out)

    columns = items(stored, "inputs", dict)
    if len(columns) != len(names):
        raise damaged("inputs")
    earliest = cells_by_name(stored, "earliest") if "earliest" in stored else {}  # new in 0.4.0
    if field(stored, "decimal", str, NOTHING) not in (".", ",", None):
        raise damaged("decimal")
    return Inputs(
        features=[
            stored_feature(name, column, origins.get(name), earliest.get(name))
            for name, column in zip(names, columns)
        ],
        target=target,
        left_out=left_out,
        date_format=stored_date_format(stored, origins),
        decimal_mark=stored["decimal"],
        missing=tuple(items(stored, "missing", str)),
    )


def stored_date_format(stored: dict[str, Any], origins: dict[str, str]) -> str | None:
    date_format = without_shorthands(field(stored, "date_format", str, NOTHING) or "")
    if "%Z" in date_format:  # 0.3.0 took it. It stands for the zone that the fitted times named
        named = (
            (origin, date_format.replace("%Z", word))
            for origin in origins.values()
            for word in re.findall("[A-Za-z]+", origin)
        )
        fitting = (form for origin, form in named if not fault_in(form) and moment_of(origin, form))
        date_format = next(fitting, date_format.replace("%Z", "UTC"))
    if date_format and fault_in(date_format):
        raise damaged("date_format")
    return date_format or None


def stored_feature(
    name: str, column: dict[str, Any], origin: str | None, earliest: str | None
) -> Feature:
    kind, unit = field(column, "kind", str), items(column, "unit", str)
    if kind not in KINDS or len(unit) != 2:
        raise damaged("inputs")
    if bool(origin) != (kind in (DAY.name, TIME.name)):
        raise damaged("days_since")
    return Feature(
        name=name,
        kind=Kind(kind, *unit),
        origin=origin,
        time_column=field(column, "time_column", str, NOTHING),
        is_leap_year=field(column, "leap_year", bool, NOTHING),
        earliest=earliest,
    )


def field(stored: dict[str, Any], key: str, *types: type) -> Any:
    if key not in stored or type(stored[key]) not in types:
        raise damaged(key)
    return stored[key]


def items(stored: dict[str, Any], key: str, *types: type) -> list[Any]:
    found: list[Any] = field(stored, key, list)
    if any(type(item) not in types for item in found):
        raise damaged(key)
    return found


def cells_by_name(stored: dict[str, Any], key: str) -> dict[str, str]:
    found: dict[str, str] = field(stored, key, dict)
    if not all(cell and isinstance(cell, str) for cell in found.values()):
        raise damaged(key)
    return found


def damaged(key: str) -> InvalidInput:
    return InvalidInput(f"the model is damaged: its {key!r} is missing or wrong")
