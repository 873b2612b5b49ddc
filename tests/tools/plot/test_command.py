import os
import subprocess
import sys
import unittest
from xml.etree import ElementTree

from samples import ESTIMATES, OURS, ROOT, FolderCase

if os.environ.get("COURSE_NO_MATPLOTLIB"):
    print("skipped: needs matplotlib: run tools/setup/install plot")
    sys.exit(77)


class Command(FolderCase):
    def plot(self, *arguments, **environment):
        return subprocess.run(
            [ROOT / "tools/plot/course-plot", *arguments],
            cwd=self.folder,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            check=False,
        )

    def test_text_stays_text_in_every_kind_of_picture(self):
        name, variant = r"$\bad{ <b>&$", "_cost $5_x^$"
        self.write("a.csv", OURS.replace("add,", f"{name},").replace("tuned", variant))
        self.write("b.csv", f"Benchmark,GPU Time (sec)\n{name} {variant},4\nother,1e-3\n")
        run = self.plot(
            *("--path", ".", "--output", "out/new", "--format", "svg"),
            *("--kind", "time", "roofline", "ladders", "--where", "Benchmark=other"),
            *("--where", f"Benchmark={name}", "--where", f"Benchmark={name} {variant}"),
        )
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        for picture in ("bad-b-time", "b-time", "roofline-big-gpu", "ladders"):
            self.assertIn(f"out/new/{picture}.svg\n", run.stdout)
            text = "".join(
                ElementTree.parse(self.folder / f"out/new/{picture}.svg").getroot().itertext()
            )
            self.assertIn(name, text)
            self.assertIn(variant, text)

    def test_every_kind_of_picture_shows_that_it_has_estimates(self):
        self.write("a.csv", ESTIMATES)
        run = self.plot(
            *("--path", "a.csv", "--output", "out", "--format", "svg"),
            *("--kind", "time", "roofline", "ladders"),
        )
        self.assertEqual((run.returncode, run.stderr, len(run.stdout.split())), (0, "", 3))
        for picture in run.stdout.split():
            self.assertIn("Estimated by warpsim, not measured", (self.folder / picture).read_text())

    def test_a_python_without_matplotlib_is_passed_over(self):
        self.write("a.csv", OURS)
        self.write("bin/python3", "#!/bin/sh\nexit 1\n").chmod(0o755)
        self.write("matplotlib.py", "raise SystemExit(1)")
        run = self.plot(
            *("--path", "a.csv", "--output", "out", "--kind", "bandwidth"),
            PATH=f"{self.folder}/bin:{os.environ['PATH']}",
        )
        self.assertEqual((run.returncode, run.stdout), (0, "out/add-bandwidth.png\n"))
        self.assertTrue((self.folder / "out/add-bandwidth.png").read_bytes().startswith(b"\x89PNG"))

    def test_a_refusal_has_status_2_and_writes_nothing(self):
        self.write("good.csv", OURS)
        self.write("bad.csv", OURS.replace(",0.002,", ",x,"))
        run = self.plot("--path", ".", "--output", "out")
        self.assertEqual(run.returncode, 2)
        self.assertEqual(
            run.stderr,
            "course plot: bad.csv, row 3: GPU Time (sec) is 'x', which is not a number\n",
        )
        self.assertFalse((self.folder / "out").exists())


unittest.main()
