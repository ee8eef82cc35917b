"""Draw panels with axes, as SVG. Mid-tone inks on no background suit light and dark pages."""

import math
import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from ...host.text import printable

GREY, BLUE, ORANGE, GREEN = "#7a7f87", "#2f81d8", "#d9660f", "#22965a"
PURPLE, RED, TEAL, OCHRE = "#9a62d6", "#d64570", "#159ba8", "#a88a0a"
WIDTH, HEIGHT = 280, 230  # of a panel's plotting area
LEFT, TOP, RIGHT, BOTTOM = 72, 32, 22, 50
CAPTION_LINE = 20  # its height
KEY_WIDTH, SWATCH = 380, 28  # of a line of the figure's key, and of its sample of ink
MAX_LABEL = 44  # characters: about a panel's width
MARGIN = 0.06  # of an axis's range, at each end
NARROWEST, SMALLEST = 1e-13, 1e-300  # margins, relative and absolute, that floats can still divide
LARGEST_PLACE = 1e307  # the distance between two such places is finite
MOST_TICKS = 6
FAR_FROM_ZERO = 10_000  # past this many ticks from zero, labels would be too long to tell apart
FARTHEST_PIXEL = 1e6  # renderers lose precision beyond it
THINNEST_ELLIPSE = 1e-8  # the squared ratio of its axes. A flat valley is drawn this thin
Point = tuple[float, float]


class Ink(NamedTuple):
    colour: str
    dash: int = 0  # the length of a dash, or 0 for a solid line

    def style(self) -> dict[str, object]:
        dashes = {"stroke_dasharray": f"{self.dash} 3"} if self.dash else {}
        return {"stroke": self.colour, **dashes}


def element(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
    spelled = {
        name.replace("_", "-"): f"{value:.6g}" if isinstance(value, float) else str(value)
        for name, value in attributes.items()
    }
    return ElementTree.SubElement(parent, tag, spelled)


def write(parent: ElementTree.Element, x: float, y: float, text: str, **attributes: object) -> None:
    element(parent, "text", x=x, y=y, **attributes).text = printable(text)


class Axis:
    """A range that holds the finite values given, on a linear or logarithmic scale."""

    def __init__(
        self, label: str, values: Iterable[float], log: bool = False, whole: bool = False
    ) -> None:
        self.label = f"{label} (log scale)" if log else label
        self.log, self.whole = log, whole or log
        places = [place for place in map(self.place, values) if abs(place) < LARGEST_PLACE]
        low, high = min(places, default=0.0), max(places, default=0.0)
        margin = max((high - low) * MARGIN, abs(high) * NARROWEST, SMALLEST)
        if low == high:
            margin = max(abs(high) / 2, SMALLEST) if high else 1.0
        self.low, self.high = low - margin, high + margin

    def place(self, value: float) -> float:
        return (math.log10(value) if value > 0 else -math.inf) if self.log else value

    def share(self, value: float) -> float:
        """Where the value lies: 0 at one end and 1 at the other."""
        return (self.place(value) - self.low) / (self.high - self.low)

    def ticks(self) -> tuple[list[tuple[float, str]], str]:
        """Round values with their labels, and the axis's label."""
        rough = (self.high - self.low) / MOST_TICKS
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * k for k in (1, 2, 5, 10) if power * k >= rough or k == 10)
        step = max(step, 1) if self.whole else step
        counts = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        if self.log:
            powers = [
                10.0 ** (k * step) for k in counts if abs(k * step) < sys.float_info.max_10_exp
            ]
            return [(value, f"{value:g}") for value in powers], self.label
        # Far from zero, as with timestamps, labels count from the first tick.
        base = counts[0] if counts and abs(counts[0]) > FAR_FROM_ZERO else 0
        ticks = [(k * step, f"{(k - base) * step:g}") for k in counts]
        if not base:
            return ticks, self.label
        return ticks, f"{self.label} {'−' if base > 0 else '+'} {abs(base) * step:.15g}"


