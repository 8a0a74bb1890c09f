"""``svmlib quiz``. It imports what it needs as it runs, so that ``--help`` is instant."""

import argparse
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

from svmlib.course.cli import positive, say
from svmlib.course.ranges import read_range

_SUMMARY = "Make a quiz for Moodle and Canvas, and a printed exam with its key, from the drills."
_MOST_VERSIONS, _MOST_VARIANTS, _LONGEST_TEXT = 26, 200, 200


def add_command(commands: Any) -> None:
    command = commands.add_parser("quiz", help="make a quiz and an exam", description=_SUMMARY)
    command.set_defaults(action=_quiz)
    add = command.add_mutually_exclusive_group(required=True).add_argument
    add("--out", type=Path, metavar="DIR", help="a private folder for this quiz alone")
    add("--list", action="store_true", dest="listing", help="only list the questions")

    add = command.add_argument_group("which questions").add_argument
    several = {"nargs": "+", "action": "extend", "default": []}
    numbers = {"type": _numbers, "action": "extend", "default": []}
    add("--chapters", **numbers, metavar="1-5,8", help="these chapters' drills")
    add("--stars", **numbers, metavar="1-2", help="only those of this difficulty")
    add("--minutes", type=_up_to(6000), metavar="N", help="only as many as fit in this time")
    add("--questions", **several, metavar="NAME", help="these drills in any case")
    add("--without", **several, metavar="NAME", help="never these")
    add("--drills", type=Path, **several, metavar="FILE", help="your own drills, in a .py file")

    add = command.add_argument_group("the paper").add_argument
    add("--title", type=_line, default="Quiz", help="as students see it")
    add("--seed", type=_line, help="any text; keep it secret (default: one is drawn)")
    text = "of the printed exam (default 2)"
    add("--versions", type=_up_to(_MOST_VERSIONS), default=2, metavar="N", help=text)
    text = "of each question on Moodle and Canvas (default 20)"
    add("--variants", type=_up_to(_MOST_VARIANTS), default=20, metavar="N", help=text)
    add("--avoid", type=Path, **several, metavar="DIR", help="repeat nothing of these quizzes")


def _numbers(text: str) -> list[int]:
    spans = [read_range(piece) for piece in text.split(",")]
    if not all(spans):
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of numbers like 1-3,5")
    return sorted({number for span in spans for number in span})


def _up_to(most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if positive(text) > most:
            raise argparse.ArgumentTypeError(f"{text} is more than the limit of {most}")
        return int(text)

    return read


def _line(text: str) -> str:
    line = " ".join(text.split())
    if not (0 < len(line) <= _LONGEST_TEXT and line.isprintable()):
        raise argparse.ArgumentTypeError(f"give from 1 to {_LONGEST_TEXT} printable characters")
    return line


def _quiz(
    out: Path | None,
    listing: bool,
    title: str,
    seed: str | None,
    versions: int,
    variants: int,
    avoid: list[Path],
    **wanted: Any,
) -> None:
    from svmlib.quiz import files, selection
    from svmlib.quiz.variants import draw

    if not listing and not any(wanted.values()):
        raise ValueError("Choose questions, as with --chapters 1-5. --list shows them all.")
    given, seed = seed, seed or secrets.token_hex(12)
    entries = selection.select(seed, **wanted)
    lines = selection.table(entries)
    minutes = sum(entry.drill.minutes for entry in entries)
    if minutes < (wanted["minutes"] or 0):
        lines.append(f"No choice of these drills comes nearer to {wanted['minutes']} minutes.")
    if out is None:
        if wanted["minutes"] and not given:
            lines.append(f"For this choice again, add --seed {seed}")
        say(*lines)
        return

    quiz = draw(title, seed, entries, versions, variants, files.used_in(avoid))
    options = {"title": title, "versions": versions, "variants": variants, "avoid": avoid, **wanted}
    written, notices = files.write(quiz, out, options)
    if given and len(given) < 12:
        notices.append("A seed this short can be guessed. For marks, leave out --seed.")
    say(*lines, "", *quiz.notices, *notices)
    say(f"Wrote {', '.join(written)} in {out}. The seed is {seed}, and {files.RECORD} keeps it.")
    say("Students may see exam.html, and none of the other files.")
