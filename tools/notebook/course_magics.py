"""The notebook's commands: %%answer, %task and %course. See docs/colab.md."""

import re
import shlex
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

from IPython import get_ipython
from IPython.core.error import UsageError
from IPython.display import Markdown, display

ROOT = Path(__file__).resolve().parents[2]


def same_text(first: str, second: str) -> bool:
    """A notebook does not keep the blank lines around a cell's text."""
    return first.strip() == second.strip()


def copy(source: Path, target: Path) -> None:
    """The runtime may end at any moment, so the target changes only when the copy is whole."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(target.name + ".draft")
    shutil.copyfile(source, draft)
    draft.replace(target)


def exercise_folder(name: str) -> Path:
    for folder in ROOT.glob("chapters/*/*/"):
        if folder.name == name:
            return folder
    raise UsageError(f"There is no exercise '{name}'. `%course list` shows their names.")


class Notebook:
    """Keeps the student's answers and progress in `saved`, a folder that outlives the runtime."""

    def __init__(self, saved: Path) -> None:
        self.saved = saved
        self.progress = ROOT / ".course/progress.json"

    def restore(self) -> int:
        """Copies the saved work into the course, and returns the number of answer files."""
        answers = [path for path in self.saved.glob("chapters/*/*/*") if path.suffix != ".draft"]
        for answer in answers:
            copy(answer, ROOT / answer.relative_to(self.saved))
        if (self.saved / self.progress.name).exists():
            copy(self.saved / self.progress.name, self.progress)
        return len(answers)

    def save_answer(self, file: Path) -> None:
        """The version that this one replaces is kept in earlier/."""
        target = self.saved / file.relative_to(ROOT)
        if target.exists():
            if target.read_bytes() == file.read_bytes():
                return
            time = datetime.now(UTC).strftime("%Y-%m-%d-%H%M%S-%f")
            copy(target, self.saved / "earlier" / file.parent.name / f"{time}-{file.name}")
        copy(file, target)

    def save(self) -> None:
        """Also finds the files that `reset` or Colab's file editor has changed."""
        for starter in ROOT.glob("tests/*/*/starter/*"):
            path = Path("chapters", *starter.parts[-4:-2], starter.name)
            if (ROOT / path).exists() and (
                (self.saved / path).exists() or (ROOT / path).read_bytes() != starter.read_bytes()
            ):
                self.save_answer(ROOT / path)
        if self.progress.exists():
            copy(self.progress, self.saved / self.progress.name)

    def run(self, *arguments: str) -> int:
        """Runs ./course, shows its output as it arrives, and returns its exit status."""
        with subprocess.Popen(
            [ROOT / "course", *arguments],
            cwd=ROOT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                for line in process.stdout or ():
                    sys.stdout.write(line)
            except KeyboardInterrupt:
                process.terminate()
                raise
        self.save()
        return process.returncode

    def course(self, line: str) -> None:
        """%course ARGUMENTS: runs a command of the course, such as `hint vector-add`."""
        self.run(*shlex.split(line))

    def task(self, line: str) -> None:
        """%task NAME: shows an exercise's task, without its hints."""
        name = line.strip()
        text = (exercise_folder(name) / "README.md").read_text(encoding="utf-8")
        text = text.partition("\n## Hints")[0].partition("\n")[2]
        # A notebook cannot follow a link to a file of the course.
        text = re.sub(r"\[([^]\n]+)\]\((?!https?:)[\w./#-]+\)", r"\1", text)
        display(Markdown(f"{text}\nFor a hint, run `%course hint {name}` in a new cell."))

    def answer(self, line: str, cell: str) -> None:
        """%%answer NAME FILE: writes the cell to that file, saves it and checks the exercise."""
        words = line.split()
        if len(words) != 2:
            raise UsageError("The first line must be: %%answer EXERCISE FILE")
        name, file = words[0], exercise_folder(words[0]) / words[1]
        starter = ROOT / "tests" / file.parent.relative_to(ROOT / "chapters") / "starter" / words[1]
        if "/" in words[1] or not starter.is_file():
            raise UsageError(f"The exercise {name} has no file '{words[1]}' to edit.")

        # Running all cells of a fresh notebook must not replace saved answers with starters.
        if same_text(cell, starter.read_text(encoding="utf-8")):
            present = file.read_text(encoding="utf-8")
            if same_text(present, cell):
                print("This is the starter. Fill in each TODO, then run this cell again.")
            else:
                print("This cell holds the starter, so your saved answer was not replaced.")
                print(f"To start again, run `%course reset {name}`. To continue, paste this:\n")
                print(present)
            return
        file.write_text(cell.rstrip() + "\n", encoding="utf-8")
        self.save_answer(file)
        self.run("check", name)


def start(saved: str) -> None:
    """Restores the work in the folder `saved`, installs the tools, and defines the commands."""
    notebook = Notebook(Path(saved).resolve())
    shell = get_ipython()
    # A second start must not put older files over those that were edited since the first.
    if shell.find_cell_magic("answer") is None:
        print(f"Files restored from {notebook.saved}: {notebook.restore()}")
    shell.register_magic_function(notebook.answer, "cell")
    shell.register_magic_function(notebook.task, "line")
    shell.register_magic_function(notebook.course, "line")
    if notebook.run("doctor") != 0:
        raise UsageError("Set-up failed, for the reason above. Run this cell again to retry.")