class Panel:
    def __init__(self, parent: ElementTree.Element, title: str, x: Axis, y: Axis) -> None:
        self.x, self.y, self.legend_rows = x, y, 0
        write(parent, WIDTH / 2, -13, shortened(title), text_anchor="middle", font_weight="bold")
        grid = element(parent, "g", stroke=GREY, stroke_opacity=0.2)
        ticks, label = x.ticks()
        for value, text in ticks:
            place = x.share(value) * WIDTH
            element(grid, "line", x1=place, x2=place, y2=HEIGHT)
            write(parent, place, HEIGHT + 16, text, text_anchor="middle", font_size=11)
        write(parent, WIDTH / 2, HEIGHT + 37, shortened(label), text_anchor="middle")
        ticks, label = y.ticks()
        for value, text in ticks:
            place = (1 - y.share(value)) * HEIGHT
            element(grid, "line", y1=place, y2=place, x2=WIDTH)
            write(parent, -6, place + 4, text, text_anchor="end", font_size=11)
        write(
            parent,
            -HEIGHT / 2,
            -56,
            shortened(label),
            text_anchor="middle",
            transform="rotate(-90)",
        )
        element(parent, "rect", width=WIDTH, height=HEIGHT, fill="none", stroke=GREY)
        self.area = element(parent, "svg", width=WIDTH, height=HEIGHT)  # which clips to itself

    def pixels(self, points: Iterable[Point]) -> list[Point]:
        """Where the points fall, without those too far outside for a renderer."""
        places = ((self.x.share(x) * WIDTH, (1 - self.y.share(y)) * HEIGHT) for x, y in points)
        return [(x, y) for x, y in places if abs(x) < FARTHEST_PIXEL and abs(y) < FARTHEST_PIXEL]

    def line(self, points: Iterable[Point], colour: str, dash: int = 0, width: float = 1.8) -> None:
        text = " ".join(f"{x:.1f},{y:.1f}" for x, y in self.pixels(points))
        style = Ink(colour, dash).style() | {"stroke_width": width, "stroke_linejoin": "round"}
        element(self.area, "polyline", points=text, fill="none", **style)

    def dots(
        self, points: Iterable[Point], colour: str, size: float = 5, opacity: float = 1
    ) -> None:
        path = "".join(f"M{x:.1f} {y:.1f}h.01" for x, y in self.pixels(points))
        style = {"stroke": colour, "stroke_width": size, "stroke_linecap": "round"}
        element(self.area, "path", d=path, fill="none", stroke_opacity=opacity, **style)

    def ellipses(self, center: Point, form: Sequence[float], levels: Iterable[float]) -> None:
        """The curves a·dx² + 2b·dx·dy + c·dy² = level around the centre, for form = (a, b, c)."""
        across, up = (self.x.high - self.x.low) / WIDTH, (self.y.low - self.y.high) / HEIGHT
        a, b, c = form[0] * across * across, form[1] * across * up, form[2] * up * up
        steep = (a + c) / 2 + math.hypot((a - c) / 2, b)
        flat = max(a + c - steep, steep * THINNEST_ELLIPSE)
        angle = math.degrees(math.atan2(2 * b, a - c)) / 2
        if not 0 < flat < math.inf:
            return
        for x, y in self.pixels([center]):
            turn = f"translate({x:.2f} {y:.2f}) rotate({angle:.4f})"
            group = element(
                self.area, "g", transform=turn, fill="none", stroke=GREY, stroke_opacity=0.7
            )
            for level in levels:
                if 0 < level / steep < FARTHEST_PIXEL**2:
                    element(
                        group, "ellipse", rx=math.sqrt(level / steep), ry=math.sqrt(level / flat)
                    )

    def legend(self, text: str, colour: str) -> None:
        self.legend_rows += 1
        write(
            self.area,
            WIDTH - 8,
            2 + 15 * self.legend_rows,
            text,
            fill=colour,
            text_anchor="end",
            font_size=12,
        )


class Figure:
    """Panels side by side, above a key to their inks and lines that say what they show."""

    def __init__(self, title: str, *caption: str) -> None:
        self.caption = caption
        self.key: list[tuple[str, Ink]] = []
        self.root = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
        element(self.root, "title").text = printable(title)
        self.body = element(self.root, "g", fill=GREY, font_family="sans-serif", font_size=13)

    def panel(self, title: str, x: Axis, y: Axis) -> Panel:
        left = len(self.body) * (LEFT + WIDTH + RIGHT) + LEFT
        return Panel(element(self.body, "g", transform=f"translate({left} {TOP})"), title, x, y)

    def save(self, path: str) -> None:
        width, height = len(self.body) * (LEFT + WIDTH + RIGHT), TOP + HEIGHT + BOTTOM
        below = element(self.root, "g", fill=GREY, font_family="sans-serif", font_size=12)
        for text, ink in self.key:
            height += CAPTION_LINE
            left, middle = (width - KEY_WIDTH) / 2, height - 12
            ends = {"x1": left, "x2": left + SWATCH, "y1": middle, "y2": middle}
            element(below, "line", stroke_width=3, **ends, **ink.style())
            write(below, left + SWATCH + 8, height - 8, text)
        for text in self.caption:
            height += CAPTION_LINE
            write(below, width / 2, height - 8, text, text_anchor="middle")
        self.root.attrib.update(
            width=str(width), height=str(height), viewBox=f"0 0 {width} {height}"
        )
        ElementTree.ElementTree(self.root).write(path, encoding="utf-8")


def shortened(text: str) -> str:
    half = MAX_LABEL // 2
    return text if len(text) <= MAX_LABEL else text[: half - 1] + "…" + text[-half:]
