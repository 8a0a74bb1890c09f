"""Overrides, lateness, totals over a term, and the reports on a class."""

import csv
import json
import re

import pytest

from svmlib.cli import main

ROSTER = "Username,Name\nann,Ann Lee\nbo,Bo Wu\ncy,Cy Ng\n"
WRONG = "def distance(w, b, x): return w @ x + b"


def test_an_override_is_shown_kept_and_bound_to_the_work(course, notebook, capsys):
    files = {"ann.ipynb": notebook("ann", WRONG)}
    course.download(files, ROSTER)
    course.merge("student,q3\nann,3\n")
    for words, message in [(["q1", 4, "--reason", "x"], "0 to 3"), (["q1", 1], "--reason")]:
        assert course.do("override", "ann", *words) == 1
        assert message in capsys.readouterr().err
    assert course.do("override", "Ann Lee", "Q1", "1,5", "--reason", "Only <b> is missing") == 0
    assert course.do("override", "bo", "total", 0, "--reason", "Nothing came") == 0
    course.download(files, None, "--afresh")
    assert course.column("total") == {"ann": "6.5", "bo": "0", "cy": ""}
    assert "Only &lt;b&gt; is missing" in course.feedback("ann")
    assert "Nothing came" in course.feedback("bo")
    row = course.download({"ann.ipynb": (notebook("ann"), 2)})["ann"]
    assert (row["q1"], row["total"], "other work" in row["notes"]) == ("3", "", True)
    assert course.do("override", "ann", "q1", "--remove") == 0
    assert course.rows()["ann"]["total"] == "8"


def test_decisions_follow_a_student_whom_a_roster_renames(course, notebook):
    files = {"leeann_1_900_a.ipynb": notebook("ann")}
    course.download(files)
    course.do("override", "leeann", "total", 1, "--reason", "x")
    assert course.download(files, ROSTER)["ann"]["total"] == "1"


def test_deadline_grace_cap_and_extension(course, notebook):
    times = {"ann": "10-01-23-59-59", "bo": "10-02-00-10-00", "cy": "10-09-08-00-00"}
    course.download(
        {f"H_{s}_attempt_2026-{t}_a.ipynb": notebook(s) for s, t in times.items()}, ROSTER
    )
    course.merge("student,q3\nann,3\nbo,3\ncy,3\n")
    assert course.do("deadline", "2026-10-01", "--penalty", "10%", "--most", 50) == 0
    assert course.column("total") == {"ann": "8", "bo": "7.2", "cy": "4"}
    assert "2026-10-02 00:10" in course.feedback("bo")
    course.do("deadline", "2026-10-01 23:59", "--penalty", 25, "--most", 100, "--grace-minutes", 15)
    assert course.column("total") == {"ann": "8", "bo": "8", "cy": "0"}
    course.do("extend", "2026-10-08 08:00", "cy")
    assert (course.rows()["cy"]["total"], course.rows()["cy"]["penalty"]) == ("6", "2")
    assert course.do("deadline", "1/10/2026") == 1


def test_no_penalty_rests_on_a_guess(course, notebook):
    files = {"leeann_1_900_a.ipynb": notebook("ann"), "wubo_LATE_2_901_a.ipynb": notebook("bo")}
    course.download({name: (content, 20) for name, content in files.items()}, ROSTER)
    course.merge("student,q3\nann,3\nbo,3\n")
    course.do("deadline", "2026-10-01", "--penalty", 10)
    assert course.column("total") == {"ann": "8", "bo": "", "cy": ""}
    course.do("deadline", "2026-10-01", "--penalty", 25, "--most", 25)
    assert course.rows()["bo"]["total"] == "6"
    course.do("deadline", "2026-10-01", "--penalty", 10)
    course.do("received", "2026-10-03 09:00", "bo")
    assert course.rows()["bo"]["total"] == "6.4"


def test_a_time_for_everybody_spares_work_that_canvas_calls_on_time(course, notebook):
    files = {"leeann_1_900_a.ipynb": notebook("ann"), "wubo_LATE_2_901_a.ipynb": notebook("bo")}
    files["cy.ipynb"] = notebook("cy")
    course.download({name: (content, 20) for name, content in files.items()}, ROSTER)
    course.mark_all()
    course.do("deadline", "2026-10-01", "--penalty", 10)
    course.do("received", "2026-10-02 09:30")
    assert course.column("total") == {"ann": "8", "bo": "", "cy": "7.2"}


