"""Exact finishing: carry a solver's answer to the optimum by the active-set method.

The method runs in floats. Where w is a small difference of huge terms, floats lose it, and α is
returned in long decimals. That happens in two ways: with explicit features, when C or the features
are huge; and with any kernel, when C is huge and some point comes under both labels.
"""

from contextlib import suppress
from dataclasses import replace
from decimal import Context, localcontext

import numpy as np
from scipy.linalg import qr

from svmlib._decimals import DECIMAL_COST, decimals, digits_needed, exactly, group_sums, like
from svmlib.kernels.matrix import EPS, KernelMatrix
from svmlib.problem import DualProblem, NotSeparableError, Solution
from svmlib.solvers._precision import DecimalBasis
from svmlib.solvers.active_set import FloatBasis, minimise

# The most work for each stage, in estimated seconds.
_BUDGET = 20.0
# Finishing seldom moves f by more than this share of the problem's unit.
_FAR = 0.01
# The sizes of √C·‖feature column‖ through which continuation passes. Floats cope up to the last.
_CAPS = (1.0, 1e1, 1e2, 1e3, 1e4)


def finish(problem: DualProblem, solution: Solution) -> Solution:
    """The optimum to within rounding error, or the best answer that the budget allows.

    Raises NotSeparableError if the problem is unbounded.
    """
    if not np.isfinite(problem.rounding(solution.alpha)).all():
        solution = Solution(problem.start, solution.iterations)
    if problem.K.is_linear:
        result = _with_features(problem, solution)
    else:
        result = _around_duplicates(problem) or _in_floats(problem, solution)
    if solution.converged and not result.converged:
        return solution
    return Solution(_snap(problem, result.alpha), solution.iterations, result.converged)


def _in_floats(problem: DualProblem, start: Solution) -> Solution:
    # Reuse a converged solver's values, as computing them again can take as long as solving.
    reuse = start.converged and not problem.K.is_linear and not problem.K.is_stored
    values, rough = start.values if reuse else None, np.zeros(problem.size, dtype=bool)
    if values is not None and start.error:
        # Single precision will do for the points far from their margins, provided they stay far.
        values, rough = values.copy(), _is_far(problem, values, _FAR * problem.unit + start.error)
        coef = problem.coefficients(start.alpha)
        values[~rough] = problem.K.product_at(problem.point_of[~rough], coef)
    basis = FloatBasis(problem, start.alpha, values)
    done = minimise(basis, _BUDGET)
    if not np.isfinite(problem.rounding(basis.beta)).all():
        return Solution(start.alpha)
    if done and rough.any() and not _is_far(problem, basis.values, start.error)[rough].all():
        return _in_floats(problem, Solution(np.abs(basis.beta)))
    return Solution(np.abs(basis.beta), converged=done)


def _is_far(problem: DualProblem, values: np.ndarray, distance: float) -> np.ndarray:
    """Which variables are further than this from their margins, whichever best bias is taken."""
    (low, high), biases = problem.best_biases(values), problem.targets - values
    return (biases < low - distance) | (biases > high + distance)


def _with_features(problem: DualProblem, start: Solution) -> Solution:
    """Finish a linear problem: in floats as far as they go, and then in decimals if that pays."""
    X = problem.K.points
    if DECIMAL_COST * X.size > _BUDGET:
        return _in_floats(problem, start)
    result = Solution(start.alpha if start.converged else _continuation_start(problem, start.alpha))
    if problem.rounding(result.alpha).max() < 1e-3 * problem.unit:
        with suppress(NotSeparableError):  # with more digits, a flat ray may prove to be curved
            result = _in_floats(problem, result)
    if result.converged and not _worth_more_digits(problem, result.alpha):
        return result
    with localcontext(Context(prec=digits_needed(X, problem.upper))):
        basis = DecimalBasis(problem, result.alpha)
        return Solution(np.abs(basis.beta), converged=True) if minimise(basis, _BUDGET) else result


