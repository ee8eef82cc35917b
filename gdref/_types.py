"""The names that annotations use."""

from ._portable import FULL_PYTHON, TYPE_CHECKING

if TYPE_CHECKING or FULL_PYTHON:
    from collections.abc import (
        Callable as Callable,
        Iterable as Iterable,
        Iterator as Iterator,
        Sequence as Sequence,
    )
    from typing import (
        Any as Any,
        Literal as Literal,
        Optional as Optional,
        Protocol,
        SupportsFloat,
        Union as Union,
        get_args as get_args,
    )

    class Frame(Protocol):
        """A pandas or polars frame."""

        @property
        def columns(self) -> Any: ...

    Number = SupportsFloat
    Numbers = Union[Iterable[Number], Number]  # a lone number stands for a list of one
    Rows = Union[Iterable[Numbers], Frame]
    Theta = list[float]  # θ = [w₁, …, wₙ, b]
    Ints = Sequence[int]
    Matrix = list[list[int]]
else:

    class StandIn:
        """MicroPython has no `typing`. It skips annotations, so this can stand for any name."""

        def __getitem__(self, choices: object) -> object:
            return choices

    Any = Callable = Iterable = Iterator = Literal = Optional = Sequence = Union = StandIn()
    Number = Numbers = Rows = Theta = Ints = Matrix = Any
    get_args = tuple
