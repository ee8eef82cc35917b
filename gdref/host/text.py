"""Make values safe to show."""

import json
import math
import unicodedata

UNSAFE_CATEGORIES = ("Cc", "Cs", "Cn", "Zl", "Zp")  # controls, surrogates, unassigned, line breaks
# Unicode's Bidi_Control characters, which reorder the text and the numbers around them.
BIDI_CONTROLS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
TOO_LONG_TO_READ = 10**12  # a count this large is written as 1e+12


def printable(text: str, keep_lines: bool = False) -> str:
    """Escape each character that could control a terminal, reorder a line or break XML."""

    def shown(character: str) -> str:
        if character == "\n" and keep_lines:
            return character
        unsafe = unicodedata.category(character) in UNSAFE_CATEGORIES or character in BIDI_CONTROLS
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
    digits = f"{number:,}" if number < TOO_LONG_TO_READ else f"{number:.3g}"
    return f"{digits} {noun}{'' if number == 1 else 's'}"
