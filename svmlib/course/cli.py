"""``svmlib assignment``. Each action imports what it needs, so that ``--help`` is instant."""

import argparse
import math
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from svmlib.course.gradebook import Gradebook

_RESULTS = "the folder that grade wrote"
_TIME = "as in '2026-10-01 23:59', in the time zone that the platform shows"


def add_command(commands: Any) -> None:
    group = commands.add_parser("assignment", help="build and grade")
    actions = group.add_subparsers(required=True)

    def add(action: Callable[..., None], **paths: str) -> argparse.ArgumentParser:
        name, summary = action.__name__.strip("_"), action.__doc__
        command = actions.add_parser(name, help=summary, description=summary)
        command.set_defaults(action=action)
        for path, text in paths.items():
            if path == "out":
                command.add_argument("--out", type=Path, required=True, help=text)
            else:
                command.add_argument(path, type=Path, help=text)
        return command

    add(_new, master="the .md file to create")
    verify = add(_verify, master="a master, as a .md file")
    verify.add_argument("--students", type=positive, default=3, help="seeds to try (default 3)")
    build = add(_build, master="a master, as a .md file", out="a folder for this assignment alone")
    for option, default in (("--gradescope-mb", 768), ("--gradescope-minutes", 10)):
        text = f"the autograder's limit there (default {default})"
        build.add_argument(option, type=positive, default=default, metavar="N", help=text)
    add(_handouts, masters="a folder of masters named NN-name.md", out="a folder to publish")
    grade = add(
        _grade,
        built="the folder that build wrote",
        submissions="a folder, or a platform's download",
        out="a folder for the results",
    )
    grade.add_argument("--roster", type=Path, metavar="CSV", help="the class list or export")
    grade.add_argument("--groups", type=Path, metavar="CSV", help="who works with whom")
    grade.add_argument("--column", metavar="TITLE", help="the export's column for these grades")
    grade.add_argument(
        "--out-of", type=_points, metavar="N", help="its maximum, if the export has none"
    )
    grade.add_argument(
        "--anonymous", action=argparse.BooleanOptionalAction, help="hide names from markers"
    )
    grade.add_argument(
        "--compare", type=Path, nargs="+", metavar="FILE", help="more notebooks or masters"
    )
    grade.add_argument("--only", action="append", metavar="STUDENT", help="regrade this student")
    grade.add_argument("--afresh", action="store_true", help="regrade everyone, keeping marks")
    grade.add_argument("--jobs", type=positive, help="notebooks at once (default: one a core)")
    grade.add_argument("--seconds", type=positive, help="time limit of a statement or check")
    grade.add_argument("--memory-mb", type=positive, help="memory limit of a notebook")
    grade.add_argument("--unconfined", action="store_true", help="give students' code your rights")

    marks = add(_marks, results=_RESULTS)
    marks.add_argument("csv", type=Path, nargs="+", help="from written.html or a spreadsheet")
    marks.add_argument(
        "--replace", action="store_true", help="overrule other marks of those answers"
    )

    override = add(_override, results=_RESULTS)
    override.add_argument("student")
    override.add_argument("question", help="such as q2; or total")
    choice = override.add_mutually_exclusive_group(required=True)
    choice.add_argument("points", nargs="?")
    choice.add_argument(
        "--remove", action="store_true", help="go back to the score that was earned"
    )
    override.add_argument("--reason", default="", help="shown in the student's feedback")

    assign = add(_assign, results=_RESULTS)
    assign.add_argument("file", help="as grades.csv names it")
    choice = assign.add_mutually_exclusive_group(required=True)
    choice.add_argument("student", nargs="?")
    choice.add_argument("--nobody", action="store_true", help="it is by no one on the roster")

    deadline = add(_deadline, results=_RESULTS)
    deadline.add_argument("time", help=_TIME)
    deadline.add_argument("--penalty", type=_percent, help="percent for each day begun")
    deadline.add_argument("--most", type=_percent, help="the largest penalty, in percent")
    deadline.add_argument("--grace-minutes", type=_points, metavar="N")
    deadline.add_argument(
        "--by-file-dates", action=argparse.BooleanOptionalAction, help="trust the files' dates"
    )

    extend, received = add(_extend, results=_RESULTS), add(_received, results=_RESULTS)
    choice = extend.add_mutually_exclusive_group(required=True)
    choice.add_argument("time", nargs="?", help=_TIME)
    choice.add_argument("--remove", nargs="+", metavar="STUDENT", help="undo their extension")
    received.add_argument("time", help=_TIME)
    for command in (extend, received):
        command.add_argument("students", nargs="*", metavar="student")

    total = add(_total, out="the CSV file to write")
    total.add_argument("results", type=Path, nargs="+", help="the folders that grade wrote")
    total.add_argument(
        "--weights", type=_points, nargs="+", metavar="W", help="default: the points"
    )
    total.add_argument("--drop-lowest", type=positive, default=0, metavar="N")
    total.add_argument("--missing-as-zero", action="store_true")


def _percent(text: str) -> float:
    if not 0 <= (percent := float(text.removesuffix("%").replace(",", "."))) <= 100:
        raise argparse.ArgumentTypeError(f"{text!r} is not a percentage from 0 to 100")
    return percent


