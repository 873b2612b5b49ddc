"""Time, throughput and bandwidth against an axis: which axis, and which rows make a line."""

import difflib
from collections.abc import Iterator

from charts import Bar, BarChart, Chart, Line, LineChart, Metric, Panel, as_text
from results import DEPTH_SWEEP, Result, axes_of, fastest, group_by, usual_device
from sheet import Refusal, Sheet, fold

# These change how the work is done, and not how much there is. So a line takes the fastest.
BLOCK_SHAPE = ("block x", "block y")


def resolve_column(sheet: Sheet, wanted: str) -> str | None:
    """A column's name, from its name in any case or its number from 1."""
    index = sheet.column(wanted)
    if index is None and wanted.isdecimal() and 1 <= int(wanted) <= len(sheet.header):
        index = int(wanted) - 1
    return None if index is None else sheet.header[index]


def require_column(results: list[Result], wanted: str) -> None:
    sheets = list(group_by(results, lambda result: result.sheet))
    if any(resolve_column(sheet, wanted) for sheet in sheets):
        return
    names = {fold(name): name for sheet in sheets for name in sheet.header}
    guesses = difflib.get_close_matches(fold(wanted), names, n=1)
    columns = ", ".join(f"{number} {name}" for number, name in enumerate(sheets[0].header, 1))
    raise Refusal(
        f"{sheets[0].path}, row 1: there is no column {wanted!r}. "
        + (f"Did you mean {names[guesses[0]]!r}?" if guesses else f"The columns are: {columns}")
    )


def values_of(results: list[Result], name: str) -> list[float | str]:
    return list(dict.fromkeys(result.value(name) for result in results if result.text(name)))


def axes_among(results: list[Result]) -> list[str]:
    sheets = group_by(results, lambda result: result.sheet)
    return list({fold(name): name for sheet in sheets for name in axes_of(sheet)}.values())


def default_axis(results: list[Result]) -> str | None:
    """Size if it varies, else the axis with the most values. None if nothing varies."""
    counts = {name: len(values_of(results, name)) for name in axes_among(results)}
    varying = [name for name, count in counts.items() if count > 1 and fold(name) != "variant"]
    if "Depth" in varying and results[0].benchmark == DEPTH_SWEEP:
        return "Depth"
    if any(fold(name) in ("size", *BLOCK_SHAPE) for name in counts):
        if len(values_of(results, "Size")) > 1:
            return "Size"
        varying = [name for name in varying if fold(name) not in BLOCK_SHAPE]
    return max(varying, key=lambda name: counts[name], default=None)


def splitting_columns(results: list[Result], axis: str) -> list[str]:
    """What tells lines apart: words that vary, and numbers that part two rows of one x."""
    chosen: list[str] = []

    def count_points(names: list[str]) -> int:
        return len({(row.sheet, row.value(axis), *map(row.value, names)) for row in results})

    for name in ("Benchmark", *axes_among(results), "Device Name", "Device"):
        values = values_of(results, name)
        if fold(name) in (fold(axis), *BLOCK_SHAPE) or len(values) < 2:
            continue
        is_words = any(isinstance(value, str) for value in values) and name != "Device Name"
        if is_words or count_points([*chosen, name]) > count_points(chosen):
            chosen.append(name)
    return chosen


def describe(result: Result, names: list[str]) -> list[str]:
    return [
        result.text(name)
        if fold(name) in ("benchmark", "variant")
        else f"{name} = {as_text(result.value(name))}"
        for name in names
        if result.text(name)
    ]


def label_rows(results: list[Result], names: list[str]) -> dict[str, list[Result]]:
    """Groups the rows by a label that gives these columns, the file, and an unusual device.

    Estimates and measurements never share a label.
    """
    is_mixed = len({result.is_estimated for result in results}) > 1
    many_files = len({result.sheet for result in results}) > 1
    usual = usual_device(results)
    only_variant = results[0].variant if len(values_of(results, "Variant")) == 1 else ""

    def label(result: Result) -> str:
        parts = [result.sheet.label] if many_files else []
        parts += describe(result, [name for name in names if name != "Device Name"])
        if result.device not in (usual, ""):
            parts.append(result.device)
        text = ", ".join(parts) or only_variant or result.sheet.label
        return f"{text} (estimated)" if is_mixed and result.is_estimated else text

    return group_by(results, label)


