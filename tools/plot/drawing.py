"""Draws charts with matplotlib."""

import itertools
import math
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib
from charts import (
    BarChart,
    Chart,
    LineChart,
    Panel,
    Roofline,
    as_text,
    estimate_notice,
    with_prefix,
)
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

# Okabe and Ito's colours, which the colour-blind can tell apart, less the yellow.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "osD^vP<X>*h"
ROLES = {"step": "#9ECAE8", "tuned": "#0072B2", "library": "#8C8C8C"}
FAINT = "#555555"
NOTICE = "#B34700"
HATCH = "////"  # For a bar that is an estimate.
LEGEND_ROWS = 24

matplotlib.rcdefaults()
matplotlib.rcParams.update(
    {
        "text.parse_math": False,  # A $ in a name is a dollar sign.
        "svg.fonttype": "none",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#E4E4E4",
        "legend.frameon": False,
    }
)


def wrap(text: str, width: int) -> str:
    return textwrap.fill(text, width, max_lines=3, placeholder="…")


def style(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def add_legend(axes: Axes, handles: list[Any], labels: list[str]) -> None:
    # matplotlib leaves out a label that starts with _, so the words go in afterwards.
    legend = axes.legend(
        handles,
        ["-"] * len(handles),
        loc="upper left",
        bbox_to_anchor=(1.02, 1),
        ncols=math.ceil(len(handles) / max(LEGEND_ROWS, 4 * math.isqrt(len(handles)))),
        fontsize=9,
    )
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(wrap(label, 60))


def add_titles(axes: Axes, title: str, note: str) -> None:
    axes.set_title(wrap(title, 70), loc="left", fontweight="bold", pad=22)
    axes.text(0, 1.025, note, transform=axes.transAxes, color=FAINT, fontsize=9)


def label_ticks(axis: Any, label: Callable[[float], str]) -> None:
    axis.set_major_formatter(FuncFormatter(lambda value, _: label(float(value))))
    axis.set_minor_formatter(NullFormatter())


def power_of_two(value: float) -> str:
    if value <= 65536:
        return as_text(value)
    return "2" + str(round(math.log2(value))).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))


