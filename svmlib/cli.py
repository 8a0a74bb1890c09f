"""The command ``svmlib``, which is ``svmlib assignment`` and ``svmlib quiz``."""

import argparse
import signal
import sys
from collections.abc import Sequence

from svmlib._extras import require
from svmlib.course import cli as assignment
from svmlib.quiz import cli as quiz


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="svmlib", description="Tools for teaching from the book.")
    commands = parser.add_subparsers(required=True)
    assignment.add_command(commands)
    quiz.add_command(commands)
    arguments = vars(parser.parse_args(argv))
    action = arguments.pop("action")
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        require("course")
        action(**arguments)
    except (ImportError, OSError, ValueError) as error:
        lines = map(assignment.printable, str(error).split("\n"))
        print("svmlib:", "\n".join(lines), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. Run the same command again to go on from here.", file=sys.stderr)
        return 130
    finally:
        signal.signal(signal.SIGTERM, previous)
    return 0