def _worth_more_digits(problem: DualProblem, alpha: np.ndarray) -> bool:
    """Whether the digits that floats lost from this optimum repay the cost of recovering them."""
    d, free = problem.K.points.shape[1], np.count_nonzero((alpha > 0) & (alpha < problem.upper))
    seconds = DECIMAL_COST * (np.count_nonzero(alpha) * d + 3 * free**2 * (free + d))
    if problem.K.is_worked_example and seconds < 0.005:
        return True  # so that it prints with every digit right
    return problem.rounding(alpha).max() > (1e-11 if seconds < 0.25 else 1e-6) * problem.unit


def _continuation_start(problem: DualProblem, alpha: np.ndarray) -> np.ndarray:
    """A start for a linear problem whose C or features are huge, from a series of milder ones.

    Along a direction in which the data are huge, ½‖w‖² costs next to nothing, and shrinking the
    data there hardly changes α. So the features are made orthogonal and their sizes capped, and
    the cap is raised in stages, each of which starts near its answer.
    """
    K, C = problem.K, np.median(problem.upper) / problem.unit
    if problem.size < 30 or np.isinf(problem.upper).any():
        return alpha
    X = K.points - (K.points.mean(axis=0) if problem.constant == 0 else 0)
    if not np.linalg.norm(X, axis=0).max() * np.sqrt(C) > _CAPS[-1]:
        return alpha
    Q, R, _ = qr(X, mode="economic", pivoting=True)
    sizes = np.abs(R.diagonal())
    # A column that only repeats the earlier ones leaves rounding error, which is no direction.
    sizes[sizes < 10 * EPS * np.abs(R).max(axis=0)[: len(sizes)]] = 0
    for cap in _CAPS:
        milder = KernelMatrix(K.space, Q * np.minimum(sizes, cap / np.sqrt(C)), K.rows)
        stage = _in_floats(replace(problem, K=milder), Solution(alpha))
        alpha = stage.alpha
        if not stage.converged:
            break
    return alpha


def _around_duplicates(problem: DualProblem) -> Solution | None:
    """The optimum if C is huge and some point comes under both labels; otherwise None.

    Such a point carries multipliers near C whatever the classifier is. Their terms in f cancel,
    but take every digit of f with them. Measuring α from that known part, as a rise and a fall
    that are each a variable of the usual kind, leaves a problem with variables of ordinary size.
    """
    huge = 1e-9 < EPS * problem.upper.max() * problem.lengths.max() ** 2 < np.inf
    if not (huge and problem.kind == "classification"):
        return None
    N, group, positive = problem.size, problem.K.first_duplicates(), problem.signs > 0
    if not np.intersect1d(group[positive], group[~positive]).size:
        return None
    with localcontext(Context(prec=700)):  # enough to span any two floats
        upper = decimals(problem.upper)
        plus, minus = (group_sums(group[at], upper[at], N)[group] for at in (positive, ~positive))
        origin = upper * (np.minimum(plus, minus) / np.where(positive, plus, minus))
        rooms = np.concatenate([upper - origin, origin])
        variable, way = np.tile(np.arange(N), 2)[rooms > 0], np.repeat([1, -1], N)[rooms > 0]
        rooms = rooms[rooms > 0]
        rest = DualProblem(
            problem.K,
            point_of=variable,
            signs=way * problem.signs[variable],
            p=way * problem.p[variable],
            upper=rooms.astype(float),
            start=np.zeros(len(variable)),
        )
        found = _in_floats(rest, Solution(rest.start))
        change = _snap(rest, found.alpha)
        change = way * np.where(change == rest.upper, rooms, decimals(change))
        alpha = origin + group_sums(variable, change, N)
    return Solution(alpha, converged=True) if found.converged else None


@exactly()
def _snap(problem: DualProblem, alpha: np.ndarray) -> np.ndarray:
    """Put on its bound each multiplier that only rounding keeps off it."""
    floats = alpha.astype(float)
    bound = like(alpha, np.where(floats > problem.upper / 2, problem.upper, 0.0))
    distance = np.abs(alpha - bound).astype(float)
    effect = distance * problem.lengths * problem.lengths.max()
    near = (distance <= 64 * EPS * floats.max()) & (effect <= 1e-12 * problem.unit)
    return np.where(near, bound, alpha)
