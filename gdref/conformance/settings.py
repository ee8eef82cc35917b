"""What an implementation declares about itself, and what one check is asked to do.

Each field is both a flag of `gdref check` and a keyword of `check`.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from ..errors import InvalidInput
from ..host.arguments import Values, counting, positive, whole
from ..mse import CONVENTIONS, Convention
from ..update import UPDATES, Update

UNIT_ROUNDOFF = {"float64": 2.0**-53, "float32": 2.0**-24}
USUAL_TIMEOUT = 3.0  # seconds for one request
# The size of a request grows with the square of this, and the time to bound a run with its cube.
MOST_REQUIRED_FEATURES = 20

# Declarations whose only effect is to allow a larger error.
LOOSENING = ("digits", "decimals", "min_step", "min_cost_change")
# The only declarations that --exact accepts. Any other would allow bits that differ from gdref's.
WITH_EXACT = {"exact", "convention", "cost_convention", "update", "ddof", "max_features"}
LARGEST_START = 10**6  # with a larger start, most of the data would be lost in rounding
STARTS = Values(
    wanted=f"two numbers, W and B, of at most {LARGEST_START} in size",
    admits=lambda pair: (
        isinstance(pair, tuple)
        and len(pair) == 2
        and all(isinstance(value, (int, float)) and abs(value) <= LARGEST_START for value in pair)
    ),
)


def setting(default: Any, values: Values, help: str, **for_argparse: Any) -> Any:
    flag = {"help": help} | ({} if "action" in for_argparse else {"type": values}) | for_argparse
    return field(default=default, metadata={"values": values, "flag": flag})


def choice(default: Any, choices: Collection[Any], help: str) -> Any:
    listed = tuple(choices)
    values = Values(wanted="one of " + ", ".join(map(repr, listed)), admits=listed.__contains__)
    return setting(default, values, help, choices=listed, type=type(listed[0]))


def switch(help: str) -> Any:
    values = Values(wanted="one of False, True", admits=(False, True).__contains__)
    return setting(False, values, help, action="store_true")


def names(metavar: str, help: str) -> Any:
    values = Values(wanted="a name or a list of them", admits=lambda v: isinstance(v, tuple))
    return setting((), values, f"{help} (may repeat)", action="append", metavar=metavar)


def differences(settings: Declaration | Plan) -> dict[str, Any]:
    """The settings that are not at their defaults."""
    return {
        entry.name: getattr(settings, entry.name)
        for entry in fields(settings)
        if entry.metadata and getattr(settings, entry.name) != entry.default
    }


def check_values(settings: Declaration | Plan) -> None:
    for name, value in differences(settings).items():
        values = SETTINGS[name]["values"]
        if not values.admits(value):
            raise InvalidInput(f"{name} must be {values.wanted}, not {value!r}")


@dataclass(frozen=True)
class Declaration:
    convention: Convention = choice(
        "half_mse", CONVENTIONS, "the cost's factor (default: half_mse)"
    )
    cost_convention: Convention | None = choice(
        None, CONVENTIONS, "the cost's convention, if it differs from the gradient's"
    )
    precision: str = choice("float64", UNIT_ROUNDOFF, "default: float64")
    digits: int | None = setting(None, counting, "significant digits printed", metavar="N")
    decimals: int | None = setting(None, whole, "decimals printed, as 6 by %%f", metavar="N")
    min_features: int = setting(1, counting, "the fewest features it takes", metavar="N")
    max_features: int | None = setting(None, counting, "the most features it takes", metavar="N")
    zero_start: bool = switch("it always starts from zeros")
    start: tuple[float, float] | None = setting(
        None,
        STARTS,
        "it always starts with every weight at W, and the intercept at B",
        type=float,
        nargs=2,
        metavar=("W", "B"),
    )
    min_step: float | None = setting(
        None, positive, "it may stop once no parameter moves by S", metavar="S"
    )
    min_cost_change: float | None = setting(
        None, positive, "it may stop once the cost falls by less than D", metavar="D"
    )
    update: Update = choice("simultaneous", UPDATES, "default: simultaneous")
    ddof: int = choice(0, (0, 1), "z-scores divide by m - ddof (default: 0)")
    tolerance: float | None = setting(
        None,
        positive,
        "check fit(xs, ys): its predictions may be off by T times y's standard deviation",
        metavar="T",
    )
    exact: bool = switch("require the same bits as gdref, and check a port's extra operations")

    def __post_init__(self) -> None:
        check_values(self)
        if self.min_features > MOST_REQUIRED_FEATURES:
            raise InvalidInput(f"min_features must be at most {MOST_REQUIRED_FEATURES}")
        if not self.takes(self.min_features):
            raise InvalidInput("min_features must not be above max_features")
        if self.zero_start and self.own_start != (0, 0):
            raise InvalidInput("give zero_start or start, not both")
        if self.exact:
            for name, value in differences(self).items():
                if name not in WITH_EXACT:
                    raise InvalidInput(f"exact requires gdref's bits, so {name} cannot be {value}")

    @property
    def own_start(self) -> tuple[float, float] | None:
        """The start (W, B), if the implementation is declared to ignore the one it is given."""
        return self.start or ((0.0, 0.0) if self.zero_start else None)

    def convention_of(self, operation: str) -> Convention:
        if operation == "cost" and self.cost_convention:
            return self.cost_convention
        return self.convention

    def for_cases(self) -> Declaration:
        """A copy with only the settings that affect the cases, to use as a key for caching."""
        unused: dict[str, Any] = dict.fromkeys([*LOOSENING, "cost_convention", "tolerance"])
        return replace(self, **unused, exact=False)

    def nearest_width(self, n: int) -> int:
        """The number of features nearest to n that the implementation takes."""
        n = max(n, self.min_features)
        return min(n, self.max_features) if self.max_features else n

    def takes(self, n: int) -> bool:
        return self.nearest_width(n) == n

    def printing_error(self, size: float) -> float:
        """The most that printing can change a number of this size: half its last digit."""
        last_digit = 0.0
        if self.digits is not None:
            last_digit += 10.0 ** (1 - self.digits) * abs(size)
        if self.decimals is not None:
            last_digit += 10.0**-self.decimals
        return last_digit / 2


@dataclass(frozen=True)
class Plan:
    declared: Declaration = field(default_factory=Declaration)
    seed: int = setting(0, whole, "try other random inputs", metavar="N")
    only: Sequence[str] = names("CLAUSE", "check just this clause")
    skip: Sequence[str] = names("CLAUSE", "leave this clause out")
    require: Sequence[str] = names("OPERATION", "exit 2 if this operation is missing")

    def __post_init__(self) -> None:
        check_values(self)

    def declaring(self, **changes: Any) -> Plan:
        return replace(self, declared=replace(self.declared, **changes))

    def includes(self, clause: str) -> bool:
        return (not self.only or clause in self.only) and clause not in self.skip

    def changes_from(self, other: Plan) -> dict[str, Any]:
        """The declarations and skipped clauses in which this plan differs from the other."""
        before = vars(other.declared)
        changes = {name: now for name, now in vars(self.declared).items() if now != before[name]}
        return changes if self.skip == other.skip else changes | {"skip": list(self.skip)}

    def keywords(self) -> dict[str, Any]:
        """The settings that are not at their defaults, as `plan_from` takes them."""
        chosen = differences(self)
        lists = {name: list(value) for name, value in chosen.items() if isinstance(value, tuple)}
        return differences(self.declared) | chosen | lists


SETTINGS = {e.name: e.metadata for e in (*fields(Declaration), *fields(Plan)) if e.metadata}
DECLARATIONS = [entry.name for entry in fields(Declaration)]


def plan_from(keywords: dict[str, Any]) -> Plan:
    """Make a plan from keywords, ignoring any that are None or are not settings.

    A single name may be given in place of a list, as in only="STEP-1".
    """
    given = {name: keywords[name] for name in SETTINGS if keywords.get(name) is not None}
    for name, value in given.items():
        if isinstance(value, str) and SETTINGS[name]["flag"].get("action") == "append":
            given[name] = (value,)
        elif isinstance(value, (list, set)):
            given[name] = tuple(value)
    declared = Declaration(**{name: given.pop(name) for name in DECLARATIONS if name in given})
    return Plan(declared, **given)


def flag_for(name: str) -> str:
    return "--" + name.replace("_", "-")


def as_flags(keywords: dict[str, Any]) -> list[str]:
    """Settings as on the command line, such as ["--convention mse", "--zero-start"]."""
    flags = []
    for name, given in keywords.items():
        if name == "start":
            given = " ".join(repr(value).removesuffix(".0") for value in given)
        for value in given if isinstance(given, (list, tuple)) else [given]:
            flags.append(flag_for(name) if value is True else f"{flag_for(name)} {value}")
    return flags
