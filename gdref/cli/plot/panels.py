"""The pictures of a fit: the line, and then the descent or, if it shows nothing, the residuals."""

import math
from collections.abc import Sequence

from ...host.text import counted
from ...hypothesis import predict
from ...squared_error import cost_at
from ..fit.measures import distance, is_finite
from ..fit.outcome import BRIEF_STATUSES, Outcome, Path, Run, alpha_text, best_of, runs_in
from .contours import contour_panel, plane_of
from .svg import (
    BLUE,
    GREEN,
    GREY,
    OCHRE,
    ORANGE,
    PURPLE,
    RED,
    TEAL,
    Axis,
    Figure,
    Ink,
    Panel,
    Point,
    shortened,
)

COLOURS = [ORANGE, BLUE, GREEN, PURPLE, RED, TEAL, OCHRE]  # of runs. Then they come again, dashed
DASH = 4  # pixels, and so much longer each time that the colours come again
MOST_FEATURES_IN_A_PLANE = 2
CROWD = 150  # more dots than this are drawn smaller and fainter
INVISIBLE = 1e-6  # a move this much smaller than the first step would not show
WIDE_RANGE = 100  # costs that differ by more get a log scale
MANY_STEPS = 1000  # and so do more steps than this
HEADROOM = 3  # the cost axis ends at this many times the highest cost of a stable run
DIVERGING_POINTS = 8  # more of a diverging path would shrink the bowl to nothing
MARKED_POINTS = 50  # a path is thinned after these, so that dots would no longer mark steps


def fit_figure(
    source: str, names: list[str], rows: list[list[float]], outcomes: list[Outcome]
) -> Figure:
    best, runs = best_of(outcomes), runs_in(outcomes)
    figure = Figure(f"Linear fit of {names[-1]}", *caption_of(source, outcomes))
    if len(runs) > 1:
        figure.key = [(key_to(run), ink(k)) for k, (_, run) in enumerate(runs)]
    rows = sorted(row for row in rows if is_finite(row))
    draw_fit(figure, names, rows, outcomes)
    if len(runs) > 1 or (best.run and goes_on_after_one_step(best.run)):
        draw_costs(figure, runs)
        if best.gram.n <= MOST_FEATURES_IN_A_PLANE:
            draw_contours(figure, runs, names[:-1])
    else:
        draw_residuals(figure, names, rows, predictions(rows, best))
    return figure


def ink(index: int) -> Ink:
    rounds, place = divmod(index, len(COLOURS))
    return Ink(COLOURS[place], dash=DASH * rounds)


def caption_of(source: str, outcomes: list[Outcome]) -> list[str]:
    outcome, run = outcomes[0], outcomes[0].run
    data = f"{source}, {counted(outcome.gram.m, 'row')}"
    if not run:
        return [data, "The closed form" + ("" if outcome.has_intercept else ", through the origin")]
    if run.start:
        data += shortened(f", from ({', '.join(f'{value:g}' for value in run.start)})")
    on = f" on {run.scale} features" if run.scale else ""
    if len(outcomes) > 1:
        return [f"{data}: {len(outcomes)} runs{on}"]
    updates = f"{run.update.capitalize()} updates{on}"
    steps = counted(run.steps, "step")
    short = "" if run.status in ("converged", "diverged") else "not converged, the "
    return [data, f"{updates}, α = {run.alpha:.6g}, {steps}: {short}{BRIEF_STATUSES[run.status]}"]


def key_to(run: Run) -> str:
    steps = counted(run.steps, "step")
    return f"α = {alpha_text(run)}, {run.update}, {steps}: {BRIEF_STATUSES[run.status]}"


def path_of(run: Run) -> Path:
    return [(step, point) for step, point in run.path if is_finite(point)]


def predictions(rows: list[list[float]], outcome: Outcome) -> list[float]:
    *w, b = outcome.point
    return predict([row[:-1] for row in rows], w, b) if rows and is_finite(outcome.point) else []


def goes_on_after_one_step(run: Run) -> bool:
    gram, points = run.gram, [point for _, point in path_of(run)]
    if len(points) <= 2:
        return False
    start, first, *later = points
    least = INVISIBLE * distance(gram, start, first)
    return any(distance(gram, first, point) > least for point in later)


