"""The pictures of a fit: the line, and then the descent or, if it shows nothing, the residuals."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from .._gram import Gram
from ..closed_form import minimum
from ..host.text import counted
from ..hypothesis import predict
from ..squared_error import cost_at
from .measures import distance, is_finite
from .outcome import Outcome, Path, Run
from .svg import BLUE, GREY, ORANGE, Axis, Figure, Panel, Point

STATUSES = {
    "converged": "converged",
    "max_steps": "not converged, the steps ran out",
    "small_step": "not converged, the steps grew too small",
    "diverged": "diverged",
}
CROWD = 150  # more dots than this are drawn smaller and fainter
INVISIBLE = 1e-6  # of the first step: a later move that no picture could show
WIDE_RANGE = 100  # costs that differ by more get a log scale
MANY_STEPS = 1000  # and so do more steps than this
DIVERGING_POINTS = 8  # more of a diverging path would shrink the bowl to nothing
MARKED_POINTS = 50  # a path is thinned after these, so that dots would no longer mark steps
CONTOUR_LEVELS = [4.0**-k for k in range(-1, 6)]  # each contour is half as wide as the last
LEAST_FRAME, FRAME_MARGIN = 0.7, 1.1  # in widths of the contour through the farthest point


class Bowl(NamedTuple):
    """One feature's cost, less its minimum, is a multiple of xx·dw² + 2x·dw·db + db²."""

    center: Point
    xx: float  # the mean of x²
    x: float  # the mean of x

    def height(self, dw: float, db: float) -> float:
        return self.xx * dw * dw + 2 * self.x * dw * db + db * db


def fit_figure(source: str, names: list[str], rows: list[list[float]], outcome: Outcome) -> Figure:
    data = f"{source}, {counted(outcome.gram.m, 'row')}"
    figure = Figure(f"Linear fit of {names[-1]}", data, caption_of(outcome))
    rows = [row for row in rows if is_finite(row)]
    *w, b = outcome.point
    is_drawable = rows and is_finite(outcome.point)
    predicted = predict([row[:-1] for row in rows], w, b) if is_drawable else []
    draw_fit(figure, names, rows, predicted, outcome)
    run = outcome.run
    path = [(step, point) for step, point in run.path if is_finite(point)] if run else []
    if run and goes_on_after_one_step(path, run.gram):
        draw_descent(figure, path, run, outcome)
    else:
        draw_residuals(figure, names, rows, predicted)
    return figure


def caption_of(outcome: Outcome) -> str:
    run = outcome.run
    if not run:
        return "The closed form" + ("" if outcome.has_intercept else ", through the origin")
    on = f" on {run.scale} features" if run.scale else ""
    steps = counted(run.steps, "step")
    updates = f"{run.update.capitalize()} updates{on}"
    return f"{updates}, α = {run.alpha:.6g}, {steps}: {STATUSES[run.status]}"


def goes_on_after_one_step(path: Path, gram: Gram) -> bool:
    points = [point for _, point in path]
    if len(points) <= 2:
        return False
    start, first, *later = points
    least = INVISIBLE * distance(gram, start, first)
    return any(distance(gram, first, point) > least for point in later)


def draw_fit(
    figure: Figure,
    names: list[str],
    rows: list[list[float]],
    predicted: list[float],
    outcome: Outcome,
) -> None:
    ys, m = [row[-1] for row in rows], outcome.gram.m
    title = "The fit" + (f" ({len(rows):,} of {m:,} rows)" if len(rows) < m else "")
    if outcome.gram.n == 1:
        xs = [row[0] for row in rows]
        framed = ys if outcome.has_diverged else ys + predicted
        panel = figure.panel(title, Axis(names[0], xs), Axis(names[1], framed))
        dots, line = list(zip(xs, ys)), sorted(zip(xs, predicted))
    else:
        axes = Axis(f"actual {names[-1]}", ys), Axis(f"predicted {names[-1]}", ys + predicted)
        panel = figure.panel(title, *axes)
        dots, line = list(zip(ys, predicted)), sorted(zip(ys, ys))
    scatter(panel, dots)
    panel.line(line[:1] + line[-1:], ORANGE)


