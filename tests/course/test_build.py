"""Faulty masters are refused, and what is built works for a student."""

import json
import subprocess
import sys

import pytest

from svmlib.cli import main
from svmlib.course.assignment import seed_for
from svmlib.course.master import read_master
from svmlib.course.notebooks import code_cells
from svmlib.course.verify import solution_faults

BLOCK = (
    "    # BEGIN SOLUTION\n    return (np.dot(w, x) + b) / np.linalg.norm(w)\n    # END SOLUTION"
)


@pytest.fixture
def edited(template, tmp_path):
    def edit(old, new):
        text = template.read_text(encoding="utf-8")
        assert old in text
        (tmp_path / "hw.md").write_text(text.replace(old, new, 1), encoding="utf-8")
        return tmp_path / "hw.md"

    return edit


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (BLOCK, "    return 1", "marks no solution"),
        ("    # END SOLUTION", "", "has no '# END SOLUTION'"),
        ("# BEGIN SOLUTION", "# Begin solution", "misspelt"),
        ("  # SOLUTION", "  #SOLUTION", "misspelt"),
        (":tags: [answer]\n", "", "exactly one of the tags"),
        (":tags: [answer]", ":tags: [given]", "students see all"),
        (":tags: [hidden]", ":tags: [hiden]", "exactly one of the tags"),
        (":tags: [hidden]", ":tags: [given]", "checks belong"),
        ("{code-cell} ipython3\n:tags: [hidden]", "{code-cel}\n:tags: [hidden]", "reach students"),
        ("{code-cell} ipython3\n:tags: [hidden]", "python\n:tags: [hidden]", "reach students"),
        (":::{solution}", ":::{soluton}", "reach students"),
        ("- 2: Subtracts", "- two: Subtracts", "POINTS: criterion"),
        ("## Question 2:", "## Question 1:", "occurs twice"),
        ("## Question 2:", "### Question 2:", "Question 1: Title"),
        ("@check(points=2)", "@check", "points=NUMBER"),
        ("# replace: / np", "# replace: // np", "exactly once"),
        ("format: 1", "format: 2", "Upgrade svmlib"),
        ("seconds: 30", "secs: 30", "The settings are"),
        ("seconds: 30", "files: [../secret.csv]", "beside the master"),
        ("seconds: 30", "packages: [absent-package]", "needs the package"),
        ("seconds: 30", "packages: ['a; rm']", "by its name alone"),
        ("seconds: 30", "seconds: [", "not a MyST notebook"),
    ],
)
def test_faulty_master_is_refused_and_nothing_is_written(edited, old, new, message, capsys):
    path = edited(old, new)
    assert main(["assignment", "build", str(path), "--out", str(path.parent / "out")]) == 1
    assert message in capsys.readouterr().err
    assert not (path.parent / "out").exists()


@pytest.mark.parametrize(
    ("old", "new", "cell", "message"),
    [
        ("return (np.dot(w, x) + b) /", "return (np.dot(w, x) + b) /* ", 4, "invalid syntax"),
        ("    # END SOLUTION", "    # END SOLUTON", 4, "misspelt"),
        ("- 2: Subtracts", "- two: Subtracts", 15, "POINTS"),
        ("## Question 2:", "## Question 1: Again", 10, "twice"),
        ("How far is", "![A plane](plane.png) How far is", 10, "image 'plane.png' is missing"),
        ("Subtracting $w", "<img src='plane.png'> Subtracting $w", 15, "is missing"),
        ("    w, b = make_plane(seed + 1)", "    w, b = make_plain(seed)", 6, "make_plain"),
        ("import numpy as np", "import numpy as np, absent", 2, "absent"),
        ("my_w, my_b = make_plane(seed)", "my_w, my_b = make_plane()", 11, "model solution"),
    ],
)
def test_an_error_names_its_cell_and_line(edited, old, new, cell, message, capsys):
    path = edited(old, new)
    line = path.read_text("utf-8").partition(new)[0].count("\n") + 1
    assert main(["assignment", "build", str(path), "--out", str(path.parent / "out")]) == 1
    error = capsys.readouterr().err
    assert f"hw.md, cell {cell}, line {line}:" in error and message in error


def test_an_image_travels_inside_the_notebook(edited, tmp_path):
    (tmp_path / "a plane.png").write_bytes(b"PNG")
    master = read_master(edited("How far is", "![A plane](a%20plane.png) How far is"))
    assert "![A plane](data:image/png;base64,UE5H) How" in master.assignment.questions[1].prompt


def test_verify_notices_a_mistake_that_passes(edited):
    [fault] = solution_faults(
        read_master(edited("origin_distance = float(my_b)", "unused = 1")), "1"
    )
    assert "cell 14" in fault and fault.endswith("this mistake loses no points")


def test_data_files_reach_students_and_grading(edited, course, tmp_path):
    (tmp_path / "data.txt").write_text("7")
    path = edited("seconds: 30", "files: [data.txt]")
    text = path.read_text(encoding="utf-8").replace("as np\n", "as np\nnp.loadtxt('data.txt')\n")
    path.write_text(text, encoding="utf-8")
    course.built = tmp_path / "out"
    assert main(["assignment", "build", str(path), "--out", str(course.built)]) == 0
    assert (course.built / "student" / "data.txt").exists()
    assert course.grade(source=course.built / "solution" / "hw.ipynb")["hw"]["score"] == "5"


def test_student_sees_hints_and_is_told_that_only_public_checks_ran(template, capsys):
    variables = {}
    for source in code_cells(read_master(template), solved=False):
        exec(source, variables)
    assert capsys.readouterr().out.count("Not answered yet") == 2
    exec("distance = lambda w, b, x: w @ x + b\ngrader.check('q1')", variables)
    printed = capsys.readouterr().out
    assert "Divide by the length of w." in printed
    assert "Only the public checks ran" in printed
    assert "negative side" not in printed


def test_seeds_ignore_how_an_id_is_typed_and_never_change():
    assert seed_for("hw", " 00Ab7 ") == seed_for("hw", "ab7") == 72389637
    assert len({seed_for(name, id_) for name in ("hw", "hw2") for id_ in range(120)}) == 240


def test_without_the_extra_the_command_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setattr("svmlib._extras.find_spec", lambda name: None)
    assert main(["assignment", "build", "hw.md", "--out", "out"]) == 1
    assert 'pip install ".[course]"' in capsys.readouterr().err


ONLY_NUMPY = """
import json, sys
class OnlyNumPy:
    def find_spec(self, name, *_):
        if name.split(".")[0] not in {"numpy", "svmlib", *sys.stdlib_module_names}:
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, OnlyNumPy())
for cell in json.load(sys.stdin):
    exec(cell)
"""


def test_a_students_checks_need_only_numpy(template):
    cells = json.dumps(code_cells(read_master(template), solved=True))
    done = subprocess.run(
        [sys.executable, "-c", ONLY_NUMPY], input=cells, text=True, capture_output=True
    )
    assert (done.stdout.count("passed  "), done.stderr) == (2, "")
