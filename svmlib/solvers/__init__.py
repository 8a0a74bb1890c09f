"""Solving the QP. This is the only place that chooses a solver, and says when to finish exactly.

A solver is a function `(problem, start, tol, max_iter)` that improves a `Solution` until the KKT
conditions hold to within `tol`, as far as it can tell. It knows nothing of labels or estimators.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from svmlib._extras import require
from svmlib._validation import check_choice, check_positive, check_whole
from svmlib.kernels.matrix import STORED_WHOLE
from svmlib.problem import LARGEST_GAP, DualProblem, Solution, Solver
from svmlib.solvers import overlap, screening
from svmlib.solvers.finish import finish
from svmlib.solvers.smo import smo

SOLVERS = ("auto", "decomposition", "smo", "cvxpy")
# How many times the tolerance is divided by ten before exact finishing takes over at any cost.
_TIGHTENINGS = 6


@dataclass(frozen=True)
class Settings:
    """How the user wants the QP solved. `SVC` explains each setting."""

    solver: str = "auto"
    tol: float = 1e-3
    max_iter: int | None = None
    cache_size: float = 200
    progress: bool = False

    def __post_init__(self) -> None:
        check_choice("solver", self.solver, *SOLVERS)
        check_positive("tol", self.tol)
        check_positive("cache_size", self.cache_size)
        if self.max_iter is not None:
            check_whole("max_iter", self.max_iter)


def choose_solver(problem: DualProblem, settings: Settings, warm: bool = False) -> Solver:
    """The solver for this problem. Those that load cvxpy or numba are imported only if chosen.

    "auto" means decomposition, with three exceptions. A worked example, of at most 100 rows, goes
    to the short solver, unless a progress bar is wanted. A *linear* problem of over 10,000
    variables is screened: points far from the margin are merged, and a smaller QP is solved. And
    one of over 1,000 *sparse* points goes first to dual coordinate ascent.

    On a large linear hard margin, decomposition pauses once to see whether the classes overlap.
    """
    name = settings.solver
    if name == "cvxpy":
        name = "cvxpy" if problem.K.semidefinite else "smo"  # it takes only convex problems
    elif name == "auto" and problem.K.is_worked_example and not settings.progress:
        name = "smo"
    elif name == "auto" and screening.pays(problem) and settings.max_iter is None and not warm:
        name = "screening"  # a warm start has no use for its first guess

    if name == "smo":
        return smo
    if name == "screening":

        def solve_smaller(part: DualProblem, tol: float, start: np.ndarray | None) -> Solution:
            return next(solve(part, replace(settings, tol=tol / part.unit), start))

        return partial(screening.screen, solve=solve_smaller)
    if name == "cvxpy":
        require("cvxpy")
        from svmlib.solvers.interior_point import interior_point

        return interior_point
    from svmlib.solvers.mixed_precision import MixedPrecision

    fast = MixedPrecision(problem, settings.cache_size, settings.progress)
    large_and_sparse = problem.K.is_sparse_linear and len(problem.K) > STORED_WHOLE
    if name == "auto" and large_and_sparse and settings.max_iter is None:
        from svmlib.solvers.coordinate import ascend

        return partial(ascend, otherwise=fast)
    if overlap.applies(problem) and settings.max_iter is None:
        return partial(overlap.solve_or_refuse, solver=fast)
    return fast


def is_cheap_to_finish(problem: DualProblem, alpha: np.ndarray) -> bool:
    """The rule for exact finishing, whose work grows with the points and the free multipliers."""
    points, free = len(problem.K), np.count_nonzero((alpha > 0) & (alpha < problem.upper))
    return bool(points <= 1000 or points * free <= 200_000)


def solve(
    problem: DualProblem, settings: Settings, start: np.ndarray | None = None
) -> Iterator[Solution]:
    """Yield better and better solutions, for as long as the caller asks for another.

    Each comes from a tolerance ten times tighter than the one before. The last is *finished
    exactly*: an active-set method carries it to the optimum, to within rounding error. Where that
    is cheap, or the solver cannot go on, it is the first and only one. On a large problem the
    caller is usually content long before. A solver that uses up `max_iter` is left where it is.
    """
    solver = choose_solver(problem, settings, warm=start is not None)
    solution = Solution(problem.start if start is None else problem.feasible(start))
    for tightening in range(_TIGHTENINGS + 1):
        tol = settings.tol * problem.unit / 10**tightening
        # Steps may overflow on extreme data; finishing then starts afresh. Our own threads compute
        # the kernel values, and BLAS's would only spin in their way.
        with np.errstate(all="ignore"), problem.K.evaluator.cores():
            solution = solver(problem, solution, tol, settings.max_iter)
        if not solution.converged and solution.iterations == settings.max_iter:
            yield solution
            return
        if not solution.converged or is_cheap_to_finish(problem, solution.alpha):
            break
        if not _gap_is_plainly_wide(problem, solution):
            yield solution
            # It was not good enough. Single precision may be why, so have f computed afresh.
            if solution.error:
                solution = replace(solution, error=np.inf)
        # Rounding error near the tolerance can deceive a solver, so a tighter one would not help.
        if not problem.rounding(solution.alpha).max() < tol / 100:
            break
    with np.errstate(all="ignore"), problem.K.evaluator.cores():
        solution = finish(problem, solution)
    if not np.isfinite(solution.alpha.astype(float)).all():
        raise ValueError("The multipliers overflow double precision. Scale the inputs up.")
    yield solution


def _gap_is_plainly_wide(problem: DualProblem, solution: Solution) -> bool:
    """Whether the solver's own values show that certifying this solution would be wasted work."""
    alpha, values = solution.alpha, solution.values
    if values is None or np.isinf(problem.upper).any():
        return False
    excess = problem.signs * (values + problem.best_biases(values)[0]) + problem.p
    gap = np.where(excess > 0, alpha, alpha - problem.upper) @ excess
    dual = -alpha @ (problem.p + problem.signs * values / 2)
    return bool(gap > LARGEST_GAP * abs(dual))