def draw_residuals(
    figure: Figure, names: list[str], rows: list[list[float]], predicted: list[float]
) -> None:
    residuals = [row[-1] - value for row, value in zip(rows, predicted)]
    across, label = predicted, f"predicted {names[-1]}"
    if len(names) == 2:
        across, label = [row[0] for row in rows], names[0]
    x = Axis(label, across)
    panel = figure.panel("The residuals", x, Axis("actual − predicted", [0.0, *residuals]))
    scatter(panel, list(zip(across, residuals)))
    panel.line([(x.low, 0.0), (x.high, 0.0)], ORANGE)


def scatter(panel: Panel, dots: list[Point]) -> None:
    if len(dots) < CROWD:
        panel.dots(dots, BLUE, size=6, opacity=0.8)
    else:
        panel.dots(dots, BLUE, size=3.5, opacity=0.5)


def draw_descent(figure: Figure, path: Path, run: Run, outcome: Outcome) -> None:
    costs = [(float(step), cost_at(run.gram, point, outcome.convention)) for step, point in path]
    panel = cost_panel(figure, "Cost by step", costs, f"cost, {outcome.convention}")
    panel.line(costs, ORANGE)
    if run.gram.n == 1:
        points = [(w, b) for _, (w, b) in path]
        title = "Contours of the cost"
        if outcome.has_diverged and len(points) > DIVERGING_POINTS:
            points, title = points[:DIVERGING_POINTS], "Contours, with the first steps"
        suffix = ", on scaled x" if run.scale else ""
        panel = contour_panel(figure, title, bowl_of(run.gram), points, suffix)
        draw_path(panel, points, ORANGE)


def cost_panel(figure: Figure, title: str, costs: Sequence[Point], label: str = "cost") -> Panel:
    steps, values = [step for step, _ in costs], [cost for _, cost in costs]
    finite = [cost for cost in values if 0 < cost < math.inf] or [1.0]
    is_wide = max(finite) > WIDE_RANGE * min(finite) and all(values)
    across = Axis("step", steps, log=max(steps) > MANY_STEPS, whole=True)
    return figure.panel(title, across, Axis(label, values, log=is_wide))


def bowl_of(gram: Gram) -> Bowl:
    w, b = minimum(gram)[0].round()
    return Bowl(center=(w, b), xx=(gram.dot(0, 0) / gram.m).round(), x=gram.mean(0).round())


def contour_panel(
    figure: Figure, title: str, bowl: Bowl, framed: Sequence[Point], suffix: str = ""
) -> Panel:
    """Contours around the minimum, in a frame that holds the given points."""
    offsets = [(w - bowl.center[0], b - bowl.center[1]) for w, b in framed]
    level = max(bowl.height(dw, db) for dw, db in offsets) or 1.0
    # Axes in proportion to the bowl's width along each, so that a round bowl looks round.
    widths = [math.sqrt(abs(level) / (curve or 1.0)) or 1.0 for curve in (bowl.xx, 1.0)]
    shares = [abs(gap) / width for offset in offsets for gap, width in zip(offset, widths)]
    reaches = [max(LEAST_FRAME, *shares) * width * FRAME_MARGIN for width in widths]
    x, y = (
        Axis(label + suffix, [middle - reach, middle + reach])
        for label, middle, reach in zip(("slope w", "intercept b"), bowl.center, reaches)
    )
    panel = figure.panel(title, x, y)
    panel.ellipses(bowl.center, (bowl.xx, bowl.x, 1.0), [level * k for k in CONTOUR_LEVELS])
    panel.dots([bowl.center], GREY, size=7)
    return panel


def draw_path(panel: Panel, points: Sequence[Point], colour: str) -> None:
    panel.line(points, colour, width=1.4)
    panel.dots(points[:MARKED_POINTS], colour, size=4)
    panel.dots(points[:1], colour, size=8)
