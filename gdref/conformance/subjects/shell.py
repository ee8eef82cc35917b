"""Quote and split command lines, by the rules of a POSIX shell or of cmd.exe."""

import re
import shlex
import sys
from collections.abc import Iterable

PLAIN_ON_WINDOWS = re.compile(r"[\w+:./\\-]+")


def joined(words: Iterable[str]) -> str:
    return " ".join(map(quoted_for_windows if sys.platform == "win32" else shlex.quote, words))


def quoted_for_windows(word: str) -> str:
    """`subprocess.list2cmdline` does not quote characters such as &, which cmd.exe acts on."""
    if PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # Backslashes must be doubled before a quote, and so also at the end of the word.
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'


def split(line: str) -> list[str]:
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if sys.platform == "win32":
        lexer.escape = ""  # a backslash is a part of a path
        lexer.quotes = '"'
    return list(lexer)