def draw_fit(
    figure: Figure, names: list[str], rows: list[list[float]], outcomes: list[Outcome]
) -> None:
    """Each run's line for one feature. For more, the best run's predictions against the targets."""
    best = best_of(outcomes)
    ys, m = [row[-1] for row in rows], best.gram.m
    sample = f" ({len(rows):,} of {m:,} rows)" if len(rows) < m else ""
    if best.gram.n > 1:
        predicted = predictions(rows, best)
        axes = Axis(f"actual {names[-1]}", ys), Axis(f"predicted {names[-1]}", ys + predicted)
        panel = figure.panel(("Least cost" if len(outcomes) > 1 else "The fit") + sample, *axes)
        dots, diagonal = BLUE, ORANGE
        if len(outcomes) > 1:
            dots, diagonal = ink(outcomes.index(best)).colour, GREY
        scatter(panel, list(zip(ys, predicted)), dots)
        panel.line([(y, y) for y in ends_of(sorted(ys))], diagonal)
        return

    xs, ends = [row[0] for row in rows], ends_of(rows)
    lines = [list(zip(ends_of(xs), predictions(ends, outcome))) for outcome in outcomes]
    framed = [y for line, each in zip(lines, outcomes) if not each.has_diverged for _, y in line]
    panel = figure.panel("The fit" + sample, Axis(names[0], xs), Axis(names[1], ys + framed))
    scatter(panel, list(zip(xs, ys)), GREY if len(outcomes) > 1 else BLUE)
    for k, line in enumerate(lines):
        panel.line(line, *ink(k))


def ends_of[Item](ordered: list[Item]) -> list[Item]:
    return ordered[:1] + ordered[-1:]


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


def scatter(panel: Panel, dots: list[Point], colour: str = BLUE) -> None:
    if len(dots) < CROWD:
        panel.dots(dots, colour, size=6, opacity=0.8)
    else:
        panel.dots(dots, colour, size=3.5, opacity=0.5)


def stable_among(lines: list[list[Point]], runs: list[tuple[Outcome, Run]]) -> list[Point]:
    """The points of the runs that did not diverge. The frame is theirs, if there are any."""
    stable = (line for line, (outcome, _) in zip(lines, runs) if not outcome.has_diverged)
    return [point for line in stable for point in line]


def draw_costs(figure: Figure, runs: list[tuple[Outcome, Run]]) -> None:
    convention = runs[0][0].convention
    curves = [
        [(float(step), cost_at(run.gram, point, convention)) for step, point in path_of(run)]
        for _, run in runs
    ]
    ceiling = HEADROOM * max((cost for _, cost in stable_among(curves, runs)), default=math.inf)
    steps = [step for curve in curves for step, _ in curve]
    costs = [min(cost, ceiling) for curve in curves for _, cost in curve]
    finite = [cost for cost in costs if 0 < cost < math.inf] or [1.0]
    is_wide = max(finite) > WIDE_RANGE * min(finite) and all(costs)
    across = Axis("step", steps, log=max(steps) > MANY_STEPS, whole=True)
    panel = figure.panel("Cost by step", across, Axis(f"cost, {convention}", costs, log=is_wide))
    for k, curve in enumerate(curves):
        panel.line(curve, *ink(k))


def draw_contours(figure: Figure, runs: list[tuple[Outcome, Run]], features: list[str]) -> None:
    plane = plane_of(*runs[0], features)
    paths = []
    for outcome, run in runs:
        most = DIVERGING_POINTS if outcome.has_diverged else None
        paths.append([plane.place(point) for _, point in path_of(run)[:most]])
    framed = stable_among(paths, runs)
    if not framed:
        framed = [point for path in paths for point in path]
        plane = plane._replace(title="Contours, with the first steps")
    panel = contour_panel(figure, plane, framed)
    # All paths set out along one line, so the shortest first step goes on top.
    for k in sorted(range(len(runs)), key=lambda k: -runs[k][1].alpha):
        draw_path(panel, paths[k], *ink(k))


def draw_path(panel: Panel, points: Sequence[Point], colour: str, dash: int = 0) -> None:
    panel.line(points, colour, dash, width=1.4)
    panel.dots(points[:MARKED_POINTS], colour, size=4)
    panel.dots(points[:1], colour, size=8)
