"""Check one number or setting of the caller's, and take it exactly. [INPUT-1]"""

from math import isfinite

from ._portable import INF
from ._types import Any, Optional, Sequence
from .errors import InvalidInput
from .exact import Ratio, from_float

MAX_NUMBER_BITS = 32768  # past any measurement, and still quick to multiply
MAX_DECIMAL_DIGITS = 10000  # checked first, as expanding Decimal("1e999999999") would take hours
SHOWN_CHARACTERS = 40  # of a refused value


def refusal(place: str, wanted: object, value: object) -> InvalidInput:
    try:
        shown = repr(value)[:SHOWN_CHARACTERS]
    except ValueError:  # CPython will not print an int of thousands of digits
        shown = "so long a number"
    return InvalidInput(f"{place} must be {wanted}, not {shown}{way_out(value)}")


def way_out(value: object) -> str:
    name = type(value).__name__.lower()
    if "time" in name or "date" in name:
        return ". Divide times by a unit, as in (t - t[0]) / numpy.timedelta64(1, 's')"
    if hasattr(value, "keys"):
        return ". Pass its values as a list, in a fixed order"
    return ". A set has no order: pass a list" if hasattr(value, "isdisjoint") else ""


def check_choice(value: object, place: str, choices: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise refusal(place, " or ".join(choices), value)


def check_callable(value: object, place: str, optional: bool = False) -> None:
    if not callable(value) and not (optional and value is None):
        raise refusal(place, "a function", value)


def ratio_of(value: Any) -> Optional[Ratio]:
    """None if the value is no finite number."""
    try:
        if isinstance(value, float):
            return from_float(value)
        if isinstance(value, (int, bool)):  # on MicroPython a bool is no int
            return Ratio(int(value))
        if not hasattr(value, "as_integer_ratio"):
            if getattr(getattr(value, "dtype", None), "kind", "") in ("m", "M"):
                return None  # a NumPy time, which may be an int of any unit
            value = value.tolist()  # a NumPy int or bool
        top, bottom = value.as_integer_ratio()
        return Ratio(int(top), int(bottom))
    except (AttributeError, OverflowError, TypeError, ValueError):
        return None


def as_exact(value: Any, place: str, *indexes: int) -> Ratio:
    """`place` names the value in an error, with {} for each index."""
    if type(value) is float and isfinite(value):
        return from_float(value)
    is_decimal = hasattr(value, "adjusted")
    if not is_decimal or max(abs(value.adjusted()), len(str(value))) <= MAX_DECIMAL_DIGITS:
        exact = ratio_of(value)
        if exact is None:
            raise refusal(place.format(*indexes), "a finite number", value)
        if max(abs(exact.top), exact.bottom) >> MAX_NUMBER_BITS == 0:
            return exact
    raise InvalidInput(f"{place.format(*indexes)} is past the size limit of {MAX_NUMBER_BITS} bits")


def as_float(value: Any, place: str, *indexes: int) -> float:
    rounded = as_exact(value, place, *indexes).round()
    if abs(rounded) == INF:
        raise refusal(place.format(*indexes), "in the float range", rounded)
    return rounded


def as_positive(value: Any, place: str) -> float:
    rounded = as_float(value, place)
    if rounded <= 0:
        raise refusal(place, "above 0", rounded)
    return rounded


def as_count(value: Any, place: str) -> int:
    exact = as_exact(value, place)
    if exact.top < 0 or exact.top % exact.bottom != 0:
        raise refusal(place, "a whole number from 0", value)
    return exact.floor()


def as_flag(value: Any, place: str) -> bool:
    exact = ratio_of(value)
    if exact not in (Ratio(0), Ratio(1)):
        raise refusal(place, "True or False", value)
    return bool(exact)


def as_min_step(value: Any) -> float:
    """0 stands for none: no move is smaller than that."""
    is_none = value is None or not as_exact(value, "min_step")
    return 0.0 if is_none else as_positive(value, "min_step")