def scale_x(axes: Axes, xs: list[float]) -> None:
    if 5 < len(xs) <= 16 and len({b - a for a, b in itertools.pairwise(xs)}) == 1:
        axes.set_xticks(xs)  # Evenly spaced, such as a sweep over depths.
    elif xs[0] > 0 and xs[-1] >= 8 * xs[0]:
        # Near enough for a spreadsheet's 2.68E+08.
        if all(abs(math.log2(x) - round(math.log2(x))) < 0.01 for x in xs):
            axes.set_xscale("log", base=2)
            low, high = round(math.log2(xs[0])), round(math.log2(xs[-1]))
            axes.set_xticks([2.0**n for n in range(low, high + 1, 1 + (high - low) // 9)])
            label_ticks(axes.xaxis, power_of_two)
            return
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if xs[-1] < 1e3 * xs[0] else (1,)))
    elif len(xs) <= 5:
        axes.set_xticks(xs)
    label_ticks(axes.xaxis, lambda x: as_text(x) if abs(x) < 1e5 else with_prefix(x))


def draw_lines(chart: LineChart) -> Figure:
    figure = Figure(figsize=(7.5, 4.8))
    axes = figure.subplots()
    handles = []
    for index, line in enumerate(chart.lines):
        xs, ys = zip(*line.points, strict=True)
        dashes = ("-", "--", ":")[index // len(COLOURS) % 3]
        hollow = {"markerfacecolor": "white"} if line.is_estimated else {}
        dashes = "-." if line.is_estimated else dashes
        handles += axes.plot(xs, ys, linestyle=dashes, markersize=5, **style(index), **hollow)
    points = [point for line in chart.lines for point in line.points]
    if chart.categories:
        labels = [wrap(category, 24) for category in chart.categories]
        axes.set_xticks(range(len(labels)), labels, rotation=30, ha="right")
    else:
        scale_x(axes, sorted({x for x, _ in points}))
    if max(y for _, y in points) >= 50 * min(y for _, y in points):
        axes.set_yscale("log")
    else:
        axes.set_ylim(0, 1.06 * max(y for _, y in points))
    label_ticks(axes.yaxis, lambda y: with_prefix(y, chart.metric.unit))
    axes.set_xlabel(chart.axis)
    axes.set_ylabel(chart.metric.name)
    axes.grid()
    add_titles(axes, chart.title, chart.note)
    add_legend(axes, handles, [line.label for line in chart.lines])
    return figure


def draw_panel(axes: Axes, panel: Panel, slots: int, from_zero: bool) -> None:
    """`slots` is how many bars there is room for, so that neighbours' bars are equally thick."""
    values = [bar.value for bar in panel.bars]
    places = range(len(values))
    colours = [ROLES[bar.role if from_zero else "tuned"] for bar in panel.bars]
    if from_zero or max(values) < 50 * min(values):
        shapes = axes.barh(places, values, height=0.72, color=colours)
        for shape, bar in zip(shapes, panel.bars, strict=True):
            if bar.is_estimated:
                shape.set(hatch=HATCH, edgecolor="white", linewidth=0)
        axes.set_xlim(0, 1.45 * max(values))
        axes.set_xticks([])
        axes.spines["bottom"].set_visible(False)
    else:
        # A bar's length means nothing on a logarithmic scale.
        faces = ["white" if bar.is_estimated else ROLES["tuned"] for bar in panel.bars]
        axes.scatter(values, places, facecolors=faces, edgecolors=colours)
        axes.set_xscale("log")
        axes.set_xlim(min(values) / 2, max(values) * 5)
        label_ticks(axes.xaxis, lambda x: with_prefix(x, panel.unit))
        axes.grid()
    for place, value in enumerate(values):
        text = with_prefix(value, panel.unit)
        if panel.unit in ("B/s", "LUP/s") and value >= 1e12:  # As these are quoted.
            text = f"{value / 1e9:,.0f} G{panel.unit}"
        axes.annotate(text, (value, place), (6, 0), textcoords="offset points", va="center", size=9)
    axes.set_yticks(places, [wrap(bar.label, 48) for bar in panel.bars], fontsize=9)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_bounds(-0.6, len(values) - 0.4)
    axes.set_ylim(slots - 0.4, -0.6)
    axes.set_title(wrap(panel.title, 60), loc="left", fontsize=10, fontweight="bold")


def draw_bars(chart: BarChart) -> Figure:
    columns = min(len(chart.panels), 2 if len(chart.panels) in (2, 4, 10) else 3)
    rows = [chart.panels[start : start + columns] for start in range(0, len(chart.panels), columns)]
    slots = [max(len(panel.bars) for panel in row) for row in rows]
    label_lines = max(len(bar.label) // 44 + 1 for panel in chart.panels for bar in panel.bars)
    height = 0.8 + 0.5 * len(rows) + (0.1 + 0.13 * min(label_lines, 3)) * sum(slots)
    figure = Figure(figsize=(max(9.0, 5.0 * columns), min(height, 200)))
    figure.set_layout_engine("constrained", h_pad=0.1)
    grid = figure.add_gridspec(len(rows), columns, height_ratios=slots)
    for down, row in enumerate(rows):
        for across, panel in enumerate(row):
            draw_panel(figure.add_subplot(grid[down, across]), panel, slots[down], chart.is_ladder)
    figure.suptitle(wrap(chart.title, 90), fontweight="bold", fontsize=13)
    if chart.is_ladder:
        names = {
            "step": "a step on the way",
            "tuned": "tuned",
            "library": "library, or a plain copy",
        }
        used = {bar.role for panel in chart.panels for bar in panel.bars}
        handles = [Patch(color=ROLES[role], label=names[role]) for role in names if role in used]
        figure.legend(handles=handles, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3)
    return figure


def draw_roofline(chart: Roofline) -> Figure:
    figure = Figure(figsize=(7.5, 5.2))
    axes = figure.subplots()
    bandwidth, compute = chart.bandwidth, chart.compute
    intensities = [x for kernel in chart.kernels for x, _ in kernel.points]
    ridge = compute.value / bandwidth.value if compute else max(intensities) * 3
    left = min(ridge, *intensities) / 3
    right = max(ridge, *intensities) * 3 if compute else ridge
    roofs = [(bandwidth, "B/s", (left, ridge), (left * bandwidth.value, ridge * bandwidth.value))]
    if compute:
        roofs.append((compute, "FLOP/s", (ridge, right), (compute.value, compute.value)))
    handles, labels = [], []
    for roof, unit, xs, ys in roofs:
        dashes = "--" if roof.source.startswith("the best") else "-"
        handles += axes.plot(xs, ys, dashes, color=FAINT, linewidth=2)
        labels.append(f"{with_prefix(roof.value, unit)}: {roof.source}")
    for index, kernel in enumerate(chart.kernels):
        xs, ys = zip(*kernel.points, strict=True)
        axes.plot(xs[:-1], ys[:-1], linestyle="none", markerfacecolor="none", **style(index))
        handles += axes.plot(xs[-1:], ys[-1:], linestyle="none", markersize=7, **style(index))
        labels.append(kernel.label)
    axes.set(xscale="log", yscale="log", xlim=(left, right))
    axes.set(xlabel="arithmetic intensity (FLOP per byte)", ylabel="arithmetic speed")
    for axis, (low, high) in ((axes.xaxis, axes.get_xlim()), (axes.yaxis, axes.get_ylim())):
        if high < 200 * low:
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    label_ticks(axes.xaxis, lambda x: f"{x:g}")
    label_ticks(axes.yaxis, lambda y: with_prefix(y, "FLOP/s"))
    axes.grid()
    note = "at the largest size"
    if any(len(kernel.points) > 1 for kernel in chart.kernels):
        note += "; the fastest variant is filled, and the others are hollow"
    add_titles(axes, chart.title, note if compute else note + "; --peak-flops adds the flat roof")
    add_legend(axes, handles, labels)
    return figure


def save(chart: Chart, path: Path) -> None:
    if isinstance(chart, LineChart):
        figure = draw_lines(chart)
    elif isinstance(chart, BarChart):
        figure = draw_bars(chart)
    else:
        figure = draw_roofline(chart)
    if notice := estimate_notice(chart):
        top = 1.0 if isinstance(chart, BarChart) else 1.01
        figure.text(0.5, top, notice, ha="center", va="bottom", color=NOTICE, fontweight="bold")
    unsigned = {"Software": None} if path.suffix == ".png" else {"Creator": None}
    figure.savefig(path, dpi=130, bbox_inches="tight", pad_inches=0.2, metadata=unsigned)
