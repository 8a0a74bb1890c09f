"""The loops over a block's entries, written so that numba turns them into vector instructions."""

import math
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numba import types
from numba.extending import overload, register_jitable

from svmlib._compiled import OPTIONS, compiled, in_either_precision

# ln 2 in two parts. The first ends in zeros, so that its whole multiples are exact.
_LN2_HEAD, _LN2_TAIL = 355 / 512, -2.1219444005469057e-4
# Expanding ‖u − v‖² loses as many digits as ‖u‖² has. Past ‖u‖²/2 = _FAR that is too many, for
# all but negligible kernel values.
_FAR, _NEGLIGIBLE = 100.0, -20.0
# This many points stay in the nearest cache while all the others pass by.
_STRIP = 384


def read_only(array: np.ndarray) -> np.ndarray:
    """The one kind of array that these loops take, however a caller's data were stored."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def exp(x: Any) -> Any:
    """eˣ for x ≤ 0, in the precision of x. In a compiled loop, `_exp` stands in for it."""
    return np.exp(x)


@overload(exp, jit_options=cast(Any, OPTIONS))
def _exp(x: Any) -> Callable[[Any], Any]:
    """eˣ as 2ⁿ·eʳ with |r| ≤ ½ ln 2, where a few terms of Taylor's series give eʳ.

    The system's exp takes one number at a time, and is ten times slower when it underflows,
    as most values of a narrow Gaussian do.
    """
    # The types, the series' degree, and the x below which the result is 0. In single precision that
    # is well short of underflow, as arithmetic near it is slow, and only a solver wants the values.
    precisions: dict[Any, tuple[Any, Any, int, int]] = {
        types.float64: (np.float64, np.int64, 12, -708),
        types.float32: (np.float32, np.int32, 7, -40),
    }
    Float, Integer, degree, least = precisions[x]
    taylor = tuple(Float(1 / math.factorial(n)) for n in range(degree + 1))
    bits = np.finfo(Float).nmant
    # Adding this rounds to a whole number n, and leaves the exponent of 2ⁿ in the last bits.
    rounder = Float(1.5 * 2**bits + np.finfo(Float).maxexp - 1)

    def series(x: Any) -> Any:
        rounded = x * Float(1 / math.log(2)) + rounder
        n = rounded - rounder
        r = x - n * Float(_LN2_HEAD) - n * Float(_LN2_TAIL)
        total = taylor[degree]
        for k in range(degree - 1, -1, -1):
            total = total * r + taylor[k]
        two_to_n = Integer(Float(rounded).view(Integer) << bits).view(Float)
        return total * two_to_n if x > Float(least) else Float(0)

    return series


@compiled(inline="always")
def _add_squared_distances(square: np.ndarray, A: np.ndarray, i: int, columns: np.ndarray) -> None:
    """Add ‖A[i] − b‖² for each column b of `columns`."""
    # Each pass over `square` costs more than its arithmetic, so it takes two coordinates.
    for k in range(1, len(columns), 2):
        a1, a2, b1, b2 = A[i, k - 1], A[i, k], columns[k - 1], columns[k]
        for j in range(len(square)):
            square[j] += (a1 - b1[j]) ** 2 + (a2 - b2[j]) ** 2
    if len(columns) % 2:
        a, b = A[i, -1], columns[-1]
        for j in range(len(square)):
            square[j] += (a - b[j]) ** 2


@in_either_precision
def gaussian_from_differences(A: np.ndarray, columns: np.ndarray, gamma: float) -> np.ndarray:
    """exp(−γ‖a − b‖²) for each row a of A and each column b of `columns`."""
    K = np.empty((len(A), columns.shape[1]), A.dtype)
    square, factor = np.zeros(columns.shape[1], A.dtype), A.dtype.type(-gamma)
    for i in range(len(A)):
        _add_squared_distances(square, A, i, columns)
        row = K[i]
        for j in range(len(row)):
            row[j], square[j] = exp(factor * square[j]), 0.0
    return K


@in_either_precision
def sum_of_gaussians(
    A: np.ndarray, coef: np.ndarray, B: np.ndarray, gamma: float, reach: float
) -> np.ndarray:
    """Σᵢ coefᵢ exp(−γ‖Aᵢ − b‖²) for each row b of B, without the Aᵢ out of its strip's reach."""
    totals, factor = np.zeros(len(B)), A.dtype.type(-gamma)
    for start in range(0, len(B), _STRIP):
        columns, total = B[start : start + _STRIP].T.copy(), totals[start : start + _STRIP]
        square = np.zeros(len(total), A.dtype)
        for i in np.flatnonzero(_squared_distances_to_box(A, columns) <= reach**2):
            _add_squared_distances(square, A, i, columns)
            for j in range(len(total)):
                square[j] = exp(factor * square[j])
            weight = coef[i]  # the sum has a loop of its own, as it is always in double precision
            for j in range(len(total)):
                total[j], square[j] = total[j] + weight * square[j], 0.0
    return totals