def test_a_time_for_everybody_is_never_later_than_a_files_own_date(course, notebook):
    days = {"ann": 1, "bo": 2, "cy": 20}
    course.download({f"{s}.ipynb": (notebook(s), day) for s, day in days.items()}, ROSTER)
    course.mark_all()
    course.do("deadline", "2026-10-01", "--penalty", 10)
    course.do("received", "2026-10-03 09:30")
    assert course.column("total") == {"ann": "8", "bo": "7.2", "cy": "6.4"}
    course.do("received", "2026-10-03 09:30", "ann")
    assert course.rows()["ann"]["total"] == "6.4"


def test_moodles_worksheet_dates_the_attempt_that_it_knew(course, notebook):
    export = (
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n"
        'Participant 5,Ann Lee,Submitted,,8.00,"Friday, 2 October 2026, 12:05 AM"\n'
    )
    name = "Ann Lee_5_assignsubmission_file/a.ipynb"
    course.download({name: (notebook("ann", WRONG), 20)}, export)
    course.merge("student,q3\nAnn Lee,3\n")
    course.do("deadline", "2026-10-01", "--penalty", 25)
    assert course.rows()["Ann Lee"]["total"] == "3"
    row = course.download({name: (notebook("ann"), 21)}, export)["Ann Lee"]
    assert (row["score"], row["total"], "not known" in row["notes"]) == ("5", "", True)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], ["75", "", ""]),
        (["--weights", "3", "1", "--missing-as-zero"], ["87.5", "46.88", ""]),
        (["--drop-lowest", "1", "--missing-as-zero"], ["100", "62.5", ""]),
    ],
)
def test_total_over_two_assignments(course, notebook, tmp_path, options, expected):
    course.download({f"{s}.ipynb": notebook(s) for s in ("ann", "bo", "cy")}, ROSTER)
    course.merge("student,q3\nann,3\nbo,0\n")
    first, course.results = course.results, tmp_path / "second"
    course.download({"ann.ipynb": notebook("ann", WRONG)}, ROSTER)
    course.merge("student,q3\nann,2\n")
    stored = course.results / "gradebook" / "assignment.json"
    command = ["assignment", "total", str(first), str(course.results), "--out", str(tmp_path / "t")]
    assert main(command) == 1  # both are of one assignment
    stored.write_text(json.dumps(json.loads(stored.read_text()) | {"name": "second"}))
    assert main(command + options) == 0
    with (tmp_path / "t").open(encoding="utf-8-sig") as table:
        assert [row["percent"] for row in csv.DictReader(table)] == expected


def test_class_report_counts_checks_and_hints(course, notebook):
    course.download({f"{n}.ipynb": notebook(n, *[WRONG] * (n < 2)) for n in range(3)})
    text = " ".join(
        re.sub("<[^>]*>", " ", (course.results / "report.html").read_text("utf-8")).split()
    )
    assert "Signed distance Mean 1 and median 0 of 3, over 3 students" in text
    assert "q1 a point worked by hand 2" in text
    assert "q1 The distance is …, which is not right. Divide by the length of w. 2" in text


def test_similarity_finds_a_renamed_copy_and_the_solution(course, notebook, tmp_path):
    own = (
        "def distance(w, b, x):\n    total, size = b, 0\n    for i in range(len(w)):\n"
        "        total += w[i] * x[i]\n        size += w[i] ** 2\n    if size == 0:\n"
        "        raise ValueError('<script>')\n    return total / size ** 0.5"
    )
    other = (
        "from math import hypot, fsum\n"
        "distance = lambda *a: fsum([*(a[0] * a[2]), a[1]]) / hypot(*a[0])"
    )
    proof = "".join(
        json.loads((course.built / "solution/master.ipynb").read_bytes())["cells"][-1]["source"]
    )
    files = {
        "ann.ipynb": notebook("ann", own, kind="student"),
        "bo.ipynb": notebook("bo", own.replace("total", "t") + "  # mine", kind="student"),
        "cy.ipynb": notebook("cy", other, kind="student"),
        "di.ipynb": notebook("di", answer=proof),
    }
    (tmp_path / "old.ipynb").write_bytes(files["cy.ipynb"])
    before = course.download(files, None, "--compare", tmp_path / "old.ipynb")
    html = (course.results / "similarity.html").read_text("utf-8")
    assert re.findall(r"%</strong> (.*?)</summary>", html) == [
        f"cy and {tmp_path / 'old.ipynb'}",
        "di and the model solution",
        "ann and bo",
        "di and the model solution",
    ]
    assert "<script>" not in html and before["ann"]["q1"] == before["bo"]["q1"] == "3"