def check_axis(results: list[Result], axis: str) -> None:
    """Among mostly numbers, a word is a slip and not a category."""
    words = [result for result in results if isinstance(result.value(axis), str)]
    if 0 < 2 * len(words) < len(results):
        raise words[0].refusal(f"{axis} is {words[0].text(axis)[:40]!r}, which is not a number")


def line_charts(
    title: str, results: list[Result], axis: str, metrics: list[Metric]
) -> Iterator[LineChart]:
    results = [result for result in results if result.text(axis)]
    check_axis(results, axis)
    notes = []
    if fold(axis) in BLOCK_SHAPE and (largest := max(result.size for result in results)):
        results = [result for result in results if result.size == largest]
        notes.append(f"Size = {as_text(largest)}")

    values = values_of(results, axis)
    is_words = any(isinstance(value, str) for value in values)
    lines = label_rows(results, splitting_columns(results, axis))
    picks: dict[str, list[tuple[float, Result]]] = {}
    for label, rows in lines.items():
        picks[label] = [
            (values.index(x) if is_words else float(x), fastest(same))
            for x, same in group_by(rows, lambda row: row.value(axis)).items()
        ]
    if sum(map(len, picks.values())) < len(results):
        has_shapes = any(values_of(results, name) for name in BLOCK_SHAPE)
        notes.append(f"each point is the fastest {'block shape' if has_shapes else 'of its rows'}")

    note = "; ".join(filter(None, [usual_device(results), *notes]))
    categories = [as_text(value) for value in values] if is_words else []
    for metric in metrics:
        drawn = [
            Line(
                label,
                sorted((x, metric.of(row)) for x, row in points if metric.of(row)),
                lines[label][0].is_estimated,
            )
            for label, points in picks.items()
        ]
        if drawn := [line for line in drawn if line.points]:
            yield LineChart(f"{title}-{metric.name}", title, note, axis, metric, drawn, categories)


def bar_charts(results: list[Result], metrics: list[Metric]) -> Iterator[BarChart]:
    """For benchmarks with no axis to draw them against: one picture for all those of a file."""
    for sheet, rows in group_by(results, lambda result: result.sheet).items():
        best = {
            label: fastest(same)
            for label, same in label_rows(rows, ["Benchmark", "Variant"]).items()
        }
        for metric in metrics:
            bars = [
                Bar(label, metric.of(row), is_estimated=row.is_estimated)
                for label, row in best.items()
                if metric.of(row)
            ]
            if bars:
                panel = Panel(usual_device(rows), metric.unit, bars)
                title = f"{sheet.label}: {metric.name}"
                yield BarChart(f"{sheet.label}-{metric.name}", title, [panel])


def curve_charts(
    results: list[Result], wanted: str | None, metrics: list[Metric], overlay: bool
) -> tuple[list[Chart], list[str]]:
    """The charts, and the benchmarks that the wanted axis leaves out."""
    axes: dict[Result, str] = {}
    without_axis: list[Result] = []
    left_out = []
    for benchmark, rows in group_by(results, lambda result: result.benchmark).items():
        if wanted is None:
            # Files may share a benchmark's name and not its axes.
            while axis := default_axis(rows):
                axes.update((row, axis) for row in rows if row.text(axis))
                rows = [row for row in rows if row not in axes]
            without_axis += rows
            continue
        named = {row: resolve_column(row.sheet, wanted) or "" for row in rows}
        usable = {row: name for row, name in named.items() if name and row.text(name)}
        axes.update(usable)
        for sheet in dict.fromkeys(row.sheet for row in rows):
            if not any(row.sheet is sheet for row in usable):
                left_out.append(f"{benchmark} in {sheet.path}")

    groups = group_by(axes, lambda row: ("" if overlay else row.benchmark, fold(axes[row])))
    varying = {
        key: rows for key, rows in groups.items() if len(values_of(rows, axes[rows[0]])) > 1
    } or groups
    left_out += [rows[0].benchmark for key, rows in groups.items() if key not in varying]

    charts: list[Chart] = list(bar_charts(without_axis, metrics))
    for (benchmark, _), rows in varying.items():
        axis = axes[rows[0]]
        charts += line_charts(benchmark or f"By {axis}", rows, axis, metrics)
    return charts, left_out
