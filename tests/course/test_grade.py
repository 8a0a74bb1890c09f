"""Grading a class through the command line."""

import json
import os
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from svmlib.cli import main
from svmlib.course import archive
from svmlib.course.assignment import seed_for
from svmlib.course.gradebook import open_gradebook


def summary(rows):
    return {student: (row["status"], row["score"]) for student, row in rows.items()}


def test_canvas_zip_with_a_roster(course, notebook, tmp_path):
    export = course.zipped(
        {"master.ipynb": notebook("003"), ".OTTER_LOG": b"", "master.pdf": b"%PDF"}
    )
    files = {
        "ngzoe_11_900_master.ipynb": notebook("001", "del distance"),
        "ngzoe_LATE_11_1000_master-1.ipynb": notebook("001").replace(b"python3", b"my-kernel"),
        "__MACOSX/._ngzoe_11_900_master.ipynb": b"\0",
        "cutbo_12_901_master.ipynb": notebook("002")[:900],
        "zipcy_13_902_master_2026_01_02T10_11_12_131415.zip": export,
        "pdfdi_14_903_master.pdf": b"%PDF",
        "guestgil_19_904_master.ipynb": notebook("999", kind="student"),
    }
    (tmp_path / "submissions.zip").write_bytes(course.zipped(files))
    names = ["Ng, Zoë", "Cut, Bo", "Zip, Cy", "Pdf, Di", "Away, Ed"]
    lines = [f'"{name}",{11 + i},00{i + 1}' for i, name in enumerate(names)]
    (tmp_path / "roster.csv").write_text("\n".join(["Student,ID,SIS User ID", *lines]), "utf-8")
    rows = course.grade("--roster", tmp_path / "roster.csv", source=tmp_path / "submissions.zip")
    assert summary(rows) == {
        "001": ("graded", "5"),
        "002": ("unreadable", ""),
        "003": ("graded", "5"),
        "004": ("unreadable", ""),
        "005": ("missing", ""),
        "guestgil": ("graded", "0"),
    }
    assert ",".join(rows["001"]).startswith("student,file,status,score,max_score,q1,q2,q3,")
    assert (rows["001"]["name"], rows["001"]["late"]) == ("Ng, Zoë", "yes")
    assert "Resubmitted" in rows["001"]["notes"]
    assert "roster" in rows["guestgil"]["notes"]
    assert "Not answered yet" in (course.results / rows["guestgil"]["feedback"]).read_text("utf-8")


def test_moodle_folder_with_namesakes_is_left_untouched(course, notebook):
    files = {
        "all/Wei Li_1_assignsubmission_file_/master.ipynb": notebook("1"),
        "all/Wei Li_2_assignsubmission_file/hw.ipynb": notebook(
            "2", "open('x', 'w'); del distance"
        ),
        "all/Zoe\u0308 Ng_3_assignsubmission_file_master.ipynb": notebook("3"),
        "all/Zoe\u0308 Ng_3_assignsubmission_onlinetext_/onlinetext.html": b"Hello",
        "all/Ann O_4_assignsubmission_file_/a.ipynb": notebook().replace(b': "master"', b': "hw2"'),
    }
    course.hand_in(files)
    rows = course.grade()
    assert summary(rows) == {
        "Ann O": ("unreadable", ""),
        "Wei Li_1": ("graded", "5"),
        "Wei Li_2": ("graded", "2"),
        "Zoë Ng": ("graded", "5"),
    }
    assert "another assignment" in rows["Ann O"]["notes"]
    after = [path for path in course.inbox.rglob("*") if path.is_file()]
    assert sorted(path.read_bytes() for path in after) == sorted(files.values())


