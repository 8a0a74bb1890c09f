"""Dual coordinate ascent (Hsieh et al., 2008) for sparse linear problems, with the exact bias.

With w at hand, the step eq-large-coordinate costs only as much as its point has non-zeros. But one
multiplier cannot move alone while Σβ must keep its value. LIBLINEAR drops that constraint, and so
regularises b. We keep it by the *method of multipliers*. During a pass through the points the bias
is b + ρ·(Σβ − constant), as if each point had one more feature, √ρ. After the pass, that bias is
the new b. So b comes to rest only where the constraint holds, and then it is the exact bias.

A large column, such as a price beside word frequencies, would shorten every step, and is treated
likewise. It is shrunk by a factor s to the mean square ρ, which makes its weight s² times too
costly. After each pass, all but 1/s² of that weight is carried over free of charge, as all of b is.

Single steps settle most variables at their bounds quickly, but can zigzag among the last few. Those
are left to decomposition, which has Newton's step.
"""

import numpy as np
from scipy import sparse

from svmlib._compiled import compiled
from svmlib._csr import as_sparse, squared_lengths
from svmlib.problem import DualProblem, Solution, Solver
from svmlib.solvers.overlap import refuse_overlap

# ρ, as a share of a typical ‖x‖². A larger ρ shortens every step, and a smaller one slows b.
_PENALTY = 0.1
# At most this many large columns are shrunk.
_SHRUNK = 100
# A variable at a bound sits out if its slope presses it there by this share of the violation.
_FIRMLY = 0.1
# All the variables are tested again once the violation has fallen to this share of what it was.
_CLOSELY = 0.03
# The last few are at most this many, and a tenth of all.
_FEW = 1000
# After the work of this many full passes, it has stalled. Starting a pass costs so many steps.
_PASSES, _SETTING_UP = 500, 200


def ascend(
    problem: DualProblem,
    start: Solution,
    tol: float,
    max_iter: int | None = None,
    *,
    otherwise: Solver,
) -> Solution:
    """Step until the violation is at most tol. `otherwise` takes the last few, or a stall.

    A variable that is held firmly at a bound sits out the later passes, until the rest have
    converged. This is shrinking, as in decomposition.
    """
    refuse_overlap(problem)
    X, signs, targets = as_sparse(problem.K.points), problem.signs, problem.targets
    low, high = np.minimum(signs * problem.upper, 0), np.maximum(signs * problem.upper, 0)
    large, s = X.large_columns()[:_SHRUNK], np.ones(X.shape[1])
    rho = _PENALTY * X.without(large).median_square()
    if len(large):
        s[large] = np.maximum(np.sqrt((X[:, large] ** 2).mean(axis=0) / rho), 1)
        large, X = large[s[large] > 1], X.with_values(X.data / s[X.indices])
    fixed = (*X.arrays(), problem.point_of, targets, low, high, squared_lengths(X) + rho, rho)

    beta, steps, random = signs * start.alpha, start.iterations, np.random.default_rng(0)
    w = X.T @ problem.per_point(beta) * s**2
    carried = (1 - s[large] ** -2) * w[large]
    b = float(np.mean(problem.best_biases((X @ w)[problem.point_of])))
    # Decomposition sees large columns at their full size, and would crawl.
    patience, few = _PASSES * problem.size, 0 if len(large) else min(_FEW, problem.size // 10)
    goal = max(tol, _CLOSELY * problem.unit)
    while True:
        active, violation, imbalance = np.arange(problem.size), np.inf, 0.0
        while violation > goal and len(active) > few and patience > 0:
            random.shuffle(active)
            patience -= len(active) + _SETTING_UP
            kept, moves, violation, imbalance = _sweep(
                *fixed, beta, w, b, imbalance, active, _FIRMLY * violation
            )
            active, steps, b = active[:kept], steps + moves, b + rho * imbalance
            renewed = (1 - s[large] ** -2) * w[large]
            w[large], carried = w[large] + renewed - carried, renewed
        if not np.isfinite(beta).all():
            return otherwise(problem, start, tol, max_iter)

        # Meet the constraints exactly, and test all the variables on fresh values.
        alpha = problem.feasible(np.abs(beta))
        if len(large):
            alpha = _with_weights(problem, alpha, X[:, large], w[large] / s[large] ** 2)
        beta = signs * alpha
        w = X.T @ problem.per_point(beta)
        values = (X @ (w * s**2))[problem.point_of]
        w[large] += carried
        bias = targets - values
        whole = bias[beta < high].max(initial=-np.inf) - bias[beta > low].min(initial=np.inf)
        if whole <= tol:
            return Solution(alpha, steps, True, values)
        free = np.count_nonzero((low < beta) & (beta < high))
        if free <= few or patience <= 0 or not np.isfinite(whole):
            return otherwise(problem, Solution(alpha, steps, False, values), tol, max_iter)
        goal = min(0.8 * goal, max(tol, _CLOSELY * whole))


def _with_weights(
    problem: DualProblem, alpha: np.ndarray, Z: sparse.csr_array, weights: np.ndarray
) -> np.ndarray:
    """α with its free variables moved a little, so that the columns Z get these weights Σβᵢzᵢ."""
    A = sparse.hstack([sparse.csr_array(Z[problem.point_of]), np.ones((problem.size, 1))])
    room = np.minimum(alpha, problem.upper - alpha)
    missing = np.append(weights, problem.constant) - A.T @ (problem.signs * alpha)
    G = (A.T @ sparse.diags_array(room) @ A).toarray()
    return problem.feasible(alpha + problem.signs * room * (A @ np.linalg.lstsq(G, missing)[0]))


@compiled(fastmath={"contract", "reassoc"})
def _sweep(
    starts: np.ndarray, columns: np.ndarray, entries: np.ndarray, point_of: np.ndarray,
    targets: np.ndarray, low: np.ndarray, high: np.ndarray, curvature: np.ndarray, rho: float,
    beta: np.ndarray, w: np.ndarray, b: float, imbalance: float, active: np.ndarray, firmly: float,
) -> tuple[int, int, float, float]:  # fmt: skip
    """Step at each active variable in turn, changing beta and w in place.

    Those that stay active are moved to the front. Return their number, the number of steps, the
    violation that was met, and the new Σβ − constant.
    """
    kept, moves, rise, fall = 0, 0, 0.0, 0.0
    for i in active:
        point, f = point_of[i], b + rho * imbalance
        for p in range(starts[point], starts[point + 1]):
            f += w[columns[p]] * entries[p]
        slope = targets[i] - f
        blocked = beta[i] == (high[i] if slope > 0 else low[i])
        if not (blocked and abs(slope) > firmly):
            active[kept], kept = i, kept + 1
        if not blocked:
            rise, fall = max(rise, slope), max(fall, -slope)
            new = min(max(beta[i] + slope / curvature[point], low[i]), high[i])
            change, beta[i] = new - beta[i], new
            for p in range(starts[point], starts[point + 1]):
                w[columns[p]] += change * entries[p]
            imbalance, moves = imbalance + change, moves + 1
    return kept, moves, rise + fall, imbalance
