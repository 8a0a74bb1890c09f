"""The one-class support vector machine, which tells novel points from usual ones."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import OutlierMixin

from svmlib import kernels
from svmlib.certificate.wording import NOVELTY
from svmlib.estimators.dual_machine import decision_function, unit_for
from svmlib.estimators.inputs import check_parameter, read_weights
from svmlib.estimators.pending import Pending, SingleMachine
from svmlib.estimators.space import Space, middle_value
from svmlib.problem import EPS, DualProblem

# The first guess at the outliers compares every point with about this many others.
_SAMPLE = 64
# With this few points it compares them all, since the solver will want their Gram matrix anyway.
_FEW = 300


def novelty_problem(
    kernel: kernels.Kernel, points: np.ndarray, upper: np.ndarray, nu: float
) -> DualProblem:
    """The dual of the one-class machine: every sign is +1, p = 0, and Σα = ν Σ upper.

    α = 0 is not feasible, so the start puts α at its bound where the points look loneliest.
    """
    N, start = len(points), np.empty(len(points))
    problem = DualProblem(kernel, points, np.arange(N), np.ones(N), np.zeros(N), upper, start)
    if N <= _FEW and not problem.is_linear:
        crowding = problem.point_gram @ upper
    else:
        crowding = problem.product(upper * (problem.rows % (N // _SAMPLE + 1) == 0))
    order = crowding.argsort()
    filled = upper[order].cumsum()
    total = nu * filled[-1]
    left = np.maximum(total - np.append(0, filled[:-1]), 0)
    start[order] = np.where(filled <= total, upper[order], np.minimum(left, upper[order]))
    return problem


class OneClassSVM(OutlierMixin, SingleMachine):
    """Cut the data off from the origin: minimise ½‖w‖² + Σξᵢ − νNρ with w·φ(xᵢ) ≥ ρ − ξᵢ, ξᵢ ≥ 0.

    A point is novel if f(x) = w·φ(x) − ρ is negative. The dual has 0 ≤ αᵢ ≤ 1 and Σαᵢ = νN, as in
    scikit-learn. A row's sample weight multiplies its ξᵢ and its bound, and N is their sum.

    Parameters
    ----------
    nu : float
        0 < ν ≤ 1. At most this share of the training points are called novel, and at least this
        share are support vectors.
    kernel : Kernel, function of two objects, "linear" or "precomputed"
        None means the linear kernel, whose region is a half-space. A Gaussian encloses the data.
    solver, tol, max_iter, cache_size, progress
        As for `SVC`.

    Attributes
    ----------
    alpha_ : array of shape (N,)
        One multiplier for each training row.
    support_, support_vectors_, n_support_, dual_coef_
        The rows with α > 0; their points; their count; their α, as a matrix of one row.
    offset_, intercept_ : arrays of shape (1,)
        ρ and −ρ. ρ is lowered by the solver's error, so that no point on the boundary is novel.
    coef_ : array of shape (1, d)
        w, with the linear kernel only.
    certificate_ : Certificate
        The duality gap, the KKT residuals and each point's role. Its `b` is −ρ.
    n_iter_ : int
        The solver's steps before finishing; 1 if the start needed none.

    Examples
    --------
    >>> model = OneClassSVM(nu=0.5, kernel=kernels.Gaussian(sigma=2.0)).fit([[0], [1], [2]])
    >>> model.alpha_.round(2), model.predict([[1.5], [6]])
    (array([0.75, 0.  , 0.75]), array([ 1, -1]))
    """

    _wording = NOVELTY

    def __init__(
        self,
        nu: float = 0.5,
        kernel: Any = None,
        solver: str = "auto",
        tol: float = 1e-3,
        max_iter: int | None = None,
        cache_size: float = 200,
        progress: bool = False,
    ) -> None:
        self.nu = nu
        self.kernel = kernel
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.cache_size = cache_size
        self.progress = progress

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Solve the dual problem. y is ignored, and so is a row of weight zero."""
        nu = check_parameter("nu", self.nu)
        if nu > 1:
            raise ValueError(f"nu is a share of the points, but it is {nu}. Choose 0 < nu ≤ 1.")
        kernel, given = self._read_training(X)
        weights = read_weights(sample_weight, len(given))
        kept = weights > 0
        space, points = Space.of(kernel, given, kept, centred=False)
        semidefinite = self._check_semidefinite(space, points)

        # About the most that w·φ(x) can be. Dividing α by a unit only divides f by it.
        total, squares = nu * weights.sum(), np.abs(space.kernel.diagonal(points))
        size = total * (middle_value(squares) or squares.max())
        unit = unit_for(size)
        problem = novelty_problem(space.kernel, points, weights[kept] / unit, nu)
        solution = self._solve(problem, semidefinite)
        # The problem's objective is ½αᵀKα / unit², so this restates it as well as f.
        certificate = self._judge(problem, solution, kept, semidefinite)._restated(unit)
        if isinstance(certificate, Pending):
            square, error = abs(solution.alpha @ solution.values) * unit * unit, 0.0
        else:
            self._warn_unless_optimal(certificate, semidefinite, "Scale the features")
            square = -2 * certificate.dual
            error = certificate.slack[kept][solution.alpha < problem.upper].max(initial=0)
        if 0 <= square <= 1e-13 * total * size:
            warnings.warn(
                "The points surround the origin of feature space, so w = 0 and no point can be "
                "told from another. Use a kernel such as kernels.Gaussian, or raise nu.",
                stacklevel=2,
            )
        b = certificate.b + error + 1000 * EPS * size

        self._remember_columns(X, kernel)
        self._function = decision_function(space, problem, solution, b, unit)
        self._keep_certificate(certificate)
        self.alpha_ = np.zeros(len(given))
        self.alpha_[kept] = unit * solution.alpha
        self._keep_support(given, self.alpha_)
        self.intercept_, self.offset_ = np.array([b]), np.array([-b])
        self.n_iter_ = max(solution.iterations, 1)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """w·φ(x) − ρ for each row of X. It is negative for a novel point."""
        return self._evaluate(X)

    def score_samples(self, X: Any) -> np.ndarray:
        """w·φ(x) = Σ αᵢ k(xᵢ, x) for each row of X. The lower it is, the more novel the point."""
        return self.decision_function(X) + self.offset_

    def predict(self, X: Any) -> np.ndarray:
        """+1 for each usual row of X, and −1 for each novel one."""
        return np.where(self.decision_function(X) >= 0, 1, -1)
