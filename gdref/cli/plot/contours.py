"""The contours of the cost, in the plane of two parameters."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..._gram import Gram
from ...closed_form import minimum
from ..fit.outcome import Outcome, Run
from .svg import GREY, HEIGHT, WIDTH, Axis, Figure, Panel, Point

CONTOUR_LEVELS = [4.0**-k for k in range(-3, 6)]  # each contour is half as wide as the last
LEAST_FRAME, FRAME_MARGIN = 0.7, 1.1  # in widths of the contour through the farthest point


class Plane(NamedTuple):
    """Where the cost, less its minimum, is a multiple of a·dx² + 2b·dx·dy + c·dy²."""

    title: str
    labels: tuple[str, str]
    center: Point
    form: tuple[float, float, float]  # (a, b, c)
    has_equal_axes: bool
    units: Point = (1.0, 1.0)  # a path's first two parameters, times these, are x and y

    def place(self, point: list[float]) -> Point:
        return point[0] * self.units[0], point[1] * self.units[1]

    def height(self, dx: float, dy: float) -> float:
        a, b, c = self.form
        return a * dx * dx + 2 * b * dx * dy + c * dy * dy


def plane_of(outcome: Outcome, run: Run, features: list[str]) -> Plane:
    """That of w and b for one feature, and of w₁ and w₂ for two."""
    gram = run.gram
    x, y, *_ = minimum(gram)[0].round()
    xx, xy, yy = ((gram.dot(i, j) / gram.m).round() for i, j in [(0, 0), (0, 1), (1, 1)])
    if gram.n == 1:
        suffix = ", on scaled x" if run.scale else ""
        labels = f"slope w{suffix}", f"intercept b{suffix}"
        return Plane("Contours of the cost", labels, (x, y), (xx, xy, yy), has_equal_axes=False)

    of = "of scaled" if run.scale else "of"
    labels = f"weight {of} {features[0]}", f"weight {of} {features[1]}"
    plane = Plane("Contours, with b held fixed", labels, (x, y), (xx, xy, yy), has_equal_axes=True)
    return on_z_scores(plane, gram) if outcome.method == "fit" else plane


def on_z_scores(plane: Plane, gram: Gram) -> Plane:
    """`fit` descends on z-scores, but gives its path in the data's own units."""
    first, second = ((gram.centered(j, j) / gram.m).sqrt() for j in range(2))
    correlation = gram.centered(0, 1) / gram.m / (first * second or 1)
    scaled = plane._replace(units=(first.round(), second.round()))
    return scaled._replace(center=scaled.place([*plane.center]), form=(1, correlation.round(), 1))


def contour_panel(figure: Figure, plane: Plane, framed: Sequence[Point]) -> Panel:
    """Contours around the minimum, in a frame that holds the given points."""
    offsets = [(x - plane.center[0], y - plane.center[1]) for x, y in framed]
    level = max(plane.height(dx, dy) for dx, dy in offsets) or 1.0
    # Axes in proportion to the bowl's width along each show any bowl. Equal ones show its shape.
    a, _, c = plane.form
    widths = [math.sqrt(abs(level) / (curve or 1.0)) or 1.0 for curve in (a, c)]
    if plane.has_equal_axes:
        widths = [min(widths) * WIDTH / HEIGHT, min(widths)]
    shares = [abs(gap) / width for offset in offsets for gap, width in zip(offset, widths)]
    reaches = [max(LEAST_FRAME, *shares) * width * FRAME_MARGIN for width in widths]
    across, up = (
        Axis(label, [middle - reach, middle + reach])
        for label, middle, reach in zip(plane.labels, plane.center, reaches)
    )
    panel = figure.panel(plane.title, across, up)
    panel.ellipses(plane.center, plane.form, [level * k for k in CONTOUR_LEVELS])
    panel.dots([plane.center], GREY, size=7)
    return panel
