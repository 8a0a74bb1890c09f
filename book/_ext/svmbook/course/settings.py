"""Read a course's settings, and name the line of any mistake. docs/course.md has the format.

The file is read as YAML's nodes and not as its values, which would lose their lines, let a repeated
key replace the first in silence, and take 010 for eight.
"""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import NoReturn

import yaml
from sphinx.errors import SphinxError

from svmlib.course.ranges import read_range

FILE = "lectures/course.yml"
FORMAT = 1
LARGEST_FILE = 100_000
# Noon in Greenwich is the first moment at which a day has begun in every time zone.
RELEASE_TIME = time(12, tzinfo=UTC)
_KEY = re.compile(r"\b(solutions|title|date|chapters|assignments|note):", re.IGNORECASE)


class SettingsError(SphinxError):
    category = "The course's settings have a mistake"


@dataclass(frozen=True)
class Entry:
    """A week, a lecture or an exam."""

    title: str
    day: date | None
    note: str
    chapters: list[int]
    assignments: dict[str, str]  # each master's name, and its title


@dataclass(frozen=True)
class Course:
    name: str
    schedule: list[Entry]
    pages: dict[int, list[str]]  # of every chapter of the book
    decks: frozenset[str]
    releases: dict[int, date | None]  # None is never
    held: frozenset[int]  # the chapters whose release is still to come

    @property
    def chapters(self) -> list[int]:
        return list(dict.fromkeys(number for entry in self.schedule for number in entry.chapters))

    def holds(self, page: str) -> bool:
        return chapter_of(page) in self.held


def chapter_of(page: str) -> int | None:
    match = re.match(r"book/(\d+)", page)
    return int(match[1]) if match else None


def _refuse(node: yaml.Node | yaml.Token, fault: str) -> NoReturn:
    raise SettingsError(f"{node.start_mark.name}, line {node.start_mark.line + 1}: {fault}")


def _text(node: yaml.Node | None, what: str) -> str:
    if node is not None and not isinstance(node, yaml.ScalarNode):
        _refuse(node, f"{what} must be plain text. If it holds a colon or a bracket, quote it.")
    if node and node.end_mark.line > node.start_mark.line and (key := _KEY.search(node.value)):
        _refuse(node, f"{what} has taken in '{key[0]}' from a later line. Mend that line's indent.")
    return " ".join(node.value.split()) if node else ""


def _pairs(node: yaml.Node, what: str) -> list[tuple[yaml.Node, yaml.Node]]:
    if not isinstance(node, yaml.MappingNode):
        _refuse(
            node, f"{what} must be lines of the form 'key: value', with a space after the colon."
        )
    return node.value


def _fields(node: yaml.Node, what: str, needed: str, optional: str) -> dict[str, yaml.Node]:
    known, fields = f"{needed} {optional}".split(), {}
    for key, value in _pairs(node, what):
        name = _text(key, "a key").lower()
        if name not in known:
            _refuse(key, f"{what} cannot have '{key.value}'. Its keys are {', '.join(known)}.")
        if name in fields:
            _refuse(key, f"'{name}' is given twice.")
        fields[name] = value
    for name in needed.split():
        if name not in fields or not fields[name].value:
            _refuse(fields.get(name, node), f"{what} needs '{name}'.")
    return {name: value for name, value in fields.items() if value.value or name == "solutions"}


def _items(node: yaml.Node | None, what: str) -> list[str]:
    """A list, whether it is written as YAML's or with commas."""
    parts = node.value if isinstance(node, yaml.SequenceNode) else [node]
    text = ",".join(_text(part, what) for part in parts)
    return [item.strip() for item in re.split("[,;]", text) if item.strip()]


def _chapters(node: yaml.Node, known: dict[int, list[str]]) -> list[int]:
    numbers: list[int] = []
    for item in _items(node, "a chapter") or [""]:
        if not (span := read_range(item)):
            _refuse(node, f"'{item}' is neither a chapter's number nor a range such as 1-3.")
        if unknown := set(span) - set(known):
            _refuse(node, f"there is no chapter {max(unknown)}. They go from 1 to {max(known)}.")
        numbers += span
    return numbers


def _assignments(node: yaml.Node, root: Path) -> dict[str, str]:
    from svmlib.course.master import read_master

    masters, chosen = sorted(root.glob("lectures/assignments/[0-9]*.md")), {}
    for item in _items(node, "an assignment"):
        wanted = item.lower().removesuffix(".md").lstrip("0")
        found = [m for m in masters if f"{m.stem}-".lower().lstrip("0").startswith(f"{wanted}-")]
        if len(found) != 1:
            choices = ", ".join(master.stem for master in found or masters)
            _refuse(node, f"'{item}' does not name one assignment. Choose from {choices}.")
        chosen[found[0].stem] = read_master(found[0]).assignment.title
    return chosen


