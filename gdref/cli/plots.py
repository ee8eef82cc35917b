"""The pictures of a fit: the line, the cost by step, and the path across the cost's contours."""

from __future__ import annotations

import math
from collections.abc import Sequence

from .._gram import Gram
from ..closed_form import minimum
from ..hypothesis import predict
from ..moments import gram_of
from ..squared_error import cost_at
from .measures import deviation, is_finite
from .outcome import Outcome
from .svg import BLUE, GREY, ORANGE, Axis, Figure, Panel, Point


def fit_figure(names: list[str], rows: list[list[float]], outcome: Outcome) -> Figure:
    figure = Figure(f"Linear fit of {names[-1]}")
    gram = gram_of(outcome.descended) if outcome.descended else outcome.gram
    draw_fit(figure, names, [row for row in rows if is_finite(row)], outcome)
    path = [(step, point) for step, point in outcome.path if is_finite(point)]
    if path:
        costs = [(step, cost_at(gram, point, outcome.convention)) for step, point in path]
        cost_panel(figure, "Cost by step", costs, f"cost, {outcome.convention}").line(costs, ORANGE)
    if gram.n == 1:
        points = [(w, b) for _, (w, b) in path]
        center, form = bowl(gram)
        if outcome.method == "fit":
            # `fit` descends on z-scores, where the bowl is round.
            spread, mean = deviation(gram, 0) or 1.0, gram.mean(0).round()
            points = [(w * spread, b + w * mean) for w, b in points]
            center, form = (center[0] * spread, gram.mean(gram.y).round()), (1.0, 0.0, 1.0)
        scaled = ", on scaled x" if outcome.method == "fit" or outcome.scale else ""
        # A diverging path would shrink the bowl to nothing.
        points = points[:8] if outcome.status == "diverged" else points
        framed = points or [(0.0, 0.0)]
        panel = contour_panel(figure, "Contours of the cost", center, form, framed, scaled)
        draw_path(panel, points, ORANGE)
    return figure


def draw_fit(figure: Figure, names: list[str], rows: list[list[float]], outcome: Outcome) -> None:
    *w, b = outcome.point
    ys = [row[-1] for row in rows]
    drawable = rows and is_finite(outcome.point)
    predicted = predict([row[:-1] for row in rows], w, b) if drawable else []
    part = f" ({len(rows):,} of {outcome.gram.m:,} rows)" if len(rows) < outcome.gram.m else ""
    if len(w) == 1:
        xs = [row[0] for row in rows]
        framed = ys if outcome.status == "diverged" else ys + predicted
        panel = figure.panel("The fit" + part, Axis(names[0], xs), Axis(names[1], framed))
        dots, line = list(zip(xs, ys)), sorted(zip(xs, predicted))
    else:
        axes = Axis(f"actual {names[-1]}", ys), Axis(f"predicted {names[-1]}", ys + predicted)
        panel = figure.panel("The fit" + part, *axes)
        dots, line = list(zip(ys, predicted)), sorted(zip(ys, ys))
    panel.dots(dots, BLUE, *((6, 0.8) if len(dots) < 150 else (3.5, 0.5)))
    panel.line(line[:1] + line[-1:], ORANGE)


def cost_panel(figure: Figure, title: str, costs: Sequence[Point], label: str = "cost") -> Panel:
    steps = [step for step, _ in costs]
    finite = [cost for _, cost in costs if 0 < cost < math.inf] or [1.0]
    wide = max(finite) > 100 * min(finite) and all(cost for _, cost in costs)
    return figure.panel(
        title, Axis("step", steps, whole=True), Axis(label, [c for _, c in costs], log=wide)
    )


def bowl(gram: Gram) -> tuple[Point, tuple[float, float, float]]:
    """For one feature: the minimum, and the means of x², x and 1, which shape the cost round it."""
    w, b = minimum(gram)[0].round()
    return (w, b), ((gram.dot(0, 0) / gram.dot(1, 1)).round(), gram.mean(0).round(), 1.0)


def contour_panel(
    figure: Figure,
    title: str,
    center: Point,
    form: tuple[float, float, float],
    framed: Sequence[Point],
    suffix: str = "",
) -> Panel:
    """Contours around the minimum, in a frame that holds the given points."""
    a, b, c = form
    offsets = [(w - center[0], intercept - center[1]) for w, intercept in framed]
    level = max(a * u * u + 2 * b * u * v + c * v * v for u, v in offsets) or 1.0
    # Axes in proportion to the bowl's width along each, so that a round bowl looks round.
    widths = [math.sqrt(abs(level) / (curve or 1.0)) or 1.0 for curve in (a, c)]
    share = max(0.7, *(abs(d) / width for offset in offsets for d, width in zip(offset, widths)))
    reaches = [share * width for width in widths]
    x, y = (
        Axis(label + suffix, [middle - reach * 1.1, middle + reach * 1.1])
        for label, middle, reach in zip(("slope w", "intercept b"), center, reaches)
    )
    panel = figure.panel(title, x, y)
    panel.ellipses(center, form, [level / 4**k for k in range(-1, 6)])
    panel.dots([center], GREY, 7)
    return panel


def draw_path(panel: Panel, points: Sequence[Point], colour: str) -> None:
    panel.line(points, colour, 1.4)
    panel.dots(points[:50], colour, 4)
    panel.dots(points[:1], colour, 8)
