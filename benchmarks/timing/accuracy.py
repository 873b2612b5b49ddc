"""Compare warpsim's estimates with the measured times: accuracy.py [--only GROUP] [GPU...]

It needs no GPU. For each GPU, it writes a table and a plot to benchmarks/results/estimates, and
prints the errors.
"""

import argparse
import csv
import itertools
import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from matplotlib import rcParams
from matplotlib.figure import Figure

HERE = Path(__file__).resolve().parent
RESULTS = HERE.parent / "results"
GROUPS = ("development", "held-out")
NEAR = 1.4
CLEAR_GAP = 1.25


@dataclass
class Kernel:
    group: str
    program: str
    name: str
    measured_us: float
    estimated_us: float
    limited_by: str

    @property
    def ratio(self) -> float:
        return self.estimated_us / self.measured_us


def estimate(source: Path, gpu: str) -> dict[str, tuple[float, str]]:
    """Return the microseconds and the limit of each kernel."""
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        command = [str(HERE.parents[1] / "course"), "run", str(source), "--estimate", "--gpu", gpu]
        run = subprocess.run([*command, "--report", report], capture_output=True, check=False)
        if run.returncode != 0:
            sys.exit(run.stderr.decode(errors="replace"))
        launches = json.loads(report.read_text())["launches"]
    return {one["kernel"]: (one["estimated_seconds"] * 1e6, one["limited_by"]) for one in launches}


def compare(gpu: str, group: str) -> list[Kernel]:
    with (RESULTS / gpu / f"timing-{group}.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    kernels = []
    for program, own in itertools.groupby(rows, lambda row: row["program"]):
        estimates = estimate(HERE / group / f"{program}.cu", gpu)
        kernels += [
            Kernel(
                group, program, row["kernel"], float(row["median_us"]), *estimates[row["kernel"]]
            )
            for row in own
        ]
    return kernels


def summary(kernels: list[Kernel]) -> str:
    error = statistics.median(abs(kernel.ratio - 1) for kernel in kernels)
    near = sum(1 / NEAR <= kernel.ratio <= NEAR for kernel in kernels)
    pairs = [
        slow.estimated_us > fast.estimated_us
        for slow, fast in itertools.permutations(kernels, 2)
        if slow.program == fast.program and slow.measured_us >= CLEAR_GAP * fast.measured_us
    ]
    return (
        f"median error {error:.1%}, {near} of {len(kernels)} within a factor of {NEAR}, "
        f"{sum(pairs)} of {len(pairs)} pairs in order"
    )


def write_table(kernels: list[Kernel], path: Path) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["group", "program", "kernel", "measured_us", "estimated_us", "limited_by"])
        for one in kernels:
            times = [f"{one.measured_us:.2f}", f"{one.estimated_us:.2f}"]
            writer.writerow([one.group, one.program, one.name, *times, one.limited_by])


def draw(kernels: list[Kernel], gpu: str, path: Path) -> None:
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": gpu})
    figure = Figure(figsize=(6, 6), layout="constrained")
    axes = figure.subplots()
    measured = [kernel.measured_us for kernel in kernels]
    ends = [min(measured) / 2, max(measured) * 2]
    band = [[end * factor for end in ends] for factor in (1 / NEAR, NEAR)]
    axes.fill_between(ends, *band, color="#E4E4E4", label=f"within a factor of {NEAR}")
    axes.plot(ends, ends, color="#555555", linewidth=0.8)
    for group, colour, marker in zip(GROUPS, ("#0072B2", "#D55E00"), "oD", strict=True):
        own = [kernel for kernel in kernels if kernel.group == group]
        points = [one.measured_us for one in own], [one.estimated_us for one in own]
        axes.scatter(
            *points, s=18, color=colour, marker=marker, label=f"{len(own)} {group} kernels"
        )
    axes.set(xscale="log", yscale="log", xlim=ends, ylim=ends)
    axes.set(xlabel="measured time, µs", ylabel="estimated time, µs")
    axes.set_title(f"Estimated and measured times on an {gpu.upper()}", loc="left")
    axes.legend(frameon=False)
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpus", nargs="*", default=["h100", "h200"], metavar="GPU")
    parser.add_argument("--only", choices=GROUPS, help="print this group's errors; write no file")
    options = parser.parse_args()
    for gpu in options.gpus:
        kernels = []
        for group in [options.only] if options.only else GROUPS:
            own = compare(gpu, group)
            print(f"{gpu}, {group}: {summary(own)}", flush=True)
            kernels += own
        if not options.only:
            write_table(kernels, RESULTS / "estimates" / f"{gpu}.csv")
            draw(kernels, gpu, RESULTS / "estimates" / f"{gpu}.svg")


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"accuracy.py: {error}")
