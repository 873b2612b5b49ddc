"""Rooflines: arithmetic speed against arithmetic intensity, one picture for each device.

Estimates for a device get a picture of their own.
"""

import statistics
from dataclasses import dataclass

from charts import COMPUTE_BOUND, Line, Roof, Roofline
from results import DEPTH_SWEEP, ESTIMATE_MARK, Result, fastest, group_by


@dataclass
class Given:
    """What the user says, where the files do not. 0 if nothing."""

    bytes_per_second: float = 0
    flops_per_second: float = 0
    flops_per_element: float = 0


def flop_rate(result: Result, given: Given) -> float:
    return result.flops / result.seconds or given.flops_per_element * result.elements_per_second


def best(is_estimated: bool) -> str:
    return "the best estimated" if is_estimated else "the best measured"


def bandwidth_roof(results: list[Result], given: Given) -> Roof:
    if given.bytes_per_second:
        return Roof(given.bytes_per_second, "given")
    peaks = [row.bytes_per_second / row.bandwidth_share for row in results if row.bandwidth_share]
    if peaks:
        return Roof(statistics.median(peaks), "the device's peak")
    return Roof(max(result.bytes_per_second for result in results), best(results[0].is_estimated))


def compute_roof(kernels: list[Line], given: Given) -> Roof | None:
    if given.flops_per_second:
        return Roof(given.flops_per_second, "given")
    # A kernel that waits for memory says nothing of how fast the device can compute.
    intensity, rate = max((kernel.points[-1] for kernel in kernels), key=lambda point: point[1])
    return Roof(rate, best(kernels[0].is_estimated)) if intensity > COMPUTE_BOUND else None


def kernels_of(rows: list[Result], given: Given) -> Line:
    """Each variant at its largest problem, in its fastest block shape."""
    picks = []
    is_sweep = rows[0].benchmark == DEPTH_SWEEP
    for same in group_by(rows, lambda row: (row.variant, is_sweep and row.text("Depth"))).values():
        # A spreadsheet's rounding must not make one problem into several.
        most = max(row.bytes_per_second * row.seconds for row in same)
        picks.append(fastest(r for r in same if r.bytes_per_second * r.seconds > 0.95 * most))
    picks.sort(key=lambda row: flop_rate(row, given))
    label = rows[0].benchmark + (f": {picks[-1].variant}" if picks[-1].variant else "")
    if is_sweep and picks[-1].text("Depth"):
        label += f", depth {picks[-1].text('Depth')}"
    rates = [(flop_rate(row, given), row.bytes_per_second) for row in picks]
    points = [(flops / traffic, flops) for flops, traffic in rates]
    return Line(label, points, rows[0].is_estimated)


def roofline_charts(results: list[Result], given: Given) -> list[Roofline]:
    charts = []
    moving = (result for result in results if result.bytes_per_second)
    devices = group_by(moving, lambda result: (result.device, result.is_estimated))
    first_device = None
    for (device, is_estimated), rows in sorted(devices.items(), key=lambda entry: -len(entry[1])):
        computing = (row for row in rows if flop_rate(row, given))
        benchmarks = group_by(computing, lambda row: row.benchmark)
        kernels = [kernels_of(same, given) for same in benchmarks.values()]
        if not kernels:
            continue
        first_device = device if first_device is None else first_device
        peaks = given if device == first_device else Given()  # They are of one device.
        mark = ESTIMATE_MARK if is_estimated else ""
        title = (f"Roofline of {device}" if device else "Roofline") + mark
        roofs = bandwidth_roof(rows, peaks), compute_roof(kernels, peaks)
        charts.append(Roofline(f"roofline-{device}{mark}", title, *roofs, kernels))
    return charts
