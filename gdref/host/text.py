"""Make values safe to show."""

from __future__ import annotations

import json
import math
import unicodedata


def printable(text: str, keep_lines: bool = False) -> str:
    """Text in which nothing can drive a terminal or break XML."""

    def shown(character: str) -> str:
        if character == "\n" and keep_lines:
            return character
        unsafe = unicodedata.category(character) in ("Cc", "Cs", "Cn", "Zl", "Zp")
        return ascii(character)[1:-1] if unsafe else character

    return "".join(map(shown, text))


def to_json(value: object) -> str:
    """Strict JSON, with null for a number that is not finite."""

    def finite(item: object) -> object:
        if isinstance(item, dict):
            return {key: finite(inner) for key, inner in item.items()}
        if isinstance(item, (list, tuple)):
            return list(map(finite, item))
        return None if isinstance(item, float) and not math.isfinite(item) else item

    return json.dumps(finite(value))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
