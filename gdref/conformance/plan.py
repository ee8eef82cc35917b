"""What one check is asked to do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from .declaration import Declaration


@dataclass(frozen=True)
class Plan:
    declared: Declaration = field(default_factory=Declaration)
    seed: int = 0
    only: Sequence[str] = ()  # clauses
    skip: Sequence[str] = ()  # clauses
    require: Sequence[str] = ()  # operations

    def declaring(self, **changes: Any) -> Plan:
        return replace(self, declared=replace(self.declared, **changes))

    def keywords(self) -> dict[str, Any]:
        """The settings that are not at their defaults, as `plan_from` takes them."""
        chosen = {name: getattr(self, name) for name in CHOICES if getattr(self, name)}
        return self.declared.differences() | chosen


CHOICES = [entry.name for entry in fields(Plan) if entry.name != "declared"]
DECLARATIONS = [entry.name for entry in fields(Declaration)]


def plan_from(keywords: dict[str, Any]) -> Plan:
    """Settings that are None, and names that are no settings, are passed over.

    A lone clause or operation may stand for a list of it.
    """

    def among(names: list[str]) -> dict[str, Any]:
        return {name: keywords[name] for name in names if keywords.get(name) is not None}

    choices: dict[str, Any] = {
        name: [value] if isinstance(value, str) else value for name, value in among(CHOICES).items()
    }
    return Plan(declared=Declaration(**among(DECLARATIONS)), **choices)


def as_flags(keywords: dict[str, Any]) -> list[str]:
    """Settings as on the command line, such as ["--convention mse", "--zero-start"]."""
    flags = []
    for name, setting in keywords.items():
        flag = "--" + name.replace("_", "-")
        values = setting if isinstance(setting, (list, tuple)) else [setting]
        flags += [flag if value is True else f"{flag} {value}" for value in values]
    return flags
