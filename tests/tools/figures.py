"""Draw the docs' figures into a folder. Those of whole runs come from the pages' own commands."""

import contextlib
import io
import re
import runpy
import shlex
import sys
from pathlib import Path

import gdref
from gdref.cli.fit.methods import by_fit
from gdref.cli.main import main
from gdref.cli.plot.contours import contour_panel, plane_of
from gdref.cli.plot.panels import draw_path
from gdref.cli.plot.svg import BLUE, GREEN, GREY, ORANGE, Axis, Figure
from tests.pages import PAGES, text
from tests.support import ADAPTERS, ROOT

XS, YS, W = [0.5, 2.3, 2.9], [1.4, 1.9, 3.2], [0.64]
POINTS = "x = 0.5, 2.3, 2.9; y = 1.4, 1.9, 3.2"
PLOTTING = re.compile(r"gdref (fit docs/[^`\n]*) --plot ([\w-]+\.svg)")


def errors():
    figure = Figure("A line and its errors", POINTS)
    panel = figure.panel("The line 0.64·x + 0", Axis("x", [0, 3.2]), Axis("y", [0, 3.6]))
    panel.line([(x, W[0] * x) for x in (-1, 4)], ORANGE)
    for x, y, predicted in zip(XS, YS, gdref.predict(XS, W, 0)):
        panel.line([(x, y), (x, predicted)], GREEN, dash=3)
    panel.dots(zip(XS, YS), BLUE, 8)
    panel.legend("the errors", GREEN)
    return figure


def cost_of(b):
    return gdref.cost(XS, YS, W, b)


def slope_at(b):
    return gdref.gradient(XS, YS, W, b)[1]


def parabola(figure, title, low, high):
    curve = [(b, cost_of(b)) for b in (low + (high - low) * k / 80 for k in range(81))]
    axes = Axis("intercept b", [low, high]), Axis("cost", [0, cost_of(low)])
    panel = figure.panel(title, *axes)
    panel.line(curve, GREY)
    return panel


def hop(panel, alpha, steps, colour):
    visited = [0.0]
    for _ in range(steps):
        visited.append(visited[-1] - alpha * slope_at(visited[-1]))
    draw_path(panel, [(b, cost_of(b)) for b in visited], colour)


def intercept():
    figure = Figure("The cost against the intercept", f"{POINTS}; w is held at 0.64")
    panel = parabola(figure, "The slope says which way", -0.25, 1.9)
    for b, colour, advice in (0, ORANGE, "raise b"), (1.5, BLUE, "lower b"):
        panel.line([(b + h, cost_of(b) + h * slope_at(b)) for h in (-0.35, 0.35)], colour)
        panel.dots([(b, cost_of(b))], colour, 8)
        panel.legend(f"slope {slope_at(b):+.2f}: {advice}".replace("-", "−"), colour)
    hop(parabola(figure, "Steps from b = 0, at α = 0.5", -0.25, 1.9), 0.5, 20, ORANGE)
    return figure


def hops():
    figure = Figure("Three learning rates", f"{POINTS}; w is held at 0.64; six steps from b = 0")
    rates = ("Too small", 0.05, ORANGE), ("Good", 0.7, BLUE), ("Too large", 2.1, GREEN)
    for name, alpha, colour in rates:
        hop(parabola(figure, f"{name}: α = {alpha}", -0.8, 2.7), alpha, 6, colour)
    return figure


def minima():
    def cost(w):
        return (w * w - 1) * (w * w - 1) + 0.3 * w + 0.5

    figure = Figure(
        "Two starts reach two minima", "40 steps at α = 0.08, from w = −0.05 and w = 0.2"
    )
    curve = [(k / 50, cost(k / 50)) for k in range(-80, 81)]
    panel = figure.panel(
        "cost = (w² − 1)² + 0.3w + 0.5", Axis("w", [-1.6, 1.6]), Axis("cost", [0, 2.5])
    )
    panel.line(curve, GREY)
    for start, colour in (-0.05, BLUE), (0.2, ORANGE):
        visits = []
        slope = lambda point: [4 * point[0] * (point[0] * point[0] - 1) + 0.3]
        gdref.minimize(slope, [start], alpha=0.08, steps=40, on_step=visits.append)
        draw_path(panel, [(w, cost(w)) for w in [start] + [v.point[0] for v in visits]], colour)
    return figure


def slip():
    _, *lines = text(ROOT / "docs" / "five.csv").split()
    rows = [list(map(float, line.split(","))) for line in lines]
    xs, ys = [row[:1] for row in rows], [row[1] for row in rows]
    faulty = runpy.run_path(str(ADAPTERS / "tutorial.py"))["descend"]

    def sound(xs, ys, w, b, alpha, steps):
        return gdref.descend(xs, ys, w=w, b=b, alpha=alpha, steps=steps)[:2]

    figure = Figure("A slip in the gradient", "five.csv; 100 steps at α = 0.1")
    outcome = by_fit(gdref.Moments(xs, ys), wants_path=False)
    plane = plane_of(outcome, outcome.run, ["x"])._replace(labels=("slope w", "intercept b"))
    panel = contour_panel(figure, plane, [(0, 0)])
    for name, descend, colour in ("gradient descent", sound, BLUE), ("this code", faulty, ORANGE):
        ends = (descend(xs, ys, [0.0], 0.0, 0.1, steps) for steps in range(101))
        draw_path(panel, [(w, b) for [w], b in ends], colour)
        panel.legend(name, colour)
    return figure


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for draw in errors, intercept, hops, minima, slip:
        draw().save(str(folder / f"{draw.__name__}.svg"))
    for page in PAGES:
        for words, name in PLOTTING.findall(text(page)):
            with contextlib.redirect_stdout(io.StringIO()):
                assert main([*shlex.split(words), "--plot", str(folder / name)]) == 0
