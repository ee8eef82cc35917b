"""Check one number or setting of the caller's, and take it exactly. [INPUT-1]"""

from ._portable import INF
from ._types import Any, Optional, Sequence
from .errors import InvalidInput
from .exact import Ratio, from_float

MAX_NUMBER_BITS = 32768  # past any measurement, and still quick to multiply
MAX_DECIMAL_DIGITS = 10000  # checked first, as expanding Decimal("1e999999999") would take hours
SHOWN_CHARACTERS = 40  # of a refused value


def refusal(place: str, wanted: object, value: object) -> InvalidInput:
    return InvalidInput(f"{place} must be {wanted}, not {repr(value)[:SHOWN_CHARACTERS]}")


def check_choice(value: str, place: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise refusal(place, " or ".join(choices), value)


def ratio_of(value: Any) -> Optional[Ratio]:
    """None if the value is no finite number."""
    try:
        if isinstance(value, float):
            return from_float(value)
        if isinstance(value, (int, bool)):  # on MicroPython a bool is no int
            return Ratio(int(value))
        if not hasattr(value, "as_integer_ratio"):
            value = value.tolist()  # a NumPy int or bool
        top, bottom = value.as_integer_ratio()
        return Ratio(int(top), int(bottom))
    except (AttributeError, OverflowError, ValueError):
        return None


def as_exact(value: Any, place: str, index: int = 0) -> Ratio:
    """`place` names the value in an error, with {} for the index."""
    is_decimal = hasattr(value, "adjusted")
    if not is_decimal or max(abs(value.adjusted()), len(str(value))) <= MAX_DECIMAL_DIGITS:
        exact = ratio_of(value)
        if exact is None:
            raise refusal(place.format(index), "a finite number", value)
        if max(abs(exact.top), exact.bottom) >> MAX_NUMBER_BITS == 0:
            return exact
    raise InvalidInput(f"{place.format(index)} is past the size limit of {MAX_NUMBER_BITS} bits")


def as_float(value: Any, place: str, index: int = 0) -> float:
    rounded = as_exact(value, place, index).round()
    if abs(rounded) == INF:
        raise refusal(place.format(index), "in the float range", rounded)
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


def as_min_step(value: Any) -> float:
    """0 stands for none: no move is smaller than that."""
    return as_positive(value, "min_step") if value else 0.0
