"""Write a formula as a Python expression, or in mathematical notation."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import product

from .formula import ALL_ROWS, MEANS, SOME_ROWS, Formula, Law, Part, summed

LETTERS = "wbxy"  # in the order in which they are written
Polynomial = dict[str, float]  # from a product of letters, such as "wxx", to its coefficient
# A term without x or y is the same in every row, so its sum is m times it.
DIVISOR_WITHOUT_SUM = {"m": "1", "m**2": "m", "1": "1/m"}
SYMBOLS = {
    "**2": "²",
    "**3": "³",
    "*": "·",
    " - ": " − ",
    "alpha": "α",
    "x_mean": "x̄",
    "y_mean": "ȳ",
}
NAMES = {"predict": "f(x)", "cost": "J", "dw": "dw", "db": "db"}


def as_python(quantity: str, formulas: dict[str, Formula]) -> str:
    """An expression in `rows`, `m`, `w`, `b` and `alpha`. A prediction uses `x` for the row."""
    formula = formulas[quantity]
    expression = written(formula, lambda term: summed(term, formula.reading.rows))
    if formula.reading.is_root:
        expression = f"({expression})**0.5"
    if moved := formula.reading.sees_new:
        new_value = f"({moved} - alpha*({as_python('d' + moved, formulas)}))"
        expression = re.sub(rf"\b{moved}\b", new_value, expression)
    for name, mean in MEANS.items():
        expression = expression.replace(name, f"({mean})")
    return expression


def as_text(quantity: str, formula: Formula) -> str:
    text = written(formula, lambda term: f"Σ {bracketed(term)}")
    if formula.reading.is_root:
        text = f"√({text})"
    if moved := formula.reading.sees_new:
        text = re.sub(rf"\b{moved}\b", f"{moved}′", text)
        text += f", where {moved}′ = {moved} - alpha*d{moved}"
    for python, symbol in SYMBOLS.items():
        text = text.replace(python, symbol)
    text = re.sub(r"(?<!e)-", "−", text)
    if formula.reading.rows in SOME_ROWS:
        which_rows, _ = SOME_ROWS[formula.reading.rows]
        text += f", and {which_rows}"
    return f"{NAMES[quantity]} = {text}"


def written(formula: Formula, sum_of: Callable[[str], str]) -> str:
    rows = formula.reading.rows
    pieces = []
    for coefficient, law, term in gathered(formula.parts):
        if rows == ALL_ROWS and not is_about_rows(term) and law.divisor in DIVISOR_WITHOUT_SUM:
            law = law._replace(divisor=DIVISOR_WITHOUT_SUM[law.divisor])
        elif rows:
            term = sum_of(term)
        pieces.append(scaled(term, coefficient, law))
    return added(pieces) or "0"


def is_about_rows(term: str) -> bool:
    return "x" in term or "y" in term


def gathered(parts: Iterable[Part]) -> Iterator[Part]:
    """Combine the products that have the same divisor into one term, and factor it if possible."""
    polynomials: dict[Law, Polynomial] = defaultdict(dict)
    for part in parts:
        if re.fullmatch(rf"1|[{LETTERS}*]+", part.term):
            letters = "".join(letter for letter in part.term if letter in LETTERS)
            polynomials[part.law][letters] = part.coefficient
        else:
            yield part
    for law, polynomial in polynomials.items():
        # A term with no x or y and its own coefficient, such as a ridge penalty, is kept separate.
        sizes = {abs(value) for letters, value in polynomial.items() if is_about_rows(letters)}
        apart = {
            letters: value
            for letters, value in polynomial.items()
            if abs(value) not in sizes and not is_about_rows(letters)
        }
        together = {letters: value for letters, value in polynomial.items() if letters not in apart}
        for group in filter(None, [together, apart]):
            leading = group[min(group, key=writing_order)]
            term = factored({letters: value / leading for letters, value in group.items()})
            yield Part(coefficient=leading, law=law, term=term)


def writing_order(letters: str) -> list[int]:
    return [-letters.count(letter) for letter in LETTERS]


def factored(polynomial: Polynomial) -> str:
    """Take out a common factor, and write a perfect square as one."""
    if len(polynomial) == 1:
        return spelled(polynomial)
    common = Counter(next(iter(polynomial)))
    for letters in polynomial:
        common &= Counter(letters)
    rest = {joined(Counter(letters) - common): value for letters, value in polynomial.items()}
    root = square_root(rest)
    text = f"({spelled(root)})**2" if root else spelled(rest)
    if not common:
        return text
    outside, inside = as_product(joined(common)), bracketed(text)
    return f"{inside}*{outside}" if is_about_rows(outside) else f"{outside}*{inside}"


def square_root(polynomial: Polynomial) -> Polynomial | None:
    """The root of a perfect square, or None. In (a + t + …)², each term t appears as 2·a·t."""
    leading = min(polynomial, key=writing_order)
    first = Counter(leading[::2])
    root = {
        joined(Counter(letters) - first): value if letters == leading else value / 2
        for letters, value in polynomial.items()
        if not first - Counter(letters)
    }
    square: Polynomial = defaultdict(float)
    for (left, left_value), (right, right_value) in product(root.items(), repeat=2):
        square[joined(Counter(left + right))] += left_value * right_value
    return root if square == polynomial else None


def joined(letters: Counter[str]) -> str:
    return "".join(letter * letters[letter] for letter in LETTERS)


def spelled(polynomial: Polynomial) -> str:
    order = sorted(polynomial, key=writing_order)
    return added(scaled(as_product(letters), polynomial[letters], Law("1")) for letters in order)


def as_product(letters: str) -> str:
    powers = Counter(letters).items()
    return "*".join(name if power == 1 else f"{name}**{power}" for name, power in powers) or "1"


def scaled(term: str, coefficient: float, law: Law) -> str:
    above, below = [], []
    size, reciprocal = f"{abs(coefficient):.15g}", f"{1 / abs(coefficient):.15g}"
    if size != "1" and (len(reciprocal) == 1 or len(reciprocal) < len(size.lstrip("0."))):
        below.append(reciprocal)  # x / 12 reads better than 0.0833333333333333·x
    elif size != "1":
        above.append(size)
    if law.divisor == "1/m":
        above.append("m")
    elif law.divisor != "1":
        below.append(bracketed(law.divisor))
    if law.alpha_power:
        (above if law.alpha_power > 0 else below).append("alpha")
    if term != "1" or not above:
        is_bare = coefficient > 0 and not above and not below
        above.append(term if is_bare else bracketed(term))
    text = "*".join(above)
    if below:
        text += f" / {below[0]}" if len(below) == 1 else f" / ({'*'.join(below)})"
    return text if coefficient > 0 else f"-{text}"


def added(pieces: Iterable[str]) -> str:
    return " + ".join(pieces).replace(" + -", " - ")


def bracketed(expression: str) -> str:
    """In brackets, if it has a + or a − outside all brackets."""
    outside, count = expression, 1
    while count:
        outside, count = re.subn(r"\([^()]*\)", "", outside)
    return f"({expression})" if " + " in outside or " - " in outside else expression
