"""What the support vector machines share: solving a dual problem, and judging the answer."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from svmlib.certificate import Certificate, Certificates, assess
from svmlib.certificate.wording import CLASSIFIER
from svmlib.estimators.base import KernelMachine, is_semidefinite, warn_indefinite
from svmlib.estimators.inputs import check_count, check_parameter
from svmlib.estimators.sifting import sift
from svmlib.estimators.space import Expansion, Space
from svmlib.problem import DualProblem, Solution
from svmlib.solvers import solve

# A table of more numbers than this is not copied without good reason.
_LARGE = 20_000_000
#: Up to this many points, a problem is taken to be a worked example, not worth loading numba for.
BY_HAND = 20


def worth_centring(points: np.ndarray) -> bool:
    """Centring saves digits but takes a copy, so a large table must lie far from the origin."""
    if points.size <= _LARGE or points.dtype == object:
        return True
    sample = points[:: len(points) // 1000 + 1]
    return bool(np.abs(sample.mean(axis=0)).max() > 100 * sample.std(axis=0).max())


def upper_bounds(C: Any, weights: np.ndarray) -> np.ndarray:
    """C · weight for each row, which is 0 for a weight of 0 even if C is infinite."""
    C = check_parameter("C", C, infinite=True)
    if np.inf > C and C * float(weights.max()) > 1e300:
        raise ValueError("C · weight would overflow. Lower it, or use C=np.inf for a hard margin.")
    return np.where(weights > 0, C, 0.0) * weights


def unit_for(size: float) -> float:
    """The unit in which to measure a function whose values are of about this size.

    A classifier's margin is always at 1, so its `tol` has a fixed meaning. Other functions have
    the scale of the data. The unit is 1, unless `tol` would then pass any answer or none, and it
    is a power of two, so that changing to it rounds nothing.
    """
    if not size < 1e150:
        raise ValueError("The objective would overflow double precision. Scale the data down.")
    return float(2 ** np.floor(np.log2(min(max(1, size / 1e6), size)))) if size > 1e-290 else 1.0


def decision_function(
    space: Space, problem: DualProblem, solution: Solution, b: float, unit: float = 1.0
) -> Expansion:
    """The function that a solution defines, holding no more points than it needs."""
    if problem.is_linear:
        return Expansion(space, None, unit * problem.weights(solution), b)
    coef = problem.per_point(problem.signed(solution))
    return Expansion(space, problem.points[coef != 0], unit * coef[coef != 0], b)


class DualMachine(KernelMachine):
    """An estimator that is fitted by reducing it to a `DualProblem`."""

    solver: str
    tol: float
    max_iter: int | None
    cache_size: float
    progress: bool
    _wording = CLASSIFIER
    #: The most points that "auto" may leave to the short solver, if that has room for them.
    _short_up_to = np.inf

    def _check_semidefinite(self, space: Space, points: np.ndarray) -> bool:
        semidefinite = is_semidefinite(space.kernel, points)
        if not semidefinite:
            instead = " (found by SMO, as cvxpy refuses it)" if self.solver == "cvxpy" else ""
            warn_indefinite(
                f"the dual is not concave and this optimum{instead} may be only local", stacklevel=4
            )
        return semidefinite

    def _solve(self, problem: DualProblem, semidefinite: bool, polish: bool = True) -> Solution:
        tol = check_parameter("tol", self.tol)
        max_iter = None if self.max_iter is None else check_count("max_iter", self.max_iter)
        cache_size = check_parameter("cache_size", self.cache_size)
        solver = "smo" if self.solver == "cvxpy" and not semidefinite else self.solver
        short = len(problem.points) <= self._short_up_to

        def run(problem: DualProblem, start: np.ndarray | None) -> Solution:
            return solve(
                problem, solver, tol, max_iter, start, cache_size, self.progress, polish, short
            )

        unlimited = solver == "auto" and max_iter is None
        solution = sift(problem, run, tol) if unlimited else run(problem, None)
        if not np.isfinite(solution.alpha).all():
            raise ValueError("The multipliers overflow double precision. Scale the inputs up.")
        return solution

    def _assess(
        self,
        problem: DualProblem,
        solution: Solution,
        kept: np.ndarray,
        semidefinite: bool,
        rows: np.ndarray | None = None,
    ) -> Certificate:
        return assess(problem, solution, self.tol, None, kept, semidefinite, self._wording, rows)

    def _warn_unless_optimal(
        self, certificate: Certificate | Certificates, semidefinite: bool, remedy: str
    ) -> None:
        if not certificate.optimal and (semidefinite or certificate.kkt_violation > self.tol):
            warnings.warn(
                f"The fit stopped short of a certified optimum, with a duality gap of "
                f"{certificate.gap:.3g} on a dual value of {certificate.dual:.6g}. "
                f"{' '.join(certificate.failures[:7])} "
                f"{remedy if self.max_iter is None else 'Raise max_iter'}.",
                ConvergenceWarning,
                stacklevel=3,
            )

    def _keep_support(self, given: np.ndarray, coef: np.ndarray) -> None:
        """Set scikit-learn's attributes, from one coefficient for each training row."""
        self.support_ = np.flatnonzero(coef)
        self.n_support_ = np.array([len(self.support_)])
        self.support_vectors_ = given[self.support_]
        self.dual_coef_ = coef[None, self.support_]

    @property
    def coef_(self) -> np.ndarray:
        """The weight vector w, as a matrix with one row for each machine."""
        check_is_fitted(self)
        return np.atleast_2d(self._function.w)