def _date(node: yaml.Node, otherwise: str = "") -> date:
    text = _text(node, "a date")
    with suppress(ValueError):
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text):  # the one form that tools/release.sh finds
            return date.fromisoformat(text)
    _refuse(node, f"'{text}' is not a date. Write year-month-day, as in 2027-02-28{otherwise}.")


def _entry(node: yaml.Node, root: Path, pages: dict[int, list[str]]) -> Entry:
    given = _fields(node, "an entry of the schedule", "title", "date chapters assignments note")
    if given["title"].end_mark.line > given["title"].start_mark.line:
        _refuse(given["title"], "a title must be one line. Does the next lack its colon?")
    return Entry(
        _text(given["title"], "the title"),
        _date(given["date"]) if "date" in given else None,
        _text(given.get("note"), "the note"),
        _chapters(given["chapters"], pages) if "chapters" in given else [],
        _assignments(given["assignments"], root) if "assignments" in given else {},
    )


def _releases(node: yaml.Node, pages: dict[int, list[str]], start: date) -> dict[int, date | None]:
    releases: dict[int, date | None] = {}
    for key, value in _pairs(node, "solutions"):
        day = None if _text(value, "a date").lower() == "never" else _date(value, ", or never")
        if day and day < start:  # as a rule, last year's date
            _refuse(value, f"{day} is before the schedule begins, on {start}.")
        for number in _chapters(key, pages):
            if number in releases:
                _refuse(key, f"chapter {number} has two dates for its solutions.")
            releases[number] = day
    return releases


def read(path: Path, root: Path, now: datetime) -> Course:
    """The course in this file, for the book in the folder `root`."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise SettingsError(f"{path} is over {LARGEST_FILE:,} bytes, which no schedule needs.")
        with path.open("rb") as file:
            top = yaml.compose(file, yaml.SafeLoader)
            file.seek(0)
            for token in yaml.scan(file):
                if isinstance(token, yaml.AnchorToken | yaml.TagToken):
                    _refuse(token, "put text that begins with & or ! in quotes.")
    except (OSError, yaml.YAMLError) as error:
        raise SettingsError(f"{path} cannot be read: {error}") from None
    if top is None:
        raise SettingsError(f"{path} is empty. Start from a file in lectures/courses.")
    for key, value in _pairs(top, "the file"):
        if _text(key, "a key").lower() == "format" and value.value != str(FORMAT):
            _refuse(value, f"this book reads format {FORMAT} only. A later one needs a newer book.")
    given = _fields(top, "the file", "format name schedule", "solutions")
    if not isinstance(given["schedule"], yaml.SequenceNode):
        _refuse(given["schedule"], "each entry of the schedule must begin with '- title:'.")

    pages: dict[int, list[str]] = {}
    for page in sorted(f"book/{file.stem}" for file in root.glob("book/[0-9]*.md")):
        pages.setdefault(chapter_of(page) or 0, []).append(page)
    schedule = [_entry(node, root, pages) for node in given["schedule"].value]
    start = min((entry.day for entry in schedule if entry.day), default=date.min)
    releases = _releases(given["solutions"], pages, start) if "solutions" in given else {}
    held = (
        n for n, day in releases.items() if not day or now < datetime.combine(day, RELEASE_TIME)
    )
    decks = frozenset(file.stem for file in root.glob("lectures/slides/[0-9]*.md"))
    return Course(
        _text(given["name"], "the name"), schedule, pages, decks, releases, frozenset(held)
    )


def load(root: Path) -> Course | None:
    """The course that BOOK_COURSE names, or else the usual file's. An empty value means none."""
    present = (root / FILE).exists()
    name = os.environ.get("BOOK_COURSE", FILE * present)
    if not name and not present:
        # Passing over a misnamed file would publish the solutions that it holds back.
        for path in (*root.glob("*"), *root.glob("lectures/*"), *root.glob("lectures/courses/*")):
            if re.fullmatch(r"course\.ya?ml(\.\w+)?", path.name.lower()):
                raise SettingsError(f"Rename {path.relative_to(root).as_posix()} to {FILE}.")
    return read(root / name, root, datetime.now(UTC)) if name else None
