"""Timing, memory and Markdown tables, for every benchmark."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

Result = TypeVar("Result")

# A quick call is repeated for this many seconds, or this many times, whichever comes first.
_SECONDS, _REPEATS = 0.5, 15
# Only a call that takes more seconds than this is timed just once.
_SLOW = 3
_TURNS = 3
# Kept in the environment, so that new processes inherit it.
_ONE_CORE = "SVMLIB_BENCH_ONE_CORE"


def use_one_core() -> None:
    """From now on give every library one thread, and count processor time, not elapsed time."""
    os.environ.update(dict.fromkeys([_ONE_CORE, "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1"))


def on_one_core() -> bool:
    return _ONE_CORE in os.environ


def clock() -> float:
    return time.process_time() if on_one_core() else time.perf_counter()


def settle() -> None:
    """Wait for the last library's threads, which spin for a while before giving up their cores."""
    time.sleep(0.15)


def timed(call: Callable[[], Result]) -> tuple[float, Result]:
    """The shortest time that the call takes in seconds, and what it returned."""
    settle()
    times: list[float] = []
    while len(times) < _REPEATS and sum(times) < (_SECONDS if len(times) > 1 else _SLOW):
        start = clock()
        result = call()
        times.append(clock() - start)
    return min(times), result


def best_time(call: Callable[[], Any]) -> float:
    """The shortest time that the call takes, in seconds."""
    return timed(call)[0]


def best_times(calls: Sequence[Callable[[], Any]]) -> list[float]:
    """The same for several calls, which take turns, as a shared machine's speed comes and goes."""
    times = [best_time(call) for call in calls]
    for _ in range(_TURNS - 1):
        times = [
            t if t > _SLOW else min(t, best_time(c)) for t, c in zip(times, calls, strict=True)
        ]
    return times


def figure(value: float) -> str:
    """Three significant digits at most, with no exponent."""
    return f"{value:,.0f}" if value >= 100 else f"{float(f'{value:.3g}'):f}".rstrip("0").rstrip(".")


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print a Markdown table, each row as soon as it is ready."""
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        cells = [figure(c) if isinstance(c, float) else "–" if c is None else str(c) for c in row]
        print("| " + " | ".join(cells) + " |", flush=True)
    print()


def peak_megabytes() -> float:
    """The most memory that this process has held so far. It needs Linux or macOS."""
    if sys.platform == "linux":  # there, getrusage would include the parent's peak
        with open("/proc/self/status") as status:
            return next(int(line.split()[1]) for line in status if "VmHWM" in line) / 2**10
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def in_new_process(function: Callable[..., Any], *arguments: Any, **variables: str) -> Any:
    """Call a module's function in a fresh interpreter, with extra environment variables."""
    call = f"{function.__name__}(*{arguments!r})"
    code = f"import json; from {function.__module__} import *; print(json.dumps({call}))"
    output = subprocess.check_output([sys.executable, "-c", code], env=os.environ | variables)
    return json.loads(output.splitlines()[-1])
