"""The suite that validates other implementations. See docs/validating.md.

To read it, start at properties.py, which holds the claims, and verdict.py, which runs them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .in_process import Report, check

__all__ = ["Report", "check"]


def __getattr__(name: str) -> object:
    """These load on first use, as they need Hypothesis and `gdref vectors` does not."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".in_process", __name__), name)
