"""Draw the docs' figures into a folder, with the code behind `gdref fit --plot`."""

import sys
from pathlib import Path

import gdref
from gdref.cli.main import main
from gdref.cli.plots import bowl_of, contour_panel, cost_panel, draw_path
from gdref.cli.svg import BLUE, GREEN, GREY, ORANGE, Axis, Figure
from gdref.moments import gram_of

XS, YS = [1, 2, 3, 4, 5], [5, 7, 9, 11, 13]
NEAR = [-1, 0, 1, 2, 3]  # a rounder bowl, in which single steps can be told apart
START = "half_mse, from w = b = 0"


def describe(xs, ys):
    spelled = (", ".join(map(str, values)).replace("-", "−") for values in (xs, ys))
    return "x = {}; y = {}".format(*spelled)


def walk(xs, **settings):
    steps = []
    gdref.descend(xs, YS, on_step=steps.append, **settings)
    return [(0.0, 0.0)] + [(step.w[0], step.b) for step in steps]


def contours(figure, title, xs, framed):
    return contour_panel(figure, title, bowl_of(gram_of(xs, YS)), framed)


def intercept():
    line = [0.5, 2.3, 2.9], [1.4, 1.9, 3.2], [0.64]
    curve = [(k / 50, gdref.cost(*line, k / 50)) for k in range(101)]
    figure = Figure(
        "The cost against the intercept",
        describe(*line[:2]),
        "half_mse; the tangent is at b = 0.25",
    )
    panel = figure.panel(
        "The slope held at 0.64", Axis("intercept b", [0, 2]), Axis("cost", [0, 0.8])
    )
    panel.line(curve, BLUE)
    height, slope = gdref.cost(*line, 0.25), gdref.gradient(*line, 0.25)[1]
    panel.line([(b, height + slope * (b - 0.25)) for b in (-0.1, 0.7)], ORANGE)
    panel.dots([(0.25, height)], ORANGE, 8)
    best = gdref.best_intercept(*line)
    panel.dots([(best, gdref.cost(*line, best))], GREEN, 8)
    panel.legend(f"tangent: ∂J/∂b = {slope:.2f}", ORANGE)
    panel.legend(f"minimum: b = {best:.4f}", GREEN)
    return figure


def alpha():
    figure = Figure(
        "Three learning rates",
        f"{describe(NEAR, YS)}; {START}; the limit is α = {gdref.max_learning_rate(NEAR):.3f}",
    )
    runs = [("Too small", 0.01, 20), ("Good", 0.4, 20), ("Too large", 0.61, 8)]
    for name, rate, steps in runs:
        panel = contours(figure, f"{name}: α = {rate}, {steps} steps", NEAR, [(0, 0), (11, 8)])
        draw_path(panel, walk(NEAR, alpha=rate, steps=steps), ORANGE)
    return figure


def updates():
    figure = Figure(
        "Simultaneous and sequential updates", f"{describe(NEAR, YS)}; {START}; 12 steps at α = 0.5"
    )
    costs = {}
    for update, colour in ("simultaneous", BLUE), ("sequential", ORANGE):
        path = walk(NEAR, alpha=0.5, steps=12, update=update)
        draw_path(contours(figure, update.capitalize(), NEAR, [(0, 0), (7, 5)]), path, colour)
        costs[update, colour] = [(k, gdref.cost(NEAR, YS, [w], b)) for k, (w, b) in enumerate(path)]
    panel = cost_panel(figure, "Both, at α = 0.5", sum(costs.values(), []))
    for (update, colour), curve in costs.items():
        panel.line(curve, colour)
        panel.legend(update, colour)
    return figure


def scaling():
    figure = Figure(
        "Contours before and after scaling",
        f"{describe(XS, YS)}; {START}",
        "20 steps, each run at a quarter of its own limit on α",
    )
    for name, xs in ("As given", XS), ("z-scores", gdref.z_score(XS).transform(XS)):
        title = f"{name}: condition number {gdref.condition_number(xs):.0f}"
        path = walk(xs, alpha=gdref.max_learning_rate(xs) / 4, steps=20)
        draw_path(contours(figure, title, xs, path), path, ORANGE)
    return figure


def minima():
    def cost(w):
        return (w * w - 1) * (w * w - 1) + 0.3 * w + 0.5

    figure = Figure(
        "Two starts reach two minima", "40 steps at α = 0.08, from w = −0.05 and w = 0.2"
    )
    curve = [(k / 50, cost(k / 50)) for k in range(-80, 81)]
    panel = figure.panel(
        "J = (w² − 1)² + 0.3w + 0.5", Axis("w", [-1.6, 1.6]), Axis("cost", [0, 2.5])
    )
    panel.line(curve, GREY)
    for start, colour in (-0.05, BLUE), (0.2, ORANGE):
        visits = []
        slope = lambda point: [4 * point[0] * (point[0] * point[0] - 1) + 0.3]
        gdref.minimize(slope, [start], alpha=0.08, steps=40, on_step=visits.append)
        draw_path(panel, [(w, cost(w)) for w in [start] + [v.point[0] for v in visits]], colour)
    return figure


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for draw in intercept, alpha, updates, scaling, minima:
        draw().save(str(folder / f"{draw.__name__}.svg"))
    settings = "--features area_m2 --scale min-max --alpha 1.3 --steps 70".split()
    main(["fit", "docs/houses.csv", *settings, "--plot", str(folder / "houses.svg")])
