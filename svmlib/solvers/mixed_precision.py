"""Decomposition in single precision, for as long as that is accurate enough.

A solver that aims at three digits seldom needs sixteen. In single precision a kernel value takes
under half the time to compute, and half the room to keep. The error in the biases grows with the
distance that α has moved since they were last exact. So if it passes the tolerance, we compute them
afresh in double precision and go on, with less far to move. This is *iterative refinement*. If K is
too ill-conditioned for that to help, or the solver stalls, the rest is done in double precision.

The certificate is not affected. It computes its own values, always in double precision.
"""

from dataclasses import replace

from svmlib.problem import DualProblem, Solution
from svmlib.solvers.cache import kernel_rows
from svmlib.solvers.decomposition import decompose

# Refinement goes on only while each round of it cuts the error to this share.
_WORTH_REFINING = 0.03


class MixedPrecision:
    """A solver for one problem. It keeps its cache from one tolerance to the next."""

    def __init__(self, problem: DualProblem, cache_size: float, progress: bool) -> None:
        self.cache_size, self.progress = cache_size, progress
        self.rows = kernel_rows(problem, cache_size, single=True)

    def __call__(
        self, problem: DualProblem, start: Solution, tol: float, max_iter: int | None = None
    ) -> Solution:
        last_error = problem.unit
        while self.rows.entry_error:  # that is, while we are in single precision
            if start.error > tol / 2:
                values = problem.product(problem.signs * start.alpha)
                start = Solution(start.alpha, start.iterations, values=values)
            end = decompose(problem, start, tol, max_iter, rows=self.rows, progress=self.progress)
            error = self.rows.rounding(end.alpha - (0 if start.values is None else start.alpha))
            # Rounding can make K indefinite, and a huge C then lets α run away. Forget such steps.
            if error < problem.unit:
                start = replace(end, error=start.error + error)
                if (end.converged and error <= tol) or end.iterations == max_iter:
                    return start
            has_stalled, is_helping = error <= tol, error < _WORTH_REFINING * last_error
            if has_stalled or not is_helping:
                del self.rows  # so that two caches are never held at once
                self.rows = kernel_rows(problem, self.cache_size)
                start = Solution(start.alpha, start.iterations)
            last_error = error
        return decompose(problem, start, tol, max_iter, rows=self.rows, progress=self.progress)