def test_plain_files_and_folders(course, notebook):
    course.hand_in(
        {
            "ann.ipynb": notebook("1", "del distance"),
            "ann (1).ipynb": notebook("1"),
            "bob/work.ipynb": notebook("2"),
            "bob/z-handout.ipynb": notebook(kind="student"),
            "bob/.ipynb_checkpoints/work-checkpoint.ipynb": b"",
            "cy.ipynb": b'{"cells": [3]}',
            "di.zip": b"not a zip",
            "master (1).ipynb": notebook("3"),
            "master (2).ipynb": notebook("4", "del distance"),
        }
    )
    assert summary(course.grade()) == {
        "ann": ("graded", "5"),
        "bob": ("graded", "5"),
        "cy": ("unreadable", ""),
        "di": ("unreadable", ""),
        "master (1)": ("graded", "5"),
        "master (2)": ("graded", "2"),
    }


def test_borrowed_id_is_reported_and_its_numbers_fail(course, notebook, template, tmp_path):
    variables = {}
    for cell in json.loads(notebook("001"))["cells"]:
        exec(cell["source"] if cell["cell_type"] == "code" else "", variables)
    pasted = notebook("001", f"origin_distance = {variables['origin_distance']}")
    course.hand_in({"001.ipynb": pasted, "002.ipynb": pasted, "roster.csv": b"id\n001\n002\n"})
    rows = course.grade("--roster", course.inbox / "roster.csv")
    assert summary(rows) == {"001": ("graded", "5"), "002": ("graded", "3")}
    assert "2 notebooks have STUDENT_ID" in rows["001"]["notes"]


def test_zip_cannot_write_and_a_large_one_is_refused(course, notebook, monkeypatch, capsys):
    source = course.inbox / "class.zip"
    source.write_bytes(course.zipped({"../../ann.ipynb": notebook(), "/bob.ipynb": b"0" * 10**6}))
    assert set(course.grade(source=source)) == {"ann", "bob"}
    assert not list(course.inbox.parents[1].glob("**/bob.ipynb"))
    monkeypatch.setattr(archive, "LARGEST_ARCHIVE", 10**6)
    assert main(course.command(source=source)) == 1
    assert "too large" in capsys.readouterr().err


def test_accents_in_a_zip_that_does_not_declare_its_encoding(course, capsys):
    source = course.inbox / "class.zip"
    source.write_bytes(course.zipped({"Zo##.pdf": b""}).replace(b"##", "ë".encode()))
    assert list(course.grade(source=source)) == ["Zoë"]
    source.write_bytes(course.zipped({"Zo##.pdf": b""}).replace(b"##", "ëe".encode("cp437")))
    assert main(course.command(source=source)) == 1
    assert "Unpack it" in capsys.readouterr().err


def test_only_what_changed_or_is_asked_for_runs_again(course, notebook, runs):
    course.hand_in({"a.ipynb": notebook("a"), "b.ipynb": notebook("b")})
    course.grade()
    course.hand_in({"c.ipynb": notebook("c")})
    course.grade()
    assert set(course.grade("--only", "a")) == {"a", "b", "c"}
    assert sorted(runs) == list("aabc")
    assert main(course.command("--only", "nobody")) == 1


def test_a_raised_limit_reruns_only_those_who_met_it_and_is_not_undone(course, notebook, runs):
    large = "import time\nif np.ones(10**8).any(time.sleep(0.5)): distance = kept"
    course.hand_in(
        {
            "a.ipynb": notebook("a"),
            "b.ipynb": notebook("b", "kept = distance\ndel distance", large),
        }
    )
    row = course.grade("--memory-mb", 700)["b"]
    assert row["score"] == "2" and "--memory-mb" in row["notes"]
    assert course.grade("--memory-mb", 2000, "--seconds", 60)["b"]["score"] == "5"
    assert course.grade("--memory-mb", 700)["b"]["score"] == "5"
    assert sorted(runs) == list("abb")