def _points(text: str) -> float:
    if not 0 <= (number := float(text.replace(",", "."))) < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a finite number of 0 or more")
    return number


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def _new(master: Path) -> None:
    """Start a private master from the template."""
    if master.exists():
        raise ValueError(f"{master} exists already. Choose another name.")
    master.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(Path(__file__).parent / "templates" / "master.md", master)
    print(f"Wrote {master}.")


def _verify(master: Path, students: int) -> None:
    """Check that the solution, the blank and each mistake score as they should."""
    from svmlib.course.master import read_master
    from svmlib.course.verify import blank_faults, rehearse_master, solution_faults

    parsed = read_master(master)
    rehearse_master(parsed)
    faults = list(blank_faults(parsed, "1"))
    for student in range(1, students + 1):
        faults += [f"student {student}: {f}" for f in solution_faults(parsed, str(student))]
    if faults:
        raise ValueError("\n  ".join([f"{master} does not grade as it claims:", *faults]))
    print(f"The solution, the blank and {len(parsed.variants)} variants score as they should.")


def _build(master: Path, out: Path, **limits: int) -> None:
    """Write the student's notebook, the solution and a Gradescope bundle."""
    from svmlib.course.build import build

    assignment = build(master, out, **limits)
    print(f"Built {assignment.name}. Hand out {out / 'student'} only: the rest is private.")


def _handouts(masters: Path, out: Path) -> None:
    """Write only the student's notebook of every master in a folder."""
    from svmlib.course.build import write_student_notebooks

    paths = write_student_notebooks(masters, out)
    if not paths:
        raise ValueError(f"{masters} holds no master named like 01-margins.md.")
    print(*paths, sep="\n")


def _grade(built: Path, submissions: Path, out: Path, **options: Any) -> None:
    """Grade a class."""
    from svmlib.course.batch import grade
    from svmlib.course.reports import table_rows
    from svmlib.course.totals import results

    book = grade(built, submissions, out, **options)
    rows = table_rows(book, results(book))
    for row in rows:
        if row["notes"] or row["late"] or row["status"] != "graded":
            late = ", late" if row["late"] else ""
            say(f"{row['student']}: {row['status']}{late}. {row['notes']}")
    counts = Counter(row["status"] for row in rows)
    say(", ".join(f"{count} {status}" for status, count in counts.most_common()) + ".")
    say(*book.notices)
    say(f"See {out / 'grades.csv'}, and mark the written answers in {out / 'written.html'}.")


@contextmanager
def _changing(folder: Path, with_penalties: bool = False) -> Iterator["Gradebook"]:
    """The gradebook. Afterwards the reports are rewritten, and whatever is left open is said."""
    from svmlib.course.gradebook import open_gradebook
    from svmlib.course.marks import keep_edits
    from svmlib.course.reports import penalty_note, write_reports
    from svmlib.course.totals import results

    with open_gradebook(folder) as book:
        keep_edits(book)
        try:
            yield book
        finally:
            write_reports(book)
            for result in results(book):
                say(*(f"{result.person.label}: {point}" for point in result.open_points))
                if with_penalties and result.penalty:
                    say(f"{result.person.label}: {penalty_note(result)}")
            say(*book.notices)


def _marks(results: Path, csv: list[Path], replace: bool) -> None:
    """Merge the marks of written answers into the results."""
    from svmlib.course.marks import merge_marks

    with _changing(results) as book:
        if not book.assignment.written:
            raise ValueError(f"{book.assignment.name} has no written questions to mark.")
        for path in csv:
            changed = merge_marks(book, path, overrule=replace)
            book.notices.append(f"Merged {changed} new or changed marks from {path}.")


def _override(
    results: Path, student: str, question: str, points: str | None, remove: bool, reason: str
) -> None:
    """Set one student's score for a question, or their total."""
    from svmlib.course.decisions import override

    with _changing(results) as book:
        override(book, student, question, None if remove else points, reason)


def _assign(results: Path, file: str, student: str | None, nobody: bool) -> None:
    """Say whose a file is, or which of a student's files counts."""
    from svmlib.course.decisions import assign

    with _changing(results) as book:
        assign(book, file, None if nobody else student)
        book.notices.append("Run grade again, for whatever is now pending.")


def _deadline(results: Path, time: str, penalty: float | None, **terms: Any) -> None:
    """Set the deadline, and what lateness costs. An option that is left out stays as it was."""
    from svmlib.course.decisions import set_deadline

    with _changing(results, with_penalties=True) as book:
        set_deadline(book, time, percent=penalty, **terms)


def _extend(results: Path, time: str | None, students: list[str], remove: list[str] | None) -> None:
    """Give some students a later deadline of their own."""
    from svmlib.course.decisions import extend

    with _changing(results, with_penalties=True) as book:
        extend(book, time, remove or students)


def _received(results: Path, time: str, students: list[str]) -> None:
    """Say when work came in. With no student named, this is for all work of unknown time."""
    from svmlib.course.decisions import receive

    with _changing(results, with_penalties=True) as book:
        receive(book, time, students)


def _total(results: list[Path], out: Path, **options: Any) -> None:
    """Add up several assignments."""
    from svmlib.course.term import write_term

    say(*write_term(results, out, **options))


def say(*lines: str) -> None:
    """Print students' text without obeying its control codes or failing on its alphabet."""
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        print(printable(line).strip().encode(encoding, "backslashreplace").decode(encoding))


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)