@compiled()
def weighted_sum(coef: np.ndarray, K: np.ndarray) -> np.ndarray:
    """coef @ K for a single-precision K, added up in double precision."""
    total = np.zeros(K.shape[1])
    for i in range(len(K)):
        weight, row = coef[i], K[i]
        for j in range(len(total)):
            total[j] += weight * row[j]
    return total


@compiled(inline="always")
def _squared_distances_to_box(A: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """From each row of A to the smallest box that holds the columns."""
    squares = np.zeros(len(A))
    for k in range(len(columns)):
        low = high = columns[k, 0]
        for j in range(columns.shape[1]):
            low, high = min(low, columns[k, j]), max(high, columns[k, j])
        for i in range(len(A)):
            squares[i] += max(low - A[i, k], A[i, k] - high, 0.0) ** 2
    return squares


@in_either_precision
def gaussian_from_products(K: np.ndarray, U: np.ndarray, V: np.ndarray) -> None:
    """Turn each u·v in K into exp(−½‖u − v‖²). The last columns of U and V hold ½‖u‖², ½‖v‖²."""
    half_v = V[:, -1].copy()
    for i in range(len(K)):
        row, half_u = K[i], U[i, -1]
        for j in range(len(row)):
            row[j] = exp(row[j] - (half_u + half_v[j]))
        if half_u > _FAR:
            for j in range(len(row)):
                if row[j] > math.exp(_NEGLIGIBLE):
                    row[j] = exp(-_squared_distance(U[i, :-1], V[j, :-1]) / 2)


@compiled()
def gaussian_from_squares(K: np.ndarray, squares_u: np.ndarray, squares_v: np.ndarray) -> None:
    """The same, given each ‖u‖² and ‖v‖², for points so near the origin that few digits cancel."""
    for i in range(len(K)):
        row, square_u = K[i], squares_u[i]
        for j in range(len(row)):
            row[j] = exp(row[j] - (square_u + squares_v[j]) / 2)


@register_jitable(**OPTIONS | {"fastmath": {"contract", "reassoc"}})
def _squared_distance(u: np.ndarray, v: np.ndarray) -> float:
    total = 0.0
    for k in range(len(u)):
        total += (u[k] - v[k]) ** 2
    return total


@compiled()
def polynomial_from_products(K: np.ndarray, scale: float, offset: float, degree: int) -> None:
    """Turn each x·z in K into (scale · x·z + offset)^degree."""
    base = np.empty(K.shape[1])
    for i in range(len(K)):
        row = K[i]
        for j in range(len(row)):
            base[j] = row[j] = scale * row[j] + offset
        for _ in range(degree - 1):
            for j in range(len(row)):
                row[j] *= base[j]


@compiled()
def sparse_products(
    starts: np.ndarray, features: np.ndarray, values: np.ndarray,
    first: np.ndarray, holders: np.ndarray, theirs: np.ndarray, width: int,
) -> np.ndarray:  # fmt: skip
    """A @ Bᵀ as a dense matrix, from the CSR arrays of A and of Bᵀ.

    Each non-zero of A meets only the points of B that have the same feature.
    """
    K = np.zeros((len(starts) - 1, width))
    for i in range(len(K)):
        row = K[i]
        for p in range(starts[i], starts[i + 1]):
            k, value = features[p], values[p]
            for q in range(first[k], first[k + 1]):
                row[holders[q]] += value * theirs[q]
    return K