def test_whom_only_passes_over_is_pending_and_not_missing(course, notebook, tmp_path):
    course.hand_in({"1.ipynb": notebook("1"), "2.ipynb": notebook("2")})
    (tmp_path / "roster.csv").write_text("id,name\n1,Zoë Ng\n2,Bo\n3,Cy\n", "utf-8")
    rows = course.grade("--roster", tmp_path / "roster.csv", "--only", "Zoë Ng", "--only", "1")
    assert summary(rows) == {"1": ("graded", "5"), "2": ("pending", ""), "3": ("missing", "")}
    assert course.grade()["2"]["score"] == "5"


@pytest.mark.parametrize("how", ["terminate", "kill"])
def test_interrupted_grading_leaves_no_process_and_resumes(course, notebook, tmp_path, how):
    hang = "open('started', 'w'); import time; time.sleep(4)"
    course.hand_in({"a.ipynb": notebook("a"), "b.ipynb": notebook("b", hang)})
    program = "import sys; from svmlib.cli import main; sys.exit(main())"
    process = psutil.Popen(
        [sys.executable, "-c", program, *course.command("--jobs", 1)],
        stderr=subprocess.DEVNULL,
        env=os.environ | {"TMPDIR": str(tmp_path)},
    )
    while not list(tmp_path.glob("*/started")) and process.poll() is None:
        time.sleep(0.05)
    family = process.children(recursive=True)
    getattr(process, how)()
    process.wait(30)
    for _ in range(300):
        if not (family := [p for p in family if is_alive(p)]):
            break
        time.sleep(0.05)
    assert family == []
    stored = [json.loads(path.read_bytes()) for path in course.results.glob("*/submission-*.json")]
    states = [submission["attempts"][0]["status"] for submission in stored]
    assert sorted(states) == ["graded", "pending"]
    assert summary(course.grade()) == {"a": ("graded", "5"), "b": ("graded", "5")}


def test_own_files_are_used(course, notebook):
    uses = "from helpers import distance\norigin_distance *= np.loadtxt('data/one.txt')"
    helpers = b"def distance(w, b, x):\n    return (w @ x + b) / (w @ w) ** 0.5"
    files = {"hw/a.ipynb": notebook("1", uses), "hw/helpers.py": helpers, "hw/data/one.txt": b"1"}
    rows = course.download(
        {
            "ann_1_901_work.zip": course.zipped(files),
            "bo_2_902_master-1.ipynb": notebook("2", "del distance", "from helpers import *"),
            "bo_2_903_helpers-1.py": helpers,
            "cy_3_904_master.ipynb": notebook("3", "del distance", "from helpers import *"),
        }
    )
    assert course.column("score") == {"ann": "5", "bo": "5", "cy": "2"}
    assert "Code that failed" not in course.feedback("ann")
    assert "No module named 'helpers'" in rows["cy"]["notes"]
    assert "No module named &#39;helpers&#39;" in course.feedback("cy")


def test_a_fault_of_the_installation_gives_nobody_a_zero(course, notebook, tmp_path, capsys):
    course.built = shutil.copytree(course.built, tmp_path / "built")
    stored = course.built / "autograder" / "assignment.json"
    sound, line = stored.read_text(), "w, b = make_plane(seed)\\n    mistakes"
    course.hand_in({"1.ipynb": notebook("1"), "2.ipynb": notebook("2")})

    stored.write_text(sound.replace(line, f"import absent_package; {line}"))
    assert main(course.command()) == 1
    assert "absent_package" in capsys.readouterr().err
    assert summary(course.rows()) == {"1": ("pending", ""), "2": ("pending", "")}

    only_for_two = f"seed != {seed_for('master', 2)} or open('absent.txt')"
    stored.write_text(sound.replace(line, f"{only_for_two}; {line}"))
    assert summary(course.grade()) == {"1": ("graded", "5"), "2": ("error", "")}


def test_one_command_at_a_time(course, notebook, capsys):
    course.download({"1.ipynb": notebook("1")})
    with open_gradebook(course.results):
        assert course.merge("student,q3\n1,2\n") == 1
    assert "Another command" in capsys.readouterr().err


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
