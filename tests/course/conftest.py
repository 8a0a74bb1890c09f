"""A small built assignment, and notebooks made from it."""

import csv
import io
import json
import re
import shlex
import sys
import zipfile
from pathlib import Path

import pytest

import svmlib.course
from svmlib.cli import main
from svmlib.course import batch
from svmlib.course.assignment import ANSWER_PROMPT, Assignment
from svmlib.course.build import build
from svmlib.course.running.confinement import Isolation


@pytest.fixture(scope="session")
def template():
    """Question 1 is worth 3 and question 2 is worth 2; question 3 is written, and worth 3."""
    return Path(svmlib.course.__file__).parent / "templates" / "master.md"


@pytest.fixture(scope="session")
def built(template, tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    build(template, folder)
    return folder


@pytest.fixture(scope="session")
def assignment(built):
    return Assignment.load(built / "autograder")


@pytest.fixture(scope="session")
def isolation():
    """The default, except on Windows, which has no confinement."""
    return Isolation.NONE if sys.platform == "win32" else Isolation.CONFINED


@pytest.fixture(scope="session")
def notebook(built):
    """`notebook(id, extra cells, answer=..., kind=...)` is a submission's bytes."""

    def make(student_id="", *extra, answer="A proof.", kind="solution"):
        content = json.loads((built / kind / "master.ipynb").read_bytes())
        for cell in content["cells"]:
            source = "".join(cell["source"])
            if source.startswith("**Answer"):
                source = f"{source.splitlines()[0]}\n\n{answer or ANSWER_PROMPT}"
            cell["source"] = source.replace('STUDENT_ID = ""', f'STUDENT_ID = "{student_id}"')
        content["cells"] += [{"cell_type": "code", "source": source} for source in extra]
        return json.dumps(content).encode()

    return make


class Course:
    """The instructor's folders, driven through the command line."""

    def __init__(self, built, folder):
        self.built, self.inbox, self.results = built, folder / "inbox", folder / "results"
        self.inbox.mkdir()

    def hand_in(self, files):
        for name, data in files.items():
            (self.inbox / name).parent.mkdir(parents=True, exist_ok=True)
            (self.inbox / name).write_bytes(data)

    def command(self, *options, source=None):
        words = [self.built, source or self.inbox, "--out", self.results, *options]
        words += ["--unconfined"] if sys.platform == "win32" else []
        return ["assignment", "grade", *map(str, words)]

    def grade(self, *options, source=None):
        assert main(self.command(*options, source=source)) == 0
        return self.rows()

    def write(self, name, text, encoding="utf-8"):
        (self.results.parent / name).write_bytes(text.encode(encoding))
        return self.results.parent / name

    @staticmethod
    def zipped(files):
        """A file's content may come with its day in October 2026, as a pair."""
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as bundle:
            for name, content in files.items():
                content, day = content if isinstance(content, tuple) else (content, 1)
                entry = zipfile.ZipInfo(name, (2026, 10, day, 12, 0, 0))
                bundle.writestr(entry, content, zipfile.ZIP_DEFLATED)
        return data.getvalue()

    def download(self, files, roster=None, *options):
        """Grade these files as a zip, with a roster of this text."""
        source = self.results.parent / "download.zip"
        source.write_bytes(self.zipped(files))
        with_roster = ["--roster", self.write("roster.csv", roster)] if roster else []
        return self.grade(*with_roster, *options, source=source)

    def do(self, action, *words):
        return main(["assignment", action, str(self.results), *map(str, words)])

    def merge(self, text, *options, name="marks.csv"):
        return self.do("marks", self.write(name, text), *options)

    def mark_all(self, points=3):
        rows = [f"{s},{points}" for s, row in self.rows().items() if row["file"] and not row["q3"]]
        assert self.merge("\n".join(["student,q3", *rows])) == 0

    def obey(self, text, **placeholders):
        """Run the first command that a message quotes."""
        words = shlex.split(re.search("`svmlib (.*?)`", text)[1])
        assert main([placeholders.get(word, word) for word in words]) == 0

    def grades(self):
        """What the upload holds in its column of grades, for those with an ID from 1001 to 1009."""
        if not (self.results / "upload" / "grades.csv").exists():
            return {}
        header, *rows = csv.reader(io.StringIO(self.uploaded()[0]))
        at = next(i for i, title in enumerate(header) if re.match("master|Grade|Bewertung", title))
        ids = ((re.search(r"\b100\d\b", " ".join(row)), row[at]) for row in rows)
        return {found[0]: grade for found, grade in ids if found and grade}

    def column(self, name):
        return {student: row[name] for student, row in self.rows().items()}

    def feedback(self, student):
        return (self.results / self.rows()[student]["feedback"]).read_text("utf-8")

    def uploaded(self):
        """The text of the grades to upload, and the feedback by name."""
        pages, folder = {}, self.results / "upload"
        if (folder / "feedback.zip").exists():
            with zipfile.ZipFile(folder / "feedback.zip") as bundle:
                pages = {name: bundle.read(name).decode() for name in bundle.namelist()}
        return (folder / "grades.csv").read_bytes().decode().replace("\r\n", "\n"), pages

    def rows(self):
        with (self.results / "grades.csv").open(encoding="utf-8-sig", newline="") as table:
            return {row["student"]: row for row in csv.DictReader(table)}


@pytest.fixture
def course(built, tmp_path):
    return Course(built, tmp_path)


@pytest.fixture(scope="session")
def outcomes():
    return {}


@pytest.fixture
def remembered(monkeypatch, outcomes):
    """For tests of the bookkeeping: each notebook is really run, but only once a session."""

    def once(function):
        def run(conditions, *given):
            key = repr((function, conditions.assignment, given))
            if key not in outcomes:
                outcomes[key] = function(conditions, *given)
            return outcomes[key]

        return run

    monkeypatch.setattr(batch, "score", once(batch.score))
    monkeypatch.setattr(batch, "rehearse", once(batch.rehearse))
    monkeypatch.setattr(batch.similarity, "references", lambda *_: {})


@pytest.fixture
def runs(monkeypatch):
    """The IDs on which notebooks are run, in order."""
    ids, score = [], batch.score
    monkeypatch.setattr(batch, "score", lambda *given: ids.append(given[2]) or score(*given))
    return ids
