"""usage: catalog.py COURSE_PROGRAM. cmake/ListExercises.cmake agrees with the configured build."""

import difflib
import json
import subprocess
import sys
from pathlib import Path

script = Path(__file__).resolve().parents[3] / "cmake/ListExercises.cmake"
listing = subprocess.check_output(["cmake", "-P", script], text=True)
listed = [" ".join(line.split()[:4]) for line in listing.splitlines()]
configured = [
    "{name} {chapter} {model} ".format(**entry) + ("optional" if entry["optional"] else "core")
    for entry in json.loads(subprocess.check_output([sys.argv[1], "list", "--json"]))
]
if not listed:
    sys.exit(f"{script} lists no exercises")
if listed != configured:
    lines = difflib.unified_diff(configured, listed, "course list", script.name, lineterm="")
    sys.exit("\n".join(lines))
