"""Moving all the free variables at once, for when SMO zigzags.

With a large C the dual is a long, narrow valley, which steps of two variables cross thousands of
times. But while no variable meets a bound the problem is only a linear system, and Newton's step
goes straight to its solution.
"""

import numpy as np
from scipy.linalg import lapack

from svmlib._compiled import compiled
from svmlib.solvers.cache import combine_rows, submatrix

# Added to the diagonal, so that a flat direction gets a long step and not an infinite one. It must
# outweigh the rounding errors in K.
_RIDGE = {"float64": 1e-10, "float32": 1e-5}


def cost_in_steps(free: int, variables: int) -> float:
    """Roughly how many steps of SMO take as long as one call of `newton`."""
    return (free**3 / 20 + 20 * free**2 + 1e5) / (variables + 100)


def newton(
    K: np.ndarray, beta: np.ndarray, low: np.ndarray, high: np.ndarray, bias: np.ndarray
) -> None:
    """Improve the free variables of `beta` in place, and keep `bias` up to date."""
    free = np.flatnonzero((low < beta) & (beta < high))
    if len(free) < 2:
        return
    K_free = submatrix(K, free, free).astype(float, copy=False)
    factor, failed = lapack.dpotrf(_with_ridge(K_free, _RIDGE[K.dtype.name]).T, overwrite_a=True)
    if failed:
        return
    inverse = _mirrored(lapack.dpotri(factor, overwrite_c=True)[0].T)
    moved = beta[free]
    _walk(K_free, inverse, moved, low[free], high[free], bias[free])
    bias -= combine_rows(K, free, moved - beta[free])
    beta[free] = moved


@compiled()
def _with_ridge(K: np.ndarray, ridge: float) -> np.ndarray:
    raised = K.copy()
    for i in range(len(K)):
        raised[i, i] += ridge * K[i, i]
    return raised


@compiled()
def _mirrored(half: np.ndarray) -> np.ndarray:
    """Complete a symmetric matrix from its lower triangle, in place."""
    for i in range(len(half)):
        for j in range(i):
            half[j, i] = half[i, j]
    return half


@compiled()
def _balance(v: np.ndarray, moving: np.ndarray) -> None:
    """Make v sum to zero over the moving variables, and vanish elsewhere."""
    total = count = 0.0
    for i in range(len(v)):
        total, count = total + v[i] * moving[i], count + moving[i]
    for i in range(len(v)):
        v[i] = (v[i] - total / count) * moving[i]


@compiled()
def _forbid(P: np.ndarray, Pa: np.ndarray, aPa: float) -> None:
    """If P @ bias is Newton's step, change P so that the step d also has a·d = 0."""
    for i in range(len(P)):
        row, share = P[i], Pa[i] / aPa
        for j in range(len(row)):
            row[j] -= share * Pa[j]


@compiled()
def _walk(
    K: np.ndarray, P: np.ndarray, beta: np.ndarray, low: np.ndarray, high: np.ndarray,
    bias: np.ndarray,
) -> None:  # fmt: skip
    """Take Newton steps, given P ≈ K⁻¹, fixing each variable that meets a bound on the way.

    The length of a step comes from K itself, so an inexact P can waste time but do no harm.
    """
    moving = np.ones(len(K))
    P1 = P @ moving
    _forbid(P, P1, P1.sum())  # Σβ must not change
    for _ in range(len(K) - 1):
        _balance(bias, moving)
        d = P @ bias
        _balance(d, moving)
        Kd = K @ d
        slope, curvature, reach, blocker = 0.0, 0.0, np.inf, 0
        for i in range(len(K)):
            slope += bias[i] * d[i]
            curvature += d[i] * Kd[i]
            room = ((high[i] if d[i] > 0 else low[i]) - beta[i]) / d[i]
            if d[i] != 0 and room < reach:
                reach, blocker = room, i
        t = min(slope / curvature, reach) if curvature > 0 else reach
        if not (slope > 0 and t < np.inf):
            return
        for i in range(len(K)):
            beta[i] = min(max(beta[i] + t * d[i], low[i]), high[i])
            bias[i] -= t * Kd[i]
        if t == reach:
            beta[blocker], moving[blocker] = high[blocker] if d[blocker] > 0 else low[blocker], 0
            _forbid(P, P[blocker].copy(), P[blocker, blocker])
        else:
            return
