"""Run clang-tidy on sources, a batch at a time: tidy.py BUILD_FOLDER FILE...

clang-tidy spends about 25 s on the headers of the standard library and Catch2, and next to nothing
on the file that includes them. So sources are included into one translation unit per batch, and
those that clash there move to another.

Each unit goes through tools/core/build/cached, which never stores a run with findings. The tools
run in a scratch folder with the links `source` and `build`, so every checkout has the same keys.
"""

import hashlib
import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BATCH_SIZE = 48
# Code with gaps or faults on purpose.
UNFINISHED = re.compile(r"^chapters/|/(starter|mistakes)/")
# The first pattern that matches a source's path names its component, by the pattern's group.
COMPONENTS = (
    r"(?:tests|solutions)/\d.*(\.cu)$",
    r"(tests|solutions)/\d",
    r"(?:tests/)?(tools/(?:harness/[^/]+|warpsim/(?:src/core|src/cudart|tests)|[^/]+))/",
    r"([^/]+/[^/]+)",
)


@dataclass
class Source:
    path: Path
    flags: list[str]
    # Exercises are compiled outside CMake, some by compilers whose headers clang 14 cannot read.
    must_parse: bool
    # Programs, tests and solutions reuse names, so in a batch each gets a namespace of its own.
    in_namespace: bool


@dataclass
class Outcome:
    findings: list[str] = field(default_factory=list)
    unparsed: list[str] = field(default_factory=list)


@dataclass
class Scratch:
    folder: Path
    build: Path

    def prepare(self) -> None:
        (self.folder / "source").symlink_to(ROOT)
        (self.folder / "build").symlink_to(self.build)
        # clang 14 expects these of CUDA 11. Its texture support needs the same, and is turned off.
        (self.folder / "stubs").mkdir()
        for header in ("texture_fetch_functions.h", "curand_mtgp32_kernel.h"):
            (self.folder / "stubs" / header).touch()

    def to_links(self, text: str) -> str:
        """Replace the real paths of the build folder and the checkout with the links' names."""
        for real, link in ((self.build, "build"), (ROOT, "source")):
            text = re.sub(re.escape(str(real)) + r'(?=[/"]|$)', f"./{link}", text)
        return text

    def from_links(self, text: str) -> str:
        links = rf"(?:{re.escape(str(self.folder))}/|(?<![\w./]))(?:\./)*(source|build)/"
        return re.sub(links, lambda link: f"{ROOT if link[1] == 'source' else self.build}/", text)


def run(*command: str, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=cwd, capture_output=True, text=True, errors="replace", check=False
    )


def preprocessor_flags(command: str) -> Iterator[str]:
    """Keep what decides how a file parses; the rest is for g++."""
    words = iter(shlex.split(command))
    for word in words:
        if word == "-isystem":
            yield word + next(words)
        elif word.startswith("-I") and not Path(word[2:]).is_relative_to(ROOT):
            yield "-isystem" + word[2:]
        elif word.startswith(("-I", "-D", "-fopenmp", "-march")) and word != "-DNDEBUG":
            yield word


def language_flags(suffix: str) -> list[str]:
    # omp.h and openacc.h come with g++, and use a form of attribute that clang lacks.
    gcc_headers = run("g++", "-print-file-name=include").stdout.strip()
    flags = ["-w", f"-idirafter{gcc_headers}", "-D__malloc__(...)=__malloc__"]
    if suffix != ".cu":
        return [*flags, "-std=c++20"]
    toolkit = Path(shutil.which("nvcc") or sys.exit("nvcc is not on PATH")).resolve().parent.parent
    return [
        *flags,
        *("-xcuda", "-std=c++17", "--cuda-host-only", "--cuda-gpu-arch=sm_80", "-nocudalib"),
        *(f"--cuda-path={toolkit}", f"-isystem{toolkit}/include/cccl", "-idirafterstubs"),
        *("-D__CLANG_CUDA_TEXTURE_INTRINSICS_H__", "-Xclang", "-fcuda-allow-variadic-functions"),
    ]


def describe(path: Path, commands: dict[Path, list[str]]) -> Source:
    if path in commands:
        is_program = re.search(r"TEST_CASE|int main\(", path.read_text()) is not None
        return Source(path, commands[path], must_parse=True, in_namespace=is_program)
    # A solution needs what its test needs; anything else, what the files nearest to it do.
    top, *rest = path.relative_to(ROOT).parts
    twin = ROOT.joinpath("tests" if top == "solutions" else top, *rest)
    for folder in twin.parents:
        near = [flags for file, flags in commands.items() if file.is_relative_to(folder)]
        if near:
            break
    own = f"-I{ROOT.joinpath('chapters', *rest[:2])}"
    borrowed = [own, *(flag for flags in near for flag in flags)]
    return Source(path, borrowed, must_parse=False, in_namespace=True)


def includes(path: Path) -> Iterator[str]:
    """The file's unconditional #include lines, made to work from anywhere."""
    depth = 0
    for directive, rest in re.findall(r"^#\s*(\w+)\s*(.*)", path.read_text(), re.MULTILINE):
        depth += directive.startswith("if") - (directive == "endif")
        if directive == "include" and depth == 0:
            local = path.parent / rest.split('"')[1] if rest.startswith('"') else None
            yield f'#include "{local}"' if local and local.exists() else f"#include {rest}"


