"""Time `svmlib assignment grade` on a class of 120, beside plain execution in Jupyter kernels.

Run:  python benchmarks/grading.py
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from svmlib.course.build import build
from svmlib.course.master import Master, read_master
from svmlib.course.notebooks import make_notebook

MASTER = Path(__file__).parents[1] / "lectures" / "assignments" / "01-margins.md"
STUDENTS, PEER_SAMPLE, JOBS = 120, 8, 2
TROUBLE = {
    10: "while True: pass",
    20: "while True: print('x' * 1000)",
    30: "hog = []\nwhile True: hog.append(np.ones(10**6))",
    40: "import os; os._exit(1)",
    50: "def broken(:",
}
CUT_OFF = 60


def submission(master: Master, number: int) -> tuple[nbformat.NotebookNode, bool]:
    """A student's notebook, and whether it deserves full marks. Every third has a mistake."""
    notebook = make_notebook(master, solved=True)
    for cell in notebook.cells:
        cell.source = cell.source.replace('STUDENT_ID = ""', f'STUDENT_ID = "{number}"')
    mistakes = [variant.code for variant in master.variants if variant.hint]
    if number % 3 == 0:
        notebook.cells.append(nbformat.v4.new_code_cell(mistakes[number // 3 % len(mistakes)]))
    if number in TROUBLE:
        notebook.cells.append(nbformat.v4.new_code_cell(TROUBLE[number]))
    return notebook, number % 3 != 0


def time_grading(master: Master, folder: Path) -> float:
    build(MASTER, folder / "built")
    correct = set()
    with zipfile.ZipFile(folder / "class.zip", "w") as archive:
        for number in range(1, STUDENTS + 1):
            notebook, right = submission(master, number)
            text = nbformat.writes(notebook)[: 999 if number == CUT_OFF else None]
            archive.writestr(f"student{number}_{number}_{1000 + number}_work.ipynb", text)
            correct |= {f"student{number}"} if right else set()
    program = "import sys; from svmlib.cli import main; sys.exit(main())"
    options = f"assignment grade built class.zip --out results --jobs {JOBS}".split()
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", program, *options], cwd=folder, check=True)
    elapsed = time.perf_counter() - start
    with (folder / "results" / "grades.csv").open(encoding="utf-8-sig", newline="") as table:
        rows = list(csv.DictReader(table))
    assert Counter(row["status"] for row in rows) == {"graded": STUDENTS - 1, "unreadable": 1}
    full = {row["student"] for row in rows if row["score"] == row["max_score"]}
    assert full == correct, f"graded wrongly: {full ^ correct}"
    return elapsed


def time_kernels(master: Master) -> float:
    """The peer runs only well-behaved notebooks, and no hidden checks."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    clients = [NotebookClient(submission(master, 1)[0]) for _ in range(PEER_SAMPLE)]
    start = time.perf_counter()
    with ThreadPoolExecutor(JOBS) as pool:
        list(pool.map(NotebookClient.execute, clients))
    return (time.perf_counter() - start) / PEER_SAMPLE


def main() -> None:
    master = read_master(MASTER)
    with tempfile.TemporaryDirectory() as folder:
        total = time_grading(master, Path(folder))
    ours, peer = total / STUDENTS, time_kernels(master)
    print(f"{STUDENTS} submissions, {JOBS} jobs: {total:.0f} s, or {ours:.2f} s a notebook")
    print(f"nbclient, a kernel each: {peer:.2f} s a notebook, {peer / ours:.1f} times as long")


if __name__ == "__main__":
    main()
