"""What each picture shows, as plain data. drawing.py turns these into files."""

from collections.abc import Callable
from dataclasses import dataclass, field

from results import Result

# With more FLOP per byte than this, a kernel is taken to be limited by its arithmetic.
COMPUTE_BOUND = 10


@dataclass(frozen=True)
class Metric:
    name: str
    unit: str
    of: Callable[[Result], float]


METRICS = (
    Metric("time", "s", lambda result: result.seconds),
    Metric("throughput", "elem/s", lambda result: result.elements_per_second),
    Metric("bandwidth", "B/s", lambda result: result.bytes_per_second),
)


@dataclass
class Line:
    label: str
    points: list[tuple[float, float]]
    is_estimated: bool = False


@dataclass
class LineChart:
    name: str
    title: str
    note: str
    axis: str
    metric: Metric
    lines: list[Line]
    categories: list[str]  # For an axis of words. A point's x is then an index into these.


@dataclass
class Bar:
    label: str
    value: float
    role: str = "step"  # Or "tuned", or "library".
    is_estimated: bool = False


@dataclass
class Panel:
    title: str
    unit: str
    bars: list[Bar]


@dataclass
class BarChart:
    name: str
    title: str
    panels: list[Panel]
    is_ladder: bool = False


@dataclass
class Roof:
    value: float
    source: str


@dataclass
class Roofline:
    name: str
    title: str
    bandwidth: Roof
    compute: Roof | None
    # For each benchmark, (FLOP per byte, FLOP/s) of its variants, with the fastest last.
    kernels: list[Line] = field(default_factory=list)


Chart = LineChart | BarChart | Roofline


def estimate_notice(chart: Chart) -> str:
    """What a picture must say if it shows any estimate. Empty if it shows none."""
    if isinstance(chart, BarChart):
        marks = [bar.is_estimated for panel in chart.panels for bar in panel.bars]
    else:
        lines = chart.lines if isinstance(chart, LineChart) else chart.kernels
        marks = [line.is_estimated for line in lines]
    if not any(marks):
        return ""
    if all(marks):
        return "Estimated by warpsim, not measured"
    return 'Results marked "estimated" come from warpsim, and were not measured'


def with_prefix(value: float, unit: str = "") -> str:
    """1.25e-5 and "s" give "12.5 µs"."""
    value = float(f"{value:.3g}")
    prefixes = ("p", "n", "µ", "m", "", "k", "M", "G", "T", "P")
    index = sum(abs(value) >= float(f"1e{3 * step}") for step in range(-3, 6)) if value else 4
    return f"{value / 1000.0 ** (index - 4):.3g} {prefixes[index]}{unit}".strip()


def as_text(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if value.is_integer() and abs(value) < 1e15 else f"{value:g}"
