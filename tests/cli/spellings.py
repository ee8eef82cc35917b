"""Make up a table, and write it in one of the many ways that people and programs do."""

import random
import statistics
from decimal import Decimal

NAMES = ["size", "load", "Temp", "x1", "floor area", "speed (km/h)", "I, mA", "dose_mg", "V", "m"]
PEOPLE = "Ann Bo Cy Di Ed Flo Gus Hal Ivy Jo Kit Lou Max Ned Oz Pia".split()
LABELS = [
    lambda r, i: r.choice(PEOPLE),
    lambda r, i: f"{r.choice(PEOPLE)} {r.choice(PEOPLE)}son",
    lambda r, i: f"{r.choice(PEOPLE)}son, {r.choice(PEOPLE)}",
    lambda r, i: r.choice(["north", "south", ""]),
    lambda r, i: f"{r.choice('AB#')}{i + 1}",
    lambda r, i: f"Room {r.randrange(99)}",
    lambda r, i: f"{r.randrange(1, 99)} {r.choice(PEOPLE)} Street",
    lambda r, i: f"2024-03-{i % 28 + 1:02}",
    lambda r, i: f"2024-03-{i % 28 + 1:02} 10:{i:02}:00",
    lambda r, i: f"{i % 28 + 1}/3/2024",
    lambda r, i: f"{i % 28 + 1} Mar 2024",
    lambda r, i: f"1.20.30.{r.randrange(200)}",
    lambda r, i: r.choice(["True", "False"]),
    lambda r, i: r.choice(['5" pipe', "a;b", "ok", "see note 2", "-", "two\nlines"]),
]
ABOVE = [
    [["Results"]],
    [["Calibration run"], []],
    [["Sales for 2023, by region"], []],
    [["Made by the north lab"], ["Room four, second floor"], []],
    [["Operator", "AB"], ["Rate", "100"], ["Exported", "2024-01-05"]],
    [["Instrument:", "XR-200"], ["Gain:", "2.5"], []],
    [["# written by a script"], ["# version 2"]],
    [["Table 3"], ["=========="]],
]
BELOW = [
    [["Source: made up"]],
    [[], ["Notes"], ["Figures for 2023 are provisional."]],
    [["----------"], ["Page 1 of 1"]],
    [["# end"]],
    [[], ["Exported 2024-01-05 10:00"]],
]
SUMMARIES = {
    sum: ["Total", "Totaal", "Yhteensä", "合計", "All", ""],
    statistics.mean: ["Average", "Mittelwert", "Moyenne"],
    statistics.stdev: ["Std dev", "Écart-type"],
    max: ["Max", "Hoogste"],
    min: ["Minimum", "Lägsta"],
    len: ["Count", "Anzahl"],
}


def made_up_columns(r):
    m = r.choice([4, 5, 6, 8, 12, 20, 40])
    columns = []
    for _ in range(r.choice([2, 2, 3, 4])):
        places, size = r.choice([0, 0, 1, 2, 2, 3]), r.choice([20, 100, 100, 5000, 2_000_000])
        low = r.choice([0, 0, 0, -size])
        tops = [r.randrange(low * 10**places, size * 10**places) for _ in range(m)]
        columns.append([Decimal(top).scaleb(-places) for top in tops])
    if r.random() < 0.2:
        columns[0] = list(map(Decimal, range(start := r.choice([0, 1, 1990]), start + m)))
    return columns


def number_style(r, mark, separator):
    """How one column writes its numbers."""
    groups = ["," if mark == "." else ".", "'"] + ["\u00a0", " "] * (separator != " ")
    group = r.choice(groups) if r.random() < 0.15 else ""
    units = ["{}%", "${}", "{}kg"] + ["{} kg", "{} €"] * (separator != " ")
    unit = r.choice(units) if r.random() < 0.15 else "{}"
    minus = r.choice(["-{}"] * 6 + ["−{}", "({})"])
    is_short, has_exponent = r.random() < 0.3, r.random() < 0.05

    def spell(value):
        size = abs(value).normalize() if is_short else abs(value)
        text = f"{size:E}" if has_exponent else f"{size:,f}"
        text = unit.format(text.translate({ord(","): group, ord("."): mark}))
        return minus.format(text) if value < 0 else text

    return spell


def summary_rows(r, columns, styles):
    for statistic in r.sample(list(SUMMARIES), r.choice([1, 1, 2, 3])):
        values = [round(Decimal(statistic(column)), 3) for column in columns]
        cells = [spell(value.normalize()) for spell, value in zip(styles, values)]
        yield r.choice(SUMMARIES[statistic]), cells


def written(seed):
    """The columns of a table, whether rows that sum them up were added, and its text."""
    r = random.Random(seed)
    columns = made_up_columns(r)
    separator = r.choice(",,,;;\t\t| ")
    mark = "," if r.random() < (0.7 if separator == ";" else 0.15) else "."
    styles = [number_style(r, mark, separator) for _ in columns]
    rows = [[spell(value) for spell, value in zip(styles, row)] for row in zip(*columns)]
    head = [r.sample(NAMES, len(columns))] if r.random() < 0.85 else []
    if head and r.random() < 0.15:
        head.append([r.choice(["(m)", "kg", "[s]", "°C", "mm"]) for _ in columns])
    if r.random() < 0.6:
        place, label = r.choice([0, 0, 0, 1, len(columns)]), r.choice(LABELS)
        labelled = [(label(r, i), cells) for i, cells in enumerate(rows)]
        labelled += summary_rows(r, columns, styles) if r.random() < 0.02 else []
        rows = [[*cells[:place], text, *cells[place:]] for text, cells in labelled]
        head = [[*cells[:place], text, *cells[place:]] for text, cells in zip(["name", ""], head)]
    elif head and r.random() < 0.1:
        rows = [[str(i), *cells] for i, cells in enumerate(rows)]
        head = [["", *cells] for cells in head]
    return columns, len(rows) > len(columns[0]), laid_out(r, head, rows, separator)


def laid_out(r, head, rows, separator):
    quotes_all, is_padded = r.random() < 0.1, r.random() < 0.4
    joint = separator + r.choice(["", "", "", " "]) * (separator != "\t")
    ending = separator if r.random() < 0.07 else ""

    def line(cells):
        def quoted(cell):
            is_needed = {separator, '"', "\n"} & set(cell) or (separator == " " and not cell)
            return '"{}"'.format(cell.replace('"', '""')) if is_needed or quotes_all else cell

        return joint.join(map(quoted, cells)) + ending

    def note(cells):
        if is_padded and separator != " ":
            return line(cells + [""] * (len(rows[0]) - len(cells)))
        return joint.join(cells)

    body = list(map(line, rows))
    if r.random() < 0.15:
        body.insert(r.randrange(len(body)), r.choice(["", note([]), "# a pause", "-----"]))
    if head and r.random() < 0.05:
        body.insert(r.randrange(1, len(body)), line(head[0]))
    above = map(note, r.choice(ABOVE) if r.random() < 0.4 else [])
    below = map(note, r.choice(BELOW) if r.random() < 0.25 else [])
    newline = r.choice(["\n", "\n", "\r\n", "\r"])
    text = newline.join([*above, *map(line, head), *body, *below])
    return r.choice(["", "", "\ufeff"]) + text + r.choice(["", newline, newline * 2])
