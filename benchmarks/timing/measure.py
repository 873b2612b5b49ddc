"""Time the programs on an NVIDIA GPU with Nsight Compute: measure.py OUTPUT_FOLDER

It checks each program's results first. README.md describes the method and the files.
"""

import argparse
import csv
import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
RUNS = 3
DURATION = "gpu__time_duration.sum"
COUNTERS = {
    "registers": "launch__registers_per_thread",
    "warp_instructions": "smsp__inst_executed.sum",
    "l1_wavefronts": "l1tex__data_pipe_lsu_wavefronts.sum",
    "l2_sectors": "lts__t_sectors.sum",
    "dram_bytes_read": "dram__bytes_read.sum",
    "dram_bytes_written": "dram__bytes_write.sum",
}


def build_and_check(source: Path, folder: Path) -> Path:
    program = folder / source.stem
    subprocess.run(["nvcc", "-std=c++17", "-O2", "-arch=native", source, "-o", program], check=True)
    subprocess.run([program], env={**os.environ, "CHECK_RESULTS": "1"}, check=True)
    return program


def profile(program: Path, metrics: list[str]) -> dict[str, list[float]]:
    """Return the values of the metrics for each kernel."""
    log = program.with_suffix(".csv")
    options = "--clock-control none --cache-control all --csv --page raw --print-units base"
    command = ["ncu", *options.split(), "--metrics", ",".join(metrics)]
    subprocess.run([*command, "--log-file", log, program], check=True)
    lines = [line for line in log.read_text().splitlines() if line.startswith('"')]
    return {
        row["Kernel Name"].split("(")[0]: [float(row[name].replace(",", "")) for name in metrics]
        for row in csv.DictReader(lines)
        if row["ID"]  # The row after the header holds the units.
    }


def measure(program: Path) -> list[list[str]]:
    runs = [profile(program, [DURATION]) for _ in range(RUNS)]
    rows = []
    for kernel, counts in profile(program, list(COUNTERS.values())).items():
        times = [run[kernel][0] / 1000 for run in runs]
        summary = [f"{pick:.2f}" for pick in (statistics.median(times), min(times), max(times))]
        rows.append([program.name, kernel, *summary, *(f"{count:.0f}" for count in counts)])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    output: Path = parser.parse_args().output
    output.mkdir(parents=True, exist_ok=True)
    for group in ("development", "held-out"):
        with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
            sources = sorted((HERE / group).glob("*.cu"))
            programs = list(pool.map(build_and_check, sources, [Path(scratch)] * len(sources)))
            rows = [row for program in programs for row in measure(program)]
        with (output / f"timing-{group}.csv").open("w", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(["program", "kernel", "median_us", "min_us", "max_us", *COUNTERS])
            writer.writerows(rows)
        print(f"{group}: {len(rows)} kernels", flush=True)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"measure.py: {error}")
