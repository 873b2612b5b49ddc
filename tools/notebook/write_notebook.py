#!/usr/bin/env python3
"""Writes docs/colab.ipynb from the catalog and the starters. With --check, only compares."""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NOTEBOOK = ROOT / "docs/colab.ipynb"

INTRODUCTION = """\
# Thinking in Warps

This notebook runs the course's exercises in Google Colab.

1. Choose **File > Save a copy in Drive**, so that your edits to the cells are kept.
2. Choose **Runtime > Change runtime type > T4 GPU**. Without a GPU, your code runs only on
   warpsim, the course's GPU simulator.
3. In the next cell, enter the address of the course's git repository, and run the cell. It takes
   a few minutes. Run it again whenever Colab gives you a new runtime.
4. For each exercise, run the `%task` cell and read the task. Then fill in each `TODO` in the
   `%%answer` cell, and run that cell. It saves your answer to your Drive, and checks it.

`%course` runs any command of the course: for example `%course hint vector-add`,
`%course explain vector-add` or `%course list`."""

SET_UP = """\
COURSE_URL = ""  # @param {type:"string"}
SAVE_FOLDER = "thinking-in-warps"  # @param {type:"string"}

import subprocess
import sys
from pathlib import Path

from google.colab import drive

if not COURSE_URL:
    raise ValueError("Set COURSE_URL to the address of the course's git repository.")
drive.mount(str(Path("drive").resolve()))
if not Path("course").exists():
    clone = subprocess.run(["git", "clone", "--", COURSE_URL, "course"], capture_output=True)
    if clone.returncode != 0:
        raise RuntimeError(clone.stderr.decode())
sys.path.append(str(Path("course/tools/notebook").resolve()))

import course_magics

course_magics.start(f"drive/MyDrive/{SAVE_FOLDER}")"""


def cell(kind: str, identifier: str, text: str) -> dict[str, object]:
    source = text.rstrip().splitlines(keepends=True)
    common = {"cell_type": kind, "id": identifier, "metadata": {}, "source": source}
    return {**common, "execution_count": None, "outputs": []} if kind == "code" else {**common}


def cells() -> Iterator[dict[str, object]]:
    yield cell("markdown", "introduction", INTRODUCTION)
    yield cell("code", "set-up", SET_UP)
    command = ["cmake", "-P", str(ROOT / "cmake/ListExercises.cmake")]
    last_chapter = ""
    for line in subprocess.check_output(command, encoding="utf-8").splitlines():
        name, chapter, _, kind, _ = line.split()
        if chapter != last_chapter:
            page = (ROOT / "chapters" / chapter / "README.md").read_text(encoding="utf-8")
            yield cell("markdown", chapter, "#" + page.partition("\n## ")[0])
            last_chapter = chapter
        yield cell("markdown", name, f"### {name}" + (" (optional)" if kind == "optional" else ""))
        yield cell("code", f"{name}-task", f"%task {name}")
        starters = (ROOT / "tests" / chapter / name / "starter").iterdir()
        for number, file in enumerate(sorted(p for p in starters if p.name != "expect.txt"), 1):
            text = f"%%answer {name} {file.name}\n" + file.read_text(encoding="utf-8")
            yield cell("code", f"{name}-answer-{number}", text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="exit 1 if the notebook is outdated")
    check = parser.parse_args().check
    metadata = {
        "accelerator": "GPU",
        "colab": {"gpuType": "T4", "toc_visible": True},
        "kernelspec": {"display_name": "Python 3", "name": "python3"},
    }
    notebook = {"cells": list(cells()), "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    if not check:
        NOTEBOOK.write_text(text, encoding="utf-8")
    elif NOTEBOOK.read_text(encoding="utf-8") != text:
        sys.exit("docs/colab.ipynb is outdated. Run tools/notebook/write_notebook.py.")


if __name__ == "__main__":
    main()
