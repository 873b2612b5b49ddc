"""Executes docs/colab.ipynb with nbclient, in two runtimes that share only a mock Google Drive."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

ROOT = Path(__file__).resolve().parents[3]
VECTOR_ADD = "01-architecture/vector-add/vector-add.cu"
SOLUTION = (ROOT / "solutions" / VECTOR_ADD).read_text()
MOCK_DRIVE = """
import os
def mount(path):
    if not os.path.exists(path):
        os.symlink({drive!r}, path)
"""


def text_of(cell):
    return "".join(
        output.get("text") or output.get("data", {}).get("text/markdown", "")
        for output in cell.outputs
    )


class Colab(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.saved = self.scratch / "my drive é/MyDrive/thinking-in-warps"
        self.saved.parent.mkdir(parents=True)
        mock = self.scratch / "mock/google/colab"
        mock.mkdir(parents=True)
        (mock / "drive.py").write_text(MOCK_DRIVE.format(drive=str(self.saved.parents[1])))
        os.environ["PYTHONPATH"] = str(self.scratch / "mock")
        os.environ.pop("COURSE_BUILD_DIR", None)

    def run_notebook(self, url, edits=None, extra=()):
        """Runs every cell in a new runtime. Returns the text that each printed, by its id."""
        runtime = self.scratch / "content"
        shutil.rmtree(runtime, ignore_errors=True)
        runtime.mkdir()
        notebook = nbformat.read(ROOT / "docs/colab.ipynb", as_version=4)
        nbformat.validate(notebook)
        for cell in notebook.cells:
            cell.source = cell.source.replace('COURSE_URL = ""', f"COURSE_URL = {str(url)!r}")
            if cell.id in (edits or {}):
                cell.source = cell.source.partition("\n")[0] + "\n" + edits[cell.id]
        for number, source in enumerate(extra):
            notebook.cells.append(nbformat.v4.new_code_cell(source, id=f"extra-{number}"))
        NotebookClient(notebook, timeout=1800, resources={"metadata": {"path": runtime}}).execute()
        return {cell.id: text_of(cell) for cell in notebook.cells if cell.cell_type == "code"}

    def test_a_missing_or_wrong_address_is_named(self):
        with self.assertRaisesRegex(CellExecutionError, "Set COURSE_URL"):
            self.run_notebook("")
        with self.assertRaisesRegex(CellExecutionError, "does not exist"):
            self.run_notebook(self.scratch / "nowhere")

    def test_work_outlives_the_runtime(self):
        handout = self.scratch / "handout"
        subprocess.run([ROOT / "course", "export", "--student", handout], check=True)
        answer = "%%answer vector-add vector-add.cu\n"
        wrong = SOLUTION.replace("< n", "<= n")
        first = self.run_notebook(
            handout, {"vector-add-answer-1": wrong}, [answer + SOLUTION, "%course hint round-trip"]
        )
        self.assertIn("A block holds at most", first["vector-add-task"])
        self.assertNotIn("Hint 1", first["vector-add-task"])
        self.assertRegex(first["vector-add-answer-1"], r"FAIL(.|\n)*vector-add\.cu:\d+")
        self.assertRegex(first["extra-0"], "PASS .* on warpsim")
        if shutil.which("nvidia-smi"):
            self.assertRegex(first["extra-0"], "PASS .* on NVIDIA")
        self.assertIn("Hint 1", first["extra-1"])
        others = [name for name in first if "-answer-" in name and name != "vector-add-answer-1"]
        self.assertEqual({first[name][:20] for name in others}, {"This is the starter."})
        self.assertEqual([file.read_text() for file in self.saved.glob("earlier/*/*")], [wrong])

        second = self.run_notebook(handout, extra=["%course list"])
        self.assertIn(SOLUTION, second["vector-add-answer-1"])
        self.assertRegex(second["extra-0"], r"passed +vector-add|vector-add .*passed")
        self.assertEqual((self.saved / "chapters" / VECTOR_ADD).read_text(), SOLUTION)


if __name__ == "__main__":
    unittest.main()
