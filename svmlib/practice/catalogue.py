"""Find an exercise by its name.

The exercise that the book labels ``ex-dual-three-points`` has the name "dual-three-points", and is
``three_points`` in ``chapters/dual.py``. It is a drill, a coding exercise, or the list of answers
to an exercise whose numbers are fixed in the chapter's text.
"""

import pkgutil
from importlib import import_module

from svmlib.practice import chapters
from svmlib.practice.answers import Answer
from svmlib.practice.coding import Coding
from svmlib.practice.drills import Drill

Exercise = Drill | Coding | list[Answer]

#: The words that each chapter uses in its labels, in the order of its pages.
CHAPTERS = {
    1: ("margin",),
    2: ("primal",),
    3: ("kkt",),
    4: ("dual",),
    5: ("soft",),
    6: ("kernels",),
    7: ("mercer",),
    8: ("ridge",),
    9: ("mean",),
    10: ("selection",),
    11: ("structured", "series", "graphs", "images"),
    12: ("smo",),
    13: ("beyond",),
    14: ("unsup",),
    15: ("large",),
    16: ("rkhs",),
    17: ("risk",),
    18: ("learning",),
    19: ("embedding",),
    20: ("gradient",),
}


def _is_exercise(value: object) -> bool:
    if isinstance(value, list):
        return bool(value) and all(isinstance(item, Answer) for item in value)
    return isinstance(value, Drill | Coding)


def words() -> list[str]:
    """The word that each chapter uses in its labels."""
    found = pkgutil.iter_modules(chapters.__path__)
    return [module.name for module in found if not module.name.startswith("_")]


def exercises_of(word: str) -> dict[str, Exercise]:
    if word not in words():
        return {}
    members = vars(import_module(f"{chapters.__name__}.{word}")).items()
    return {f"{word}-{key.replace('_', '-')}": item for key, item in members if _is_exercise(item)}


def drills_of(chapter: int) -> dict[str, Drill]:
    found = (pair for word in CHAPTERS[chapter] for pair in exercises_of(word).items())
    return {name: item for name, item in found if isinstance(item, Drill)}


def lookup(name: str) -> Exercise | None:
    return exercises_of(name.partition("-")[0]).get(name)


def find(name: str) -> Exercise:
    known = exercises_of(name.partition("-")[0])
    if name not in known:
        choices = ", ".join(known or (f"{word}-…" for word in words()))
        raise ValueError(f"There is no exercise {name!r}. Try one of: {choices}.")
    return known[name]
