"""`Moments` as a line of text. It is a stored format, so the pinned lines must always open."""

import math
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given

import gdref
from gdref import Moments
from gdref._text import MAX_DIGITS

from .strategies import FLOATS, MODEST, NUMBERS, tables

XS, YS = [[1, 0.5], [2, Fraction(-1, 3)], [4, Decimal("7.25")]], [5, 8.5, -11]
PINNED = {
    "gdref-moments 1 113857cd86b2a65": Moments(),
    "gdref-moments 1 1:0:e 1:0:6:3 1:0:2e:15:9b b78e6ac4715924d": Moments([1, 2, 3], [5, 7, 9]),
    "gdref-moments 1 1:0:15 c:76d400:15a:1dc5 "
    "1:0:7:59:3 2:121:-2c:-782:5:369 a0b858a6f577b2b": Moments(XS, YS),
}


def sealed(body):
    """With its checksum, worked out as the docs describe it."""
    checksum = 0
    for byte in body.encode():
        checksum = (checksum * 256 + byte) % (10**18 + 3)
    return f"{body} {checksum:x}"


@pytest.mark.parametrize("text", PINNED)
def test_version_1_is_pinned(text):
    assert PINNED[text].to_text() == text == sealed(text.rpartition(" ")[0])
    for line in text, text + "\r\n":
        assert Moments.from_text(line) == PINNED[text]
        assert Moments.from_text(line).to_text() == text


@given(tables(FLOATS, MODEST, NUMBERS))
def test_the_text_keeps_everything_and_depends_only_on_the_rows(table):
    streamed = Moments()
    for row in reversed(list(zip(*table))):
        streamed.add(*row)
    text = Moments(*table).to_text()
    assert text.isascii() and text.isprintable() and streamed.to_text() == text
    again = Moments.from_text(text)
    assert again == streamed and again.to_text() == text
    assert gdref.condition_number(again) == gdref.condition_number(streamed)


def test_it_keeps_the_allowance_for_rounding():
    xs = [[c, c * 1.8 + 32] for c in (3.1, 7.7, 12.4, 15.9)]
    for kind, dependent in (float, [1]), (Fraction, []):
        text = Moments([list(map(kind, x)) for x in xs], [0] * 4).to_text()
        assert gdref.fit(Moments.from_text(text)).dependent == dependent


def test_the_longest_numbers_go_through():
    largest = (1 << 32768) - 1
    moments = Moments([largest, Fraction(1, largest), 5e-324], [1, 2, math.pi])
    assert Moments.from_text(moments.to_text()) == moments


def test_every_cut_and_every_changed_character_is_refused():
    text = Moments(XS, YS).to_text()
    damaged = {text + text, text + "\n" + text, text + "\0"}
    for i in range(len(text)):
        damaged |= {text[:i], text[i + 1 :]}
        damaged |= {text[:i] + other + text[i + 1 :] for other in ["", *"01fF:- \0ÿ\ud800"]}
    for line in damaged - {text}:
        with pytest.raises(gdref.InvalidInput, match="damaged"):
            Moments.from_text(line)


@pytest.mark.parametrize(
    "body, message",
    [
        ("gdref-moments 2 1:0:1 1:0:1:1 1:0:1:1:1", "later release"),
        ("gdref-moments 10 1:0:1 1:0:1:1 1:0:1:1:1", "later release"),
        ("gdref-moments 1 1:0:1 1:0:1:1", "damaged"),  # no feature
        ("gdref-moments 1 1:0:1 1:0:1:1 1:0:1:1", "damaged"),
        ("gdref-moments 1 0:0:1 1:0:1:1 1:0:1:1:1", "damaged"),
        ("gdref-moments 1 1:0:1 2:0:1:1 1:0:1:1:1", "damaged"),
        ("gdref-moments 1 1:0:g 1:0:1:1 1:0:1:1:1", "damaged"),
        ("gdref-moments 1 1:0:1 1:0:1:-1 1:0:1:1:1", "sums are impossible"),
        ("gdref-moments 1 1:0:0 1:0:1:1 1:0:1:1:1", "sums are impossible"),
        ("gdref-moments 1 1:-1:1 1:0:1:1 1:0:1:1:1", "sums are impossible"),
        (f"gdref-moments 1 1:{2**86 + 1:x}:1 1:0:1:1 1:0:1:1:1", "sums are impossible"),
        ("gdref-moments 1" + " 1" * 2002, "damaged"),
        ("gdref-moments 1" + " 1" * 2003, "features must be at most 2000, not 2001"),
    ],
    ids=lambda value: value[:45],
)
def test_a_right_checksum_is_not_enough(body, message):
    with pytest.raises(gdref.InvalidInput, match=message):
        Moments.from_text(sealed(body))


def test_the_limit_on_digits_from_both_sides():
    def text(digits):
        return sealed(f"gdref-moments 1 1:0:{'f' * digits} 1:0:0:2 1:0:0:0:0")

    assert Moments.from_text(text(MAX_DIGITS)).rows == 2
    with pytest.raises(gdref.InvalidInput, match="damaged"):
        Moments.from_text(text(MAX_DIGITS + 1))


def test_it_must_be_a_str():
    with pytest.raises(gdref.InvalidInput, match="text must be a str, not b'gdref"):
        Moments.from_text(Moments().to_text().encode())
