"""SMO on one working set, compiled. It takes the same steps as `svmlib.solvers.smo`.

The variables are the signed βᵢ = αᵢyᵢ, each between lowᵢ and highᵢ, and `bias[i]` is the value of
b that would put point i on its margin.
"""

import numpy as np

from svmlib._compiled import compiled, in_either_precision
from svmlib.kernels.matrix import EPS

# An index fits in the last 12 bits of a score, so a working set can have 4096 members.
_INDEX = 2**12 - 1
_NOBODY = -(2**63)


@compiled()
def bias_bounds(
    beta: np.ndarray, low: np.ndarray, high: np.ndarray, bias: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """b ≥ biasᵢ wherever βᵢ can rise, and b ≤ biasᵢ wherever it can fall."""
    lower, upper = np.empty(len(beta)), np.empty(len(beta))
    for i in range(len(beta)):
        lower[i] = bias[i] if beta[i] < high[i] else -np.inf
        upper[i] = bias[i] if beta[i] > low[i] else np.inf
    return lower, upper


@compiled()
def tagged(score: float, index: int) -> int:
    """An integer that sorts as the score does, with the index in its last bits.

    Processors find the largest of many integers eight at a time, but its position only one at a
    time. This way the largest carries its position with it.
    """
    bits = np.float64(score).view(np.int64)
    return (int(bits if bits >= 0 else _NOBODY - bits) & ~_INDEX) | index


@compiled()
def choose_first(beta: np.ndarray, high: np.ndarray, bias: np.ndarray) -> int:
    """Of the variables that can rise, the one that asks for the largest bias."""
    best = _NOBODY
    for i in range(len(beta)):
        candidate = tagged(bias[i], i)
        best = max(best, candidate if beta[i] < high[i] else _NOBODY)
    return best & _INDEX


@compiled(inline="always")
def curvature(K_ii: float, K_jj: float, K_ij: float) -> float:
    """‖φ(xᵢ) − φ(xⱼ)‖², kept just above zero."""
    return max(K_ii + K_jj - 2 * K_ij, max(EPS * abs(K_ii), 1e-300))


@compiled(inline="always")
def choose_partner(
    i: int, K_i: np.ndarray, diagonal: np.ndarray, beta: np.ndarray, low: np.ndarray,
    bias: np.ndarray, tol: float,
) -> int:  # fmt: skip
    """The variable whose fall gains most as βᵢ rises, or −1 if no slope is steeper than tol."""
    best, steep = _NOBODY, 0
    bias_i, K_ii = bias[i], diagonal[i]
    for j in range(len(beta)):
        slope = bias_i - bias[j]
        gain = tagged(slope * slope / curvature(K_ii, diagonal[j], K_i[j]), j)
        can_fall = beta[j] > low[j]
        best = max(best, gain if can_fall & (slope > 0) else _NOBODY)
        steep += can_fall & (slope > tol)
    return best & _INDEX if steep else -1


@in_either_precision
def optimise(
    K: np.ndarray, beta: np.ndarray, low: np.ndarray, high: np.ndarray, bias: np.ndarray,
    tol: float, most_steps: int,
) -> int:  # fmt: skip
    """Improve beta and bias in place until no pair violates by more than tol; count the steps."""
    diagonal = np.array([np.float64(K[i, i]) for i in range(len(K))])
    for steps in range(most_steps):
        i = choose_first(beta, high, bias)
        j = choose_partner(i, K[i], diagonal, beta, low, bias, tol)
        if j < 0 or beta[i] == high[i]:
            return steps
        room_i, room_j = high[i] - beta[i], beta[j] - low[j]
        t = min((bias[i] - bias[j]) / curvature(diagonal[i], diagonal[j], K[i, j]), room_i, room_j)
        beta[i] = high[i] if t == room_i else beta[i] + t
        beta[j] = low[j] if t == room_j else beta[j] - t
        K_i, K_j = K[i], K[j]
        for k in range(len(bias)):
            bias[k] -= t * (np.float64(K_i[k]) - K_j[k])
    return most_steps
