"""The instructor's decisions about single students. Grading again never undoes one."""

import re
from dataclasses import replace
from datetime import datetime
from typing import Any

from svmlib.course.gradebook import Gradebook
from svmlib.course.matching import Person, find_person, match
from svmlib.course.records import Attempt, LatePolicy, Override, Submission
from svmlib.course.submissions import hand_over
from svmlib.course.tables import read_number
from svmlib.course.totals import worth


def read_time(text: str) -> str:
    """A time as the platform shows it, in the course's own time zone. A date means its end."""
    try:
        time = datetime.fromisoformat(text if ":" in text else f"{text} 23:59")
    except ValueError:
        raise ValueError(f"Write the time {text!r} as in '2026-10-01 23:59'.") from None
    if time.tzinfo:
        raise ValueError(f"Leave the time zone out of {text!r}: downloads give local times.")
    return time.isoformat()


def override(book: Gradebook, student: str, name: str, points: str | None, reason: str) -> None:
    """Set the score of a question, or the total. With no ``points``, undo that."""
    people, most = match(book), worth(book)
    person, name = find_person(people, student), name.casefold()
    overrides = person.allowances.overrides
    if points is None:
        if not overrides.pop(name, None):
            raise ValueError(f"{person.label} has no override of {name}.")
    elif name not in most:
        raise ValueError(f"There is no {name!r} to override. Choose from {', '.join(most)}.")
    elif not read_number(points) <= most[name]:
        raise ValueError(f"The score {points!r} must be a number from 0 to {most[name]:g}.")
    elif not reason.strip():
        raise ValueError("Give a --reason. The student's feedback will show it.")
    else:
        work = person.attempt.work if person.attempt else ""
        overrides[name] = Override(read_number(points), most[name], reason.strip(), work)
    _tell_of_partners(book, person)
    _save_allowances(book, people)


def set_deadline(book: Gradebook, time: str, **terms: Any) -> None:
    """Of what lateness costs, whatever is None stays as it was."""
    given = {name: value for name, value in terms.items() if value is not None}
    policy = replace(book.settings.policy or LatePolicy(""), deadline=read_time(time), **given)
    book.settings.policy = policy
    book.notices.append(
        f"Each day begun after {policy.deadline[:16].replace('T', ' ')} costs {policy.percent:g}%, "
        f"up to {policy.most:g}%, with {policy.grace_minutes:g} minutes of grace."
    )


def extend(book: Gradebook, time: str | None, students: list[str]) -> None:
    """Give some students a later deadline of their own. With no ``time``, undo that."""
    if (policy := book.settings.policy) is None:
        raise ValueError(f"There is no deadline. Set one: {book.command('deadline', 'TIME')}")
    people, until = match(book), read_time(time) if time else ""
    if not students:
        raise ValueError("Name the students after the time.")
    if until and until <= policy.deadline:
        raise ValueError(f"{time} is no extension. Give a time after {policy.deadline}.")
    for person in [find_person(people, student) for student in students]:
        person.allowances.extension = until
        _tell_of_partners(book, person)
    _save_allowances(book, people)


def receive(book: Gradebook, time: str, students: list[str]) -> None:
    """Say when these students' work came in; or, with none named, all work of unknown time."""
    people, received = match(book), read_time(time)
    named = [find_person(people, student) for student in students]
    if absent := [person.label for person in named if not person.attempt]:
        raise ValueError(f"No notebook of {', '.join(absent)} is on record.")
    for person in named or people.values():
        if not ((attempt := person.attempt) and person.submission):
            continue
        if named:
            attempt.received = received
        elif not (attempt.submitted or attempt.received) and attempt.late is None:
            # A time for everybody must not make work late that is known to have come earlier.
            attempt.received = min(received, attempt.seen or received)
        book.save(person.submission)


def assign(book: Gradebook, file: str, student: str | None) -> None:
    """Say whose a file is, if anybody's. If it is theirs already, it is the one that counts."""
    people, (submission, attempt) = match(book), _find_file(book, file)
    person = None if student is None else find_person(people, student)
    if person and submission in person.submissions:
        for holder in person.submissions:
            for other in holder.attempts:
                other.chosen_among = [a.work for a in person.attempts if other is attempt]
            holder.credited = holder.credited or [person.label]
            book.save(holder)
        return
    if person and person.student is None:
        raise ValueError(f"{student!r} is not on the roster. Grade with a --roster that has them.")
    # An account, or one typed ID, that is nobody's yet goes as a whole. Otherwise only this file.
    is_owned = any(p.student and submission in p.submissions for p in people.values())
    is_one = submission.platform or len(submission.typed_ids) == 1
    if attempt and len(submission.attempts) > 1 and (is_owned or not is_one):
        attempt.chosen_among, parted = [], book.add(submission)
        hand_over(book, [attempt], submission, parted)
        submission = parted
    submission.assigned = person.label if person else ""
    submission.credited = [person.label] if person else []
    book.save(submission)


def _find_file(book: Gradebook, file: str) -> tuple[Submission, Attempt | None]:
    files = book.files()
    found = [entry for entry in files if entry[0] == file] or [
        entry for entry in files if re.search(rf"(^|/){re.escape(file)}(#\d+)?$", entry[0])
    ]
    if not found:
        raise ValueError(f"No file is called {file!r}. Give its path as grades.csv does.")
    if len(found) > 1:
        choices = [
            f"{name!r}" + (f", dated {a.seen or 'never'}, STUDENT_ID {a.typed_id!r}" if a else "")
            for name, _, a in found
        ]
        raise ValueError(
            "\n  ".join([f"{file!r} names {len(found)} files. Give one of:", *choices])
        )
    return found[0][1:]


def _save_allowances(book: Gradebook, people: dict[str, Person]) -> None:
    """Those that were made for work with no owner are from now on its owner's."""
    aliases = {alias for person in people.values() for alias in person.aliases}
    stored = {key: one for key, one in book.settings.allowances.items() if key not in aliases}
    stored |= {p.label if p.student else p.alias: p.allowances for p in people.values()}
    book.settings.allowances = {key: one for key, one in stored.items() if not one.is_empty}
    book.save_settings()


def _tell_of_partners(book: Gradebook, person: Person) -> None:
    if partners := [student.label for student in person.team if student.label != person.label]:
        book.notices.append(f"That is for {person.label} alone, and not {', '.join(partners)}.")
