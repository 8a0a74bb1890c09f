"""The short way to an exact answer, for a small problem with nothing delicate about it.

Once SMO has found which variables are free, Newton's step puts them on their margins to the last
digits. The general method of `svmlib.solvers.finish` does the same with safeguards, and those take
longer than the solving did. So we try without them, and give up at the first sign of trouble.
"""

from typing import NamedTuple

import numpy as np

from svmlib.problem import EPS, DualProblem, Solution
from svmlib.solvers.fast.inner import optimise
from svmlib.solvers.fast.newton import newton
from svmlib.solvers.fast.rows import SMALL, StoredRows, combine_rows
from svmlib.solvers.fast.state import State
from svmlib.solvers.finish import harmless_rounding
from svmlib.tiles.compiled import compiled

# The sizes of Σ|βⱼKᵢⱼ|, in units of the targets, that we take on. With less, f is lost in rounding
# beside the targets. With more, rounding in f passes 1e-11.
_LEAST, _MOST = 0.1, 4e4
# With more free variables than this, the safeguards are a small part of the cost.
_FEW_FREE = 200
# A multiplier this near a bound, beside the largest, may be kept off it only by rounding.
_DOUBTFUL = 1e-9
_ROUNDS = 4


class Review(NamedTuple):
    """A state, summed up."""

    #: The least b and the greatest that the variables allow. At the optimum, floor ≤ ceiling.
    floor: float
    ceiling: float
    #: A bound on every Σ|βⱼKᵢⱼ|, and so on the rounding error in f.
    size: float
    free: int
    #: The least distance from a free variable to a bound, as a share of the largest variable.
    clearance: float

    @property
    def b(self) -> float:
        """The middle of the biases that the variables allow."""
        return (self.floor + self.ceiling) / 2

    def meets(self, tol: float) -> bool:
        """Whether the KKT conditions hold at `b` to within tol, beyond the doubt of rounding."""
        violation = self.floor - self.ceiling  # −∞ if b is unbounded on one side
        return -np.inf < violation <= tol and EPS * self.size < harmless_rounding(tol)


def review(state: State, K: np.ndarray, targets: np.ndarray) -> Review:
    """Compute the state's biases afresh, free of the error that many small updates gather."""
    state.bias = targets - combine_rows(K, np.arange(len(K)), state.beta)
    return Review(*_review(K, state.beta, state.low, state.high, state.bias))


def polish(state: State, K: np.ndarray, targets: np.ndarray) -> Review | None:
    """Improve a nearly optimal state in place until only rounding error is left, or give up."""
    unit = float(np.abs(targets).max())
    now = Review(*_review(K, state.beta, state.low, state.high, state.bias))
    # Where every target is 0, as for one class, the bias sets the scale of f.
    most = _MOST * (unit or max(1, abs(now.ceiling)))
    if not (_LEAST * unit <= now.size <= most and now.free <= _FEW_FREE):
        return None
    for _ in range(_ROUNDS):
        newton(K, state, repeats=3)
        now = review(state, K, targets)
        if (violation := now.floor - now.ceiling) <= 2 * EPS * (now.size + unit):
            return now if now.clearance > _DOUBTFUL else None
        optimise(K, state.beta, state.low, state.high, state.bias, violation / 100, len(K))
    return None


def polished(problem: DualProblem, solution: Solution, tol: float = 1e-3) -> Solution | None:
    """The optimum, from the fast solver's answer, or None if this way does not suit or fails."""
    if solution.values is None or not (problem.is_stored and problem.size <= SMALL):
        return None
    state = State.within(problem.signs, problem.upper, problem.targets - solution.values)
    state.beta[:] = problem.signs * solution.alpha
    K = StoredRows(problem.point_gram, problem.rows).block(np.arange(problem.size))
    if not (now := polish(state, K, problem.targets)):
        return None
    values, b = problem.targets - state.bias, now.b if now.meets(tol) else None
    return Solution(np.abs(state.beta), solution.iterations, True, values, b=b)


@compiled
def _review(
    K: np.ndarray, beta: np.ndarray, low: np.ndarray, high: np.ndarray, bias: np.ndarray
) -> tuple[float, float, float, int, float]:
    floor, ceiling, nearest = -np.inf, np.inf, np.inf
    longest = total = largest = 0.0
    free = 0
    for i in range(len(K)):
        if not np.isfinite(bias[i]):
            return np.inf, -np.inf, np.nan, 0, 0.0
        if beta[i] < high[i]:
            floor = max(floor, bias[i])
        if beta[i] > low[i]:
            ceiling = min(ceiling, bias[i])
        if low[i] < beta[i] < high[i]:
            free, nearest = free + 1, min(nearest, high[i] - beta[i], beta[i] - low[i])
        length = np.sqrt(abs(K[i, i]))
        longest, total = max(longest, length), total + length * abs(beta[i])
        largest = max(largest, abs(beta[i]))
    return floor, ceiling, longest * total, free, nearest / largest
