"""Solvers of the dual problem. They know nothing of labels or estimators."""

from functools import partial
from importlib import import_module

import numpy as np

from svmlib.problem import DualProblem, Solution, Solver
from svmlib.solvers.finish import finish, is_trusted
from svmlib.tiles import TINY

# For each name, the module and the function. They are imported on first use: cvxpy is slow to load.
SOLVERS = {
    "auto": ("fast", "decompose"),
    "smo": ("smo", "smo"),
    "cvxpy": ("interior_point", "interior_point"),
}


def solve(
    problem: DualProblem,
    solver: str = "auto",
    tol: float = 1e-3,
    max_iter: int | None = None,
    start: np.ndarray | None = None,
    cache_size: float = 200,
    progress: bool = False,
    polish: bool = True,
    short: bool = True,
) -> Solution:
    """Run the named solver, from near `start` if one is given, and finish its answer exactly.

    A solver that uses up a given `max_iter` is left where it stopped, and so, without `polish`,
    is one that can be trusted to have met `tol`. Only "auto" has a cache, of `cache_size`
    megabytes, and a `progress` bar. If the `short` solver is allowed, "auto" leaves a tiny problem
    to it, and numba unloaded.
    """
    if not isinstance(solver, str) or solver not in SOLVERS:
        raise ValueError(f"solver={solver!r} is unknown. Choose one of {sorted(SOLVERS)}.")
    if solver == "auto" and problem.size <= TINY and short and polish and not progress:
        solver = "smo"
    module, function = SOLVERS[solver]
    run: Solver = getattr(import_module(f"{__name__}.{module}"), function)
    if solver == "auto":
        run = partial(run, cache_size=cache_size, progress=progress)
    if start is not None:
        start = problem.feasible(start)
    # Steps may overflow on extreme data. Finishing starts afresh if so, and the certificate judges.
    # BLAS's own threads gain nothing on our small matrices, and spin in the way of ours.
    with np.errstate(all="ignore"), problem.form.cores():
        solution = run(problem, tol=tol, max_iter=max_iter, start=start)
        if max_iter is not None and solution.iterations >= max_iter and not solution.converged:
            return solution
        if not polish and is_trusted(problem, solution, tol):
            return solution
        if solver == "auto" and solution.converged:
            from svmlib.solvers.fast.polish import polished

            if exact := polished(problem, solution, tol):
                return exact
        return finish(problem, solution, tol)
