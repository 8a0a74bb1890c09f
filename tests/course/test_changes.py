"""Rosters, downloads and masters change after marking has begun. No wrong grade goes up."""

import csv
import json
import re
import shutil

import pytest

from svmlib.cli import main

pytestmark = pytest.mark.usefixtures("remembered")

WRONG = "del distance"  # leaves 2 of the 5 automatic points; the written answer is worth 3 more
ANN, BO, CY, DI = CLASS = [
    ("Ann", "Lee", 11, 1001),
    ("Bo", "Wu", 12, 1002),
    ("Cy", "Ng", 13, 1003),
    ("Di", "Oz", 14, 1004),
]
PAIRS = "Student ID,Group\n1001,A\n1002,A\n"


def canvas(students=CLASS, maximum="8.00", title="master", **cells):
    rows = [f'"{b}, {a}",{n},{i},A,{cells.get(a, "")}' for a, b, n, i in students]
    top = [f"Student,ID,SIS User ID,Section,{title} (77)", f"    Points Possible,,,,{maximum}"]
    return "\n".join(top + rows)


def moodle(students=CLASS, teams="----", time="-", is_blind=False, is_german=False):
    header = "Identifier,Full name,ID number,Status,Group,Grade,Maximum Grade,Grade can be changed,"
    header += "Last modified (submission),Last modified (grade)"
    if is_german:
        header = "ID,Name,ID-Nummer,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Abgabe,Zuletzt"
    word = "Teilnehmer/in" if is_german else "Participant "
    rows = [
        f'{word}{n},{a} {b},{i},ok,{team},,8.00,Yes,"{time}",-'
        for (a, b, n, i), team in zip(students, teams, strict=False)
    ]
    text = "\n".join([header, *rows])
    return re.sub(r"(?m)^([^,]*),[^,]*,[^,]*", r"\1", text) if is_blind else text


def brightspace(students=CLASS):
    header = "OrgDefinedId,Last Name,First Name,master Points Grade <Numeric MaxPoints:8>,"
    rows = [f"#{i},{b},{a},,#" for a, b, _, i in students]
    return "\n".join([header + "End-of-Line Indicator", *rows])


def folder(name, number):
    return f"{name}_{number}_assignsubmission_file/a.ipynb"


def notes(course, student="1001"):
    return course.rows()[student]["notes"]


def page_file(course, marker, marks):
    """What written.html downloads. Each mark is for the card in that place on the page."""
    html = (course.results / "written.html").read_text("utf-8")
    cards = re.findall(r'data-student="(.*?)".*?"version": "(.*?)"', html)
    rows = [f"{s},{mark},{v},{marker},e1" for (s, v), mark in zip(cards, marks, strict=False)]
    return "\n".join(["student,q3,version,marker,edit", *rows])


def sheet(course, **marks):
    """A copy of grades.csv, with marks by first name."""
    rows = list(course.rows().values())
    for row in rows:
        row["q3"] = str(marks.get(row["name"].split(", ")[-1], row["q3"]))
    lines = [rows[0].keys(), *(row.values() for row in rows)]
    return "\n".join(",".join(f'"{cell}"' for cell in line) for line in lines)


def rebuild(course, old, new):
    course.built = shutil.copytree(course.built, course.results.parent / "rebuilt")
    stored = course.built / "autograder" / "assignment.json"
    text = json.dumps(json.loads(stored.read_text()))
    assert old in text
    stored.write_text(text.replace(old, new))


# Whose a file is


