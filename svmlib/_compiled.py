"""Compiling loops with numba. Import this only where it is needed, as numba is slow to load.

numba compiles a function anew for each kind of array, and two processes that save different
versions at once can mix them up in its cache. So a compiled function only ever sees one kind.
"""

from collections.abc import Callable
from functools import cache, wraps
from types import FunctionType
from typing import Any

import numpy as np
from numba import njit

# "contract" fuses a·b + c into one instruction. Infinities and NaN keep their meaning.
OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}}


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """A decorator that compiles a function on first use, and keeps the result on disk if it can."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, **OPTIONS | options)(function)
        except RuntimeError:  # numba found no folder that it may write to
            return njit(**OPTIONS | options)(function)

    return decorate


def in_either_precision(function: Callable[..., Any]) -> Any:
    """`compiled`, under a name of its own for each precision that the first argument may have."""

    @cache
    def version(precision: np.dtype) -> Any:
        copy = FunctionType(function.__code__, function.__globals__)
        copy.__qualname__ += f"_{precision}"
        return compiled()(copy)

    return wraps(function)(lambda first, *rest: version(first.dtype)(first, *rest))