def unify(batch: list[Source]) -> Iterator[tuple[str, Source]]:
    """The lines of the batch's translation unit, each with the source that it is there for."""
    for number, source in enumerate(batch):
        lines = [f'#include "{source.path}"']
        if source.in_namespace:
            lines = [*includes(source.path), f"namespace file_{number} {{", *lines, "}"]
        yield from ((line, source) for line in lines)


def blame(batch: list[Source], unit: str, messages: str) -> list[Source]:
    """Return the sources whose lines led to an error, and prepare them for another batch."""
    lines = list(unify(batch))
    blamed, line = set(), lines[-1][0]
    for message in messages.splitlines():
        if place := re.search(re.escape(unit) + r":(\d+):", message):
            line = lines[int(place[1]) - 1][0]
        if "error: " in message:
            blamed.add(line)
    found = [source for line, source in lines if line in blamed]
    for source in found:
        # An error in the source itself is usually caused by the namespace around it.
        if f'#include "{source.path}"' in blamed:
            source.in_namespace = False
    return [source for source in batch if source in found]


def check_unit(batch: list[Source], scratch: Scratch, outcome: Outcome) -> list[Source]:
    """Check the batch as one unit, or else return the sources that must leave it first."""
    first = batch[0].path
    flags = language_flags(first.suffix)
    flags += dict.fromkeys(flag for source in batch for flag in source.flags)
    paths = [scratch.to_links(str(source.path)) for source in batch]
    name = hashlib.sha256("\n".join(paths).encode()).hexdigest()[:16]
    unit = paths[0]
    if len(batch) > 1:
        # By this name, the static analyser knows to look into the files included.
        unit = f"UnifiedSource-{name}.cpp"
        text = "".join(f"{line}\n" for line, _ in unify(batch))
        (scratch.folder / unit).write_text(scratch.to_links(text))

    result = run(
        *("source/tools/core/build/cached", "--tool", "clang++-14", "--tool", "clang-tidy-14"),
        *("--input", "source/.ci/tidy.py", "--input", "source/.ci/tidy-unit"),
        *("--input", "source/.clang-tidy", "--input", unit),
        *("--depfile", f"{name}.d", "--output", f"{name}.errors"),
        *("--", "source/.ci/tidy-unit", name, unit, *map(scratch.to_links, flags)),
        cwd=scratch.folder,
    )
    errors = scratch.folder / f"{name}.errors"
    if result.returncode != 0:
        outcome.findings.append(scratch.from_links(result.stdout or result.stderr))
    if result.returncode != 0 or not errors.exists():
        return []
    messages = scratch.from_links(errors.read_text(errors="replace"))
    if len(batch) > 1:
        moved = blame(batch, unit, messages)
        return moved if 0 < len(moved) < len(batch) else batch[len(batch) // 2 :]
    if batch[0].must_parse:
        outcome.findings.append(messages)
    else:
        first_error = messages.partition("error: ")[2].partition("\n")[0]
        outcome.unparsed.append(f"{first.relative_to(ROOT)}: {first_error}")
    return []


def check(batch: list[Source], scratch: Scratch, outcome: Outcome) -> None:
    """The sources that leave a batch form the next one together."""
    kept = batch
    while moved := check_unit(kept, scratch, outcome):
        kept = [source for source in kept if source not in moved]
    if rest := [source for source in batch if source not in kept]:
        check(rest, scratch, outcome)


def component(path: Path) -> str:
    """Sources of one component agree on what their names mean, so they can share a batch."""
    name = path.relative_to(ROOT).as_posix()
    return next((match[1] for pattern in COMPONENTS if (match := re.match(pattern, name))), "")


def batches(sources: Iterable[Source]) -> Iterator[list[Source]]:
    groups = defaultdict(list)
    for source in sources:
        groups[source.path.suffix, component(source.path)].append(source)
    for group in groups.values():
        size = math.ceil(len(group) / math.ceil(len(group) / BATCH_SIZE))
        for start in range(0, len(group), size):
            yield group[start : start + size]


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    database = Path(build, "compile_commands.json")
    if not database.exists():
        sys.exit(f"clang-tidy needs {database}: run ./course or cmake first")
    commands = {
        Path(entry["file"]): list(preprocessor_flags(entry["command"]))
        for entry in json.loads(database.read_text())
    }
    for unit, flags in list(commands.items()):
        if unit.parent.name == "Unity":  # CMake lists these in place of the sources they include.
            members = re.findall(r'^#include "(.*)"', unit.read_text(), re.MULTILINE)
            commands.update({Path(member): flags for member in members})
    names = sorted(name for name in sys.argv[2:] if not UNFINISHED.search(name))
    sources = [describe(ROOT / name, commands) for name in names]

    outcome = Outcome()
    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0)))
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(jobs) as pool:
        scratch = Scratch(Path(folder).resolve(), build)
        scratch.prepare()
        # The largest go first, so that no core is left with a long one at the end.
        work = sorted(batches(sources), key=len, reverse=True)
        list(pool.map(lambda batch: check(batch, scratch, outcome), work))
    for line in sorted(outcome.unparsed):
        print(f"not checked, as clang 14 cannot parse it: {line}")
    print(*outcome.findings, sep="", end="")
    print(f"clang-tidy checked {len(sources) - len(outcome.unparsed)} of {len(sources)} sources")
    return 1 if outcome.findings else 0


if __name__ == "__main__":
    sys.exit(main())