@pytest.mark.parametrize(
    ("roster", "file", "typed"),
    [
        (canvas(), "leeann_99_500_a.ipynb", 2099),
        (canvas(), "leeann_99_500_a.ipynb", 1001),
        (moodle(), folder("Ann Lee", 99), ""),
        (moodle(is_german=True), folder("Ann Lee", 99), 1001),
        (moodle(), folder("Participant", 99), 1001),
        (brightspace(), "72-9 - Ann Lee - Oct 1, 2026 926 AM/a.ipynb", 2099),
        (canvas(), "Ann Lee.ipynb", 2099),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_namesake_who_is_not_on_the_roster(course, notebook, roster, file, typed):
    files = {file: notebook(typed)}
    course.download(files, roster)
    course.mark_all()
    assert course.grades() == {}
    course.obey(notes(course))  # it was hers after all
    course.download(files)
    assert course.grades() == {"1001": "8"}


def test_a_stranger_in_a_known_class_gives_nothing_to_the_id_they_borrowed(course, notebook):
    files = {folder("Bo Wu", 12): notebook(1002), folder("Gil Guest", 99): notebook(1001)}
    course.download(files, moodle())
    course.mark_all()
    assert course.grades() == {"1002": "8"} and "may be theirs" in notes(course)


def test_the_work_of_a_namesake_who_leaves_stays_hers(course, notebook):
    other = ("Ann", "Lee", 12, 1002)
    files = {"72-9 - Ann Lee - Oct 1, 2026 926 AM/a.ipynb": notebook(1002)}
    course.download(files, brightspace([ANN, other]))
    course.mark_all()
    course.download(files, brightspace([ANN]))
    assert (course.column("total"), course.grades()) == ({"1001": "", "1002": "8"}, {})
    course.download(files, brightspace([other, ANN]))
    assert course.grades() == {"1002": "8"}


def test_marked_work_does_not_change_hands_unasked(course, notebook):
    course.download({"anon_aB3x1_500_a.ipynb": notebook(1001)}, canvas())
    course.mark_all()
    named = {"wubo_12_500_a.ipynb": notebook(1001)}
    course.download(named)
    assert course.grades() == {} and "may be theirs" in notes(course, "1001")
    course.obey(notes(course, "1002"))
    course.download(named)
    assert course.grades() == {"1002": "8"}


@pytest.mark.parametrize("typed", [1002, ""])
def test_two_emailed_files_of_one_name(course, notebook, typed):
    course.download({"hw.ipynb": notebook("")}, canvas())
    assert course.do("assign", "hw.ipynb", "1001") == 0
    second = {"hw.ipynb": (notebook(typed, WRONG, answer="Bo's."), 2)}
    course.download(second)
    assert course.do("assign", "hw.ipynb", "1002") == 1
    assert course.do("assign", "hw.ipynb#2", "1002") == 0
    course.download(second)
    course.mark_all()
    assert course.grades() == {"1001": "8", "1002": "5"}


def test_one_file_is_parted_from_an_account_with_its_mark(course, notebook):
    files = {
        "leeann_11_500_a.ipynb": notebook(1001),
        "leeann_11_501_b.ipynb": notebook(1002, WRONG, answer="Bo's."),
    }
    course.download(files, canvas())
    course.mark_all(1)
    assert course.do("assign", "leeann_11_501_b.ipynb", "1002") == 0
    course.download(files)
    assert course.merge(sheet(course, Ann=3)) == 0
    assert course.grades() == {"1001": "8", "1002": "3"}
    assert list(course.uploaded()[1]) == ["leeann_11_500_feedback.html"]


@pytest.mark.parametrize("is_german", [False, True])
def test_moodle_reveals_identities(course, notebook, is_german):
    work = [notebook(1001), notebook("", WRONG), notebook(1004)]
    word = "Teilnehmerin" if is_german else "Participant"
    blind = {folder(word, s[2]): one for s, one in zip(CLASS, work, strict=False)}
    named = {folder(f"{s[0]} {s[1]}", s[2]): one for s, one in zip(CLASS, work, strict=False)}
    first, second, third, _ = course.download(blind, moodle(is_blind=True, is_german=is_german))
    late_file = page_file(course, "m", [3, 3, 3])
    assert course.merge(f"student,q3\n{first},3\n{second},3") == 0
    assert course.do("override", second, "q1", 1, "--reason", "Appeal") == 0
    for files in (blind, named, blind):
        rows = course.download(files, moodle(is_german=is_german))
        assert course.grades() == {"1001": "8", "1002": "6"}
        assert len(rows) == 4 and "Resubmitted" not in notes(course)
    assert course.merge(late_file) == 0
    assert course.grades() == {"1001": "8", "1002": "6", "1003": "8"}


def test_canvas_reveals_identities(course, notebook):
    anonymous = {"anon_aB3x1_500_a.ipynb": notebook(1001), "anon_Zq9k2_501_a.ipynb": notebook("")}
    named = {"leeann_11_500_a.ipynb": notebook(1001), "wubo_12_501_a.ipynb": notebook("")}
    course.download(anonymous, canvas())
    course.mark_all()
    assert course.do("override", "anon", "q1", 1, "--reason", "Appeal") == 0
    for files in (named, anonymous):
        assert len(course.download(files)) == 4
        assert course.grades() == {"1001": "8", "1002": "6"}


# Teams


@pytest.mark.parametrize(
    ("groups", "expected"),
    [
        (["-", "-", "none", "None"], {"1001": "8", "1002": "5"}),
        (["1.11", "11.1", "1.11", "11.1"], {"1001": "8", "1002": "5", "1003": "8", "1004": "5"}),
        (["keine"] * 4, {}),
    ],
)
def test_only_real_teams_share_a_grade(course, notebook, groups, expected):
    lines = [f"{s[3]},{group}" for s, group in zip(CLASS, groups, strict=True)]
    table = course.write("groups.csv", "\n".join(["Student ID,Group", *lines]))
    files = {"leeann_11_500_a.ipynb": notebook(1001), "wubo_12_501_a.ipynb": notebook(1002, WRONG)}
    course.download(files, canvas(), "--groups", table)
    course.mark_all()
    assert course.grades() == expected


@pytest.mark.parametrize("platform", ["Canvas", "Moodle", "German"])
def test_teams_whose_names_differ_only_in_punctuation(course, notebook, platform):
    teams = ["1.11", "11.1", "1.11", "11.1"]
    if platform == "Canvas":
        lines = [f"{s[3]},{team}" for s, team in zip(CLASS, teams, strict=True)]
        table = course.write("groups.csv", "\n".join(["Student ID,Group", *lines]))
        course.download({"111_12_500_a.ipynb": notebook(1002)}, canvas(), "--groups", table)
    else:
        roster = moodle(teams=teams, is_german=platform == "German")
        course.download({folder("11.1", 11): notebook(1002)}, roster)
    course.mark_all()
    assert course.grades() == {"1002": "8", "1004": "8"}


@pytest.mark.parametrize("file", ["a_13_500_a.ipynb", "1004.ipynb"])
def test_a_teams_name_that_contradicts_the_student(course, notebook, file):
    table = course.write("groups.csv", PAIRS.replace("A", "1004" if "1004" in file else "A"))
    course.download({file: notebook("")}, canvas(), "--groups", table)
    course.mark_all()
    assert course.grades() == {} and "may be theirs" in notes(course)


def test_a_team_outlives_a_partner_who_leaves_and_a_change_of_ids(course, notebook):
    files = {"leeann_11_500_a.ipynb": notebook(1001)}
    course.download(files, canvas(), "--groups", course.write("groups.csv", PAIRS))
    course.mark_all()
    assert course.do("override", "1002", "q1", 1, "--reason", "Appeal") == 0
    course.download(files, canvas(CLASS[1:]))
    assert course.grades() == {"1002": "6"}
    course.download(files, canvas().replace("SIS User ID", "Integration ID"))
    assert course.column("total") == {"11": "8", "12": "6", "13": "", "14": ""}


def test_partners_who_were_marked_apart_are_in_conflict(course, notebook):
    files = dict.fromkeys(["leeann_11_500_a.ipynb", "wubo_12_501_a.ipynb"], notebook(1001))
    course.download(files, canvas())
    course.merge("student,q3\n1001,3\n1002,1")
    course.download(files, None, "--groups", course.write("groups.csv", PAIRS))
    assert course.grades() == {} and "conflict" in notes(course)
    assert course.merge("student,q3\n1002,2", "--replace") == 0
    assert course.grades() == {"1001": "7", "1002": "7"}


def test_an_alias_outlives_the_other_partners_resubmission(course, notebook):
    options = "--groups", course.write("groups.csv", PAIRS), "--anonymous"
    course.download({"leeann_11_500_a.ipynb": notebook(1001, WRONG)}, canvas(), *options)
    marks = page_file(course, "m", [3])
    course.download({"wubo_12_600_a.ipynb": notebook(1001)})
    assert page_file(course, "m", [3]) == marks and course.merge(marks) == 0
    assert course.grades() == {"1001": "8", "1002": "8"}


# Which attempt counts, and when it came


def test_an_old_attempt_with_a_new_date(course, notebook):
    file = folder("Ann Lee", 11)
    course.download({file: (notebook(1001, WRONG), 1)}, moodle())
    course.mark_all()
    course.download({file: (notebook(1001), 2)})
    course.download({file: (notebook(1001, WRONG), 1)})
    assert course.grades() == {"1001": "8"}
    course.download({file: (notebook(1001, WRONG), 9)})
    assert course.grades() == {}
    course.obey(notes(course))
    assert course.grades() == {"1001": "8"}
    assert course.do("assign", f"{file}#1", "1001") == 0
    assert course.grades() == {"1001": "5"}


def test_a_choice_is_asked_for_again_when_new_work_comes(course, notebook):
    files = {"leeann_11_500_a.ipynb": notebook(""), "1001.ipynb": notebook(1001, WRONG)}
    course.download(files, canvas())
    course.do("assign", "1001.ipynb", "1001")
    course.download(files)
    course.mark_all()
    assert course.grades() == {"1001": "5"}
    course.download({"leeann_11_700_a.ipynb": notebook(1001)})
    assert course.grades() == {}
    course.obey(notes(course))
    assert course.grades() == {"1001": "8"}


def test_a_newer_worksheet_corrects_the_time_or_asks_for_the_work(course, notebook):
    files = {folder("Ann Lee", 11): (notebook(1001), 4)}
    course.download(files, moodle([ANN], time="1 October 2026, 9:00 AM"))
    course.mark_all()
    course.do("deadline", "2026-10-01", "--penalty", 10)
    for day, expected in [(4, {"1001": "5.6"}), (1, {"1001": "5.6"}), (6, {})]:
        course.download(files, moodle([ANN], time=f"{day} October 2026, 9:00 AM"))
        assert course.grades() == expected
    course.obey(notes(course), TIME="2026-10-02 09:00")
    assert course.grades() == {"1001": "7.2"}


def test_an_extension_never_costs_and_a_moved_deadline_keeps_its_terms(course, notebook, capsys):
    course.download({"71-9 - Ann Lee - Oct 5, 2026 926 AM/a.ipynb": notebook(1001)}, brightspace())
    course.mark_all()
    for command, grade in [
        (["deadline", "2026-10-01", "--penalty", 10], "4.8"),
        (["extend", "2026-10-03", 1001], "6.4"),
        (["deadline", "2026-10-08"], "8"),
        (["deadline", "2026-10-02"], "6.4"),
        (["extend", "--remove", 1001], "5.6"),
    ]:
        assert course.do(*command) == 0 and course.grades() == {"1001": grade}
    assert "That costs 2.4 points" in capsys.readouterr().out


# What a mark or a result is bound to


@pytest.fixture
def two(course, notebook):
    files = {"leeann_11_500_a.ipynb": notebook(1001), "wubo_12_501_a.ipynb": notebook(1002)}
    course.download(files, canvas())
    return files


@pytest.mark.parametrize("kind", ["page", "copy", "own"])
def test_replace_settles_a_conflict_and_marks_no_unread_answer(course, notebook, two, kind, capsys):
    ours = {
        "page": page_file(course, "a", [3, 0]),
        "copy": sheet(course, Ann=3, Bo=0),
        "own": "student,q3\n1001,3\n1002,0",
    }
    course.merge(page_file(course, "b", [2]))
    course.merge(ours[kind])
    said = capsys.readouterr().out
    course.download({"wubo_12_600_a.ipynb": notebook(1002, answer="A better proof.")})
    course.obey(said)
    assert course.grades() == {"1001": "8"}


def test_an_old_sheet_never_undoes_a_correction(course, two):
    old, rival = sheet(course, Ann=1, Bo=1), sheet(course, Bo=2)
    course.merge(rival)
    course.merge(old)
    (course.results / "grades.csv").write_text(sheet(course, Ann=3), "utf-8")
    course.merge(old, name="copy.csv")
    assert course.grades() == {"1001": "8"}
    course.merge(old, "--replace")
    assert course.grades() == {"1001": "8", "1002": "6"}


def test_a_conflict_typed_into_an_old_grades_csv_can_be_settled(course, two, capsys):
    old = sheet(course, Ann=2)
    course.mark_all(1)
    (course.results / "grades.csv").write_text(old, "utf-8")
    course.download(two)
    course.obey(capsys.readouterr().out)
    assert course.grades() == {"1001": "7", "1002": "6"}


def test_an_override_in_grades_csv_is_not_taken_for_a_mark(course, two):
    course.mark_all(1)
    course.do("override", "1001", "q3", 3, "--reason", "Appeal")
    course.merge(sheet(course, Bo=2))
    course.do("override", "1001", "q3", "--remove")
    assert course.grades() == {"1001": "6", "1002": "7"}


@pytest.mark.parametrize("title", ["Comments", "Q3 comments", "Remarks"])
def test_comments_are_taken_in_or_named(course, two, title, capsys):
    assert course.merge(f"Student,Q3,{title}\n1001,2,Use 2*x*y *here*") == 0
    is_taken = "Use 2*x*y <em>here</em>" in course.feedback("1001")
    assert is_taken == (title != "Remarks") != ("not taken in" in capsys.readouterr().out)


@pytest.mark.parametrize("points", [1, 4])
def test_marks_and_overrides_wait_when_the_points_change(course, two, points):
    unmerged = page_file(course, "a", [3])
    course.do("override", "1002", "total", 8, "--reason", "Appeal")
    rebuild(course, '[2.0, "Subtracts', f'[{points}.0, "Subtracts')
    course.download(two)
    assert course.merge(unmerged) == 0 and course.grades() == {}
    course.obey(notes(course, "1002"))
    assert course.merge(sheet(course, Ann=points + 1, Bo=points + 1)) == 0
    assert course.grades() == {"1001": "8", "1002": "8"}


def test_only_leaves_no_result_of_an_earlier_build(course, two):
    course.mark_all()
    rebuild(course, "Keep the sign.", "Mind the sign.")
    assert course.download(two, None, "--only", "1001")["1002"]["status"] == "pending"
    assert course.grades() == {"1001": "8"}


# What goes into the platform's file


@pytest.mark.parametrize(
    ("roster", "remedy", "grade"),
    [
        (canvas(maximum='"1,000.00"'), [], "1000"),
        (canvas(maximum="100").lower(), [], "100"),
        (canvas(maximum=""), ["--out-of", "20"], "20"),
        (canvas(maximum='"1,000"'), ["--out-of", "20"], "20"),
        (canvas(title="master 2", Ann="47"), ["--column", "Master 2"], "8"),
        (re.sub(r"(?m)^(.*),([^,\n]*)$", r"\2,\1", canvas()), [], "8"),
    ],
    ids=["thousands", "lower case", "no maximum", "unclear maximum", "other title", "reordered"],
)
def test_the_column_and_its_maximum_are_not_guessed(
    course, notebook, roster, remedy, grade, capsys
):
    files = {"leeann_11_500_a.ipynb": notebook(1001)}
    course.download(files, roster)
    course.mark_all()
    if remedy:
        assert course.grades() == {} and remedy[0] in capsys.readouterr().out
        course.download(files, None, *remedy)
    assert course.grades() == {"1001": grade}
    assert course.uploaded()[0].casefold().startswith("student,id,")


def test_a_reordered_worksheet_and_one_that_is_no_export(course, notebook, capsys):
    files = {folder("Ann Lee", 11): notebook(1001)}
    course.download(files, re.sub(r"(?m)^((?:[^,]*,){5})([^,]*,)", r"\2\1", moodle()))
    course.mark_all()
    assert course.grades() == {"1001": "8"}
    course.download(files, "Student ID,Name\n1001,Ann Lee")
    assert course.grades() == {} and "Nothing to upload to Moodle" in capsys.readouterr().out


def term(course, *options):
    """The percentages over these results and those in the folder "first"."""
    first, out = course.results.parent / "first", course.results.parent / "term.csv"
    stored = first / "gradebook" / "assignment.json"
    stored.write_text(json.dumps(json.loads(stored.read_text()) | {"name": "first"}))
    words = ["assignment", "total", first, course.results, "--out", out, *options]
    if main(list(map(str, words))):
        return None
    with out.open(encoding="utf-8-sig") as table:
        return {row["student"]: row["percent"] for row in csv.DictReader(table)}


def test_the_excused_stay_so_and_no_zero_rests_on_a_guess(course, notebook):
    files = {"leeann_11_500_a.ipynb": notebook(1001, WRONG)}
    course.download(files, canvas(CLASS[:3], Ann="EX", Bo="EX"), "--column", "master")
    course.mark_all()
    assert course.do("override", "1003", "total", 0, "--reason", "Nothing came") == 0
    assert course.grades() == {"1001": "EX", "1002": "EX", "1003": "0"}
    course.results.rename(course.results.parent / "first")
    course.download(files | {"stray.ipynb": notebook("")}, canvas())
    course.mark_all()
    assert term(course, "--missing-as-zero") == {"1001": "62.5", "1002": "", "1003": "", "1004": ""}
    course.do("assign", "stray.ipynb", "--nobody")
    expected = {"1001": "62.5", "1002": "0", "1003": "0", "1004": ""}
    assert term(course, "--missing-as-zero") == expected
    with pytest.raises(SystemExit):
        term(course, "--weights", "inf", "1")


def test_no_term_total_while_identities_are_hidden(course, notebook, capsys):
    course.download({folder("Participant", 11): notebook(1001)}, moodle(is_blind=True))
    shutil.copytree(course.results, course.results.parent / "first")
    assert term(course, "--missing-as-zero") is None
    assert "Reveal" in capsys.readouterr().err
