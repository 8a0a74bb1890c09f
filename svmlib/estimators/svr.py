"""Support vector regression."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin

from svmlib import kernels
from svmlib.certificate.wording import REGRESSION
from svmlib.estimators.dual_machine import decision_function, unit_for, worth_centring
from svmlib.estimators.inputs import (
    check_given,
    check_parameter,
    read_column,
    read_numbers,
    read_weights,
)
from svmlib.estimators.pending import Pending, SingleMachine
from svmlib.estimators.space import Space, middle_value
from svmlib.problem import DualProblem


def tube_problem(
    kernel: kernels.Kernel, points: np.ndarray, y: np.ndarray, C: np.ndarray, epsilon: float
) -> DualProblem:
    """The dual of regression. Each point has two variables: α with the sign +1, α* with −1."""
    N = len(y)
    rows, signs = np.arange(2 * N) % N, np.array([1.0, -1.0]).repeat(N)
    p = epsilon - signs * y[rows]
    return DualProblem(kernel, points, rows, signs, p, upper=C[rows], start=np.zeros(2 * N))


class SVR(RegressorMixin, SingleMachine):
    """The flattest function that nearly fits: minimise ½‖w‖² + Σ Cᵢ max(0, |yᵢ − f(xᵢ)| − ε).

    Here f(x) = w·φ(x) + b = Σ (αᵢ − αᵢ*) k(xᵢ, x) + b. An error within the *tube* ±ε is free.

    Parameters
    ----------
    C : float
        The price of an error beyond the tube; Cᵢ is C times the row's sample weight.
    epsilon : float
        The tube's half-width ε ≥ 0, in the units of y.
    kernel, solver, max_iter, cache_size, progress
        As for `SVC`.
    tol : float
        The largest violation of the KKT conditions to accept, in the units of y. If y varies by
        less than 1, or by more than a million, it is scaled to match.

    Attributes
    ----------
    alpha_, alpha_star_ : arrays of shape (N,)
        The multipliers of the tube's upper edge and of its lower edge. No row has both.
    support_, support_vectors_, n_support_
        The rows with a positive multiplier; their points; their count.
    dual_coef_ : array of shape (1, number of support vectors)
        αᵢ − αᵢ* for the support vectors.
    intercept_ : array of shape (1,)
        The bias b. Where a whole interval is optimal, its middle.
    coef_ : array of shape (1, d)
        w, with the linear kernel only.
    certificate_ : Certificate
        The duality gap, the KKT residuals, and each point's role and distance beyond the tube.
    n_iter_ : int
        The solver's steps before finishing.

    Examples
    --------
    >>> model = SVR(C=10, epsilon=0.5).fit([[0], [1], [2]], [0, 1, 2])
    >>> model.coef_, model.intercept_, model.support_
    (array([[0.5]]), array([0.5]), array([0, 2]))
    """

    _wording = REGRESSION

    def __init__(
        self,
        C: float = 1.0,
        epsilon: float = 0.1,
        kernel: Any = None,
        solver: str = "auto",
        tol: float = 1e-3,
        max_iter: int | None = None,
        cache_size: float = 200,
        progress: bool = False,
    ) -> None:
        self.C = C
        self.epsilon = epsilon
        self.kernel = kernel
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.cache_size = cache_size
        self.progress = progress

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Solve the dual problem. A row of weight zero acts as if it were not there."""
        C, epsilon = check_parameter("C", self.C), check_parameter("epsilon", self.epsilon, True)
        kernel, given = self._read_training(X)
        check_given(y)
        y = read_numbers("y", y, len(given), columns=True)
        if y.size > len(y):
            raise ValueError(f"y has shape {y.shape}. Fit one SVR to each of its columns.")
        weights = read_weights(sample_weight, len(given))
        kept = weights > 0
        y = read_column(y)[kept]
        space, points = Space.of(kernel, given, kept, centred=worth_centring(given))
        semidefinite = self._check_semidefinite(space, points)

        # The bias absorbs a shift of y, and dividing y, ε and C by a unit only divides f by it.
        middle = float(middle_value(y))
        distances = np.sort(np.abs(y - middle))  # on short arrays, far quicker than np.median
        median = (distances[(len(y) - 1) // 2] + distances[len(y) // 2]) / 2
        unit = unit_for(median or distances[-1])
        if C * float(weights.max()) / unit > 1e300:
            raise ValueError("C · weight would overflow beside these targets. Lower it.")
        upper = C * weights[kept] / unit
        problem = tube_problem(space.kernel, points, (y - middle) / unit, upper, epsilon / unit)
        solution = self._solve(problem, semidefinite)
        # If ε = 0, a point's two multipliers can rise together at no cost. Keep only the excess.
        net = problem.per_point(problem.signs * solution.alpha)
        solution = replace(solution, alpha=np.maximum(problem.signs * net[problem.rows], 0))
        certificate = self._judge(problem, solution, kept, semidefinite)
        b = unit * certificate.b + middle
        function = decision_function(space, problem, solution, b, unit)
        certificate = certificate._restated(unit, middle - float(function.shift))
        if not isinstance(certificate, Pending):
            self._warn_unless_optimal(certificate, semidefinite, "Scale the features or lower C")

        self._remember_columns(X, kernel)
        self._function = function
        self._keep_certificate(certificate)
        self.alpha_, self.alpha_star_ = np.zeros((2, len(given)))
        self.alpha_[kept], self.alpha_star_[kept] = unit * solution.alpha.reshape(2, -1)
        self._keep_support(given, self.alpha_ - self.alpha_star_)
        self.intercept_ = np.array([certificate.b])
        self.n_iter_ = solution.iterations
        return self

    def predict(self, X: Any) -> np.ndarray:
        """f(x) for each row of X."""
        return self._evaluate(X)
