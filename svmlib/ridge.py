"""Kernel ridge regression (Chapter 8): eq-ridge-solution, and eq-ridge-loo."""

import warnings
from typing import Any, Self

import numpy as np
from scipy.linalg import LinAlgWarning
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from svmlib._estimator import (
    PAIRWISE_DEFAULTS,
    KernelEstimator,
    warn_rounding,
    warn_unless_semidefinite,
)
from svmlib._validation import check_given, check_non_negative, read_numbers, read_weights
from svmlib.kernels.matrix import EPS, KernelMatrix
from svmlib.solvers.ridge import ridge_on_features, ridge_on_gram


class KernelRidge(MultiOutputMixin, RegressorMixin, KernelEstimator):
    """Minimise Σ (yᵢ − w·φ(xᵢ))² + λ‖w‖², by solving (K + λI)α = y.

    The prediction is Σ αᵢ k(xᵢ, x). There is no intercept: centre y, or use ``kernel + 1``.

    Parameters
    ----------
    lam : float
        The penalty λ ≥ 0. If the system is singular, `fit` warns and solves it by least squares.
    kernel : Kernel, function of two objects, or a name such as "rbf" or "precomputed"
        None means the linear kernel.
    gamma, degree, coef0
        As for `SVC`, but with the defaults "auto", 3 and 1, as in scikit-learn.

    Attributes
    ----------
    alpha_, dual_coef_ : array shaped like y
        The solution α, under the book's name and under scikit-learn's.
    loo_residuals_ : array shaped like y
        yᵢ minus the prediction at xᵢ of the model fitted without row i, in closed form. It is
        NaN where a singular system leaves the formula undefined.
    loo_error_ : float
        The mean of their squares, weighted by `sample_weight`.
    coef_ : array of shape (d,), or (number of targets, d)
        w, with the linear kernel only.
    kernel_ : Kernel
        The kernel in use, with any parameter that was chosen from the data.

    Examples
    --------
    >>> model = KernelRidge(lam=1.0).fit([[1], [2]], [1, 4])
    >>> model.coef_, model.loo_residuals_
    (array([1.5]), array([-0.6,  3. ]))
    """

    _defaults = PAIRWISE_DEFAULTS

    def __init__(
        self,
        lam: float = 1.0,
        kernel: Any = None,
        *,
        gamma: float | str | None = None,
        degree: int | None = None,
        coef0: float | None = None,
    ) -> None:
        self.lam = lam
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Solve for α. Several targets go in as the columns of y."""
        lam = check_non_negative("lam", self.lam)
        kernel, given = self._read_training(X, sample_weight)
        check_given(y)
        y = read_numbers("y", y, len(given), columns=True)
        weights = read_weights(sample_weight, len(given))
        kept, targets = weights > 0, y.reshape(len(y), -1)
        K = KernelMatrix.of(kernel, given, kept, whole=True)
        if K.is_linear:
            solution = ridge_on_features(K.points, targets[kept], weights[kept], lam)
        else:
            solution = ridge_on_gram(K.dense, targets[kept], weights[kept], lam)
            consequence = "α solves (K + lam·I)α = y but minimises no ridge objective"
            warn_unless_semidefinite(K.semidefinite, consequence)
        terms = np.abs(K.points if K.is_linear else K.dense) @ np.abs(solution.coef)
        if not np.isfinite(terms).all():
            raise ValueError("The coefficients overflow double precision. Raise lam, or rescale.")
        if solution.singular:
            warnings.warn(
                f"K + lam·I is singular to working precision with lam={lam:g}, so this is the "
                "least-squares solution of smallest norm. Raise lam, or scale the features.",
                LinAlgWarning,
                stacklevel=2,
            )
        elif EPS * terms.max() > 1e-5 * np.abs(targets[kept]).max():
            remedy = "Raise lam, or scale the features"
            warn_rounding("the predictions, as K + lam·I is nearly singular", remedy)

        coef = solution.coef.reshape(-1, *y.shape[1:])
        self._remember_columns(X, kernel)
        self._function = K.function(coef)
        self.alpha_, self.loo_residuals_ = np.zeros_like(y), np.zeros_like(y)
        self.alpha_[kept] = solution.alpha.reshape(y[kept].shape)
        self.loo_residuals_[kept] = solution.loo_residuals.reshape(y[kept].shape)
        if not kept.all():
            self.loo_residuals_[~kept] = y[~kept] - self._function(given[~kept])
        self.dual_coef_ = self.alpha_
        with np.errstate(over="ignore"):
            squares = (solution.loo_residuals**2).mean(axis=1)
        self.loo_error_ = float(np.average(squares, weights=weights[kept]))
        return self

    @property
    def coef_(self) -> np.ndarray:
        """The weight vector w."""
        check_is_fitted(self)
        return self._function.w

    def predict(self, X: Any) -> np.ndarray:
        """Σ αᵢ k(xᵢ, x) for each row of X."""
        return self._evaluate(X)
