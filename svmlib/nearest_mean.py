"""The minimum-distance classifier in feature space (Chapter 9)."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin

from svmlib._estimator import KernelEstimator, warn_rounding, warn_unless_semidefinite
from svmlib._validation import read_labels, read_weights
from svmlib.kernels.matrix import EPS, KernelMatrix


class NearestMean(ClassifierMixin, KernelEstimator):
    """Give x the label of the class whose mean in feature space is nearest to φ(x).

    With two classes, at distances d₋ and d₊, the decision function is (d₋² − d₊²)/2. With more,
    it has one column for each class c: (d₀² − d_c²)/2, where d₀ is the distance to the first class.

    Parameters
    ----------
    kernel : Kernel, function of two objects, or a name such as "rbf" or "precomputed"
        None means the linear kernel.
    gamma, degree, coef0
        As for `SVC`, beside a kernel that is given by name.

    Attributes
    ----------
    dual_coef_ : array of shape (1, N), or (number of classes, N)
        The coefficients of k(xᵢ, x) in the decision function: 1/N₊ and −1/N₋ for two classes.
    intercept_ : array of shape (1,), or (number of classes,)
        The constant term: (‖μ₋‖² − ‖μ₊‖²)/2 for two classes with means μ₋ and μ₊.
    coef_ : array of shape (1, d), or (number of classes, d)
        μ₊ − μ₋, with the linear kernel only.
    classes_
        The labels, sorted.
    kernel_ : Kernel
        The kernel in use, with any parameter that was chosen from the data.

    Examples
    --------
    >>> NearestMean().fit([[0], [2], [7]], ["a", "a", "b"]).decision_function([[4], [5]])
    array([0., 6.])
    """

    def __init__(
        self,
        kernel: Any = None,
        *,
        gamma: float | str | None = None,
        degree: int | None = None,
        coef0: float | None = None,
    ) -> None:
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Find each class's mean, weighted by `sample_weight` if that is given."""
        kernel, given = self._read_training(X, sample_weight)
        weights = read_weights(sample_weight, len(given))
        classes, labels = read_labels(y, weights)
        kept = weights > 0
        K = KernelMatrix.of(kernel, given, kept, centred=True)
        consequence = "there is no feature space, and its squared distances can be negative"
        warn_unless_semidefinite(K.semidefinite, consequence)

        # Column c holds the coefficients of the mean m_c; then those of m_c − m₀ and m_c + m₀.
        means = (labels[:, None] == np.arange(len(classes))) * (weights / weights.max())[:, None]
        means /= means.sum(axis=0)
        others = means[:, 1:] if len(classes) == 2 else means
        difference, total = (others - means[:, :1])[kept], (others + means[:, :1])[kept]
        if not K.is_linear:
            coef, values = difference, K @ difference
            rounding = EPS * np.abs(K.diagonal).max()
            if rounding > 1e-4 * np.ptp(values, axis=0).max():
                warn_rounding("the result, as the means nearly coincide", "Rescale the features")
        else:
            coef = K.points.T @ difference
            values = K.points @ coef
            if coef.any() and np.abs(values).max() < np.finfo(float).tiny:
                raise ValueError("The distances underflow double precision. Scale the inputs up.")
        b = -(total * values).sum(axis=0) / 2  # ‖m₀‖² − ‖m_c‖² = −(m_c + m₀)·(m_c − m₀)

        self._remember_columns(X, kernel)
        self._function = K.function(coef, b)
        self.classes_ = classes
        self.dual_coef_ = (others - means[:, :1]).T
        self.intercept_ = b - self._function.shift
        return self

    @property
    def coef_(self) -> np.ndarray:
        """The weight vector of each column of the decision function."""
        return self._read_only_w()

    def decision_function(self, X: Any) -> np.ndarray:
        """(d₋² − d₊²)/2 for each row of X. It is positive nearer to ``classes_[1]``."""
        values = self._evaluate(X)
        return values[:, 0] if len(self.classes_) == 2 else values

    def predict(self, X: Any) -> np.ndarray:
        """The label of the nearest mean for each row of X; in a tie, the earliest."""
        values = self.decision_function(X)
        return self.classes_[(values > 0).astype(int) if values.ndim == 1 else values.argmax(1)]
