"""What the estimators share: their kernel, its warnings, and scikit-learn's protocol."""

import warnings
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import LinAlgWarning
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from svmlib import kernels
from svmlib._limit import check_dense_size
from svmlib._validation import check_column_order, column_labels
from svmlib.kernels.feature_space import KernelExpansion

#: scikit-learn's defaults outside its support vector machines, where they are "scale" and 0.
PAIRWISE_DEFAULTS = {"gamma": "auto", "coef0": 1.0}


def warn_unless_semidefinite(verdict: bool | None, consequence: str, stacklevel: int = 3) -> None:
    """Tell the caller of `fit` that the kernel is not a true one, or (None) could not be tested."""
    if verdict is None:
        warnings.warn(
            "The Gram matrix is too large to test, so it is not known to be positive semidefinite. "
            f"If it is not, {consequence}. If you can prove that it is, use a Kernel class with "
            "semidefinite = True.",
            stacklevel=stacklevel,
        )
    elif not verdict:
        warnings.warn(
            f"The Gram matrix is not positive semidefinite, so {consequence}. Use a true kernel, "
            "such as kernels.Gaussian, or see what fails with kernels.check_semidefinite.",
            stacklevel=stacklevel,
        )


def warn_rounding(what: str, remedy: str) -> None:
    """Tell the caller of `fit` that double precision may not be enough."""
    warnings.warn(f"Rounding error may have spoilt {what}. {remedy}.", LinAlgWarning, stacklevel=3)


class KernelEstimator(BaseEstimator):
    """An estimator with a `kernel` parameter, whose fitted function is a `KernelExpansion`."""

    kernel: Any
    _function: KernelExpansion
    gamma: float | str | None = None
    degree: int | None = None
    coef0: float | None = None
    #: What ``kernel=None`` stands for, and any defaults that differ from `as_kernel`'s.
    _default_kernel: str | None = None
    _defaults: Mapping[str, Any] = {}

    def _read_training(
        self, X: Any, sample_weight: Any = None
    ) -> tuple[kernels.Kernel, np.ndarray]:
        """A private copy of the kernel, adapted to X, and X prepared for it."""
        chosen = self._default_kernel if self.kernel is None else self.kernel
        options: dict[str, Any] = {"gamma": self.gamma, "degree": self.degree, "coef0": self.coef0}
        if isinstance(chosen, str):
            options |= {name: v for name, v in self._defaults.items() if options[name] is None}
        kernel = deepcopy(kernels.as_kernel(chosen, **options))
        points = kernel.read(X)
        return kernel.adapted_to(points, sample_weight), points

    def _remember_columns(self, X: Any, kernel: kernels.Kernel) -> None:
        """Call this once a fit has succeeded, so that one that fails leaves the last intact."""
        self._kernel = self.kernel_ = kernel
        self._columns = column_labels(X)
        for name in ("n_features_in_", "feature_names_in_"):
            self.__dict__.pop(name, None)
        if kernel.takes_vectors or hasattr(X, "columns"):
            validate_data(self, X, skip_check_array=True)

    def _read_new(self, X: Any) -> np.ndarray:
        """X prepared for the fitted kernel."""
        check_is_fitted(self)
        kernel = self._kernel
        points = kernel.read(X)
        if kernel.takes_vectors or (hasattr(X, "columns") and hasattr(self, "feature_names_in_")):
            try:
                validate_data(self, X, skip_check_array=True, reset=False)
            except ValueError as error:
                precomputed = isinstance(kernel, kernels.Precomputed)
                remedy = "k(X_new, X_train)" if precomputed else "the columns that fit was given"
                raise ValueError(f"{error} Pass {remedy}.") from None
        check_column_order(self._columns, X)  # scikit-learn heeds only labels that are strings
        return points

    def _points_to_keep(self, points: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Some training points. A precomputed kernel has none: its rows tell of all the others."""
        if isinstance(self._kernel, kernels.Precomputed):
            return np.empty((0, 0))
        return sparse.csr_array(points[rows]) if sparse.issparse(points) else points[rows]

    def _read_only_w(self) -> np.ndarray:
        """w, with a row for each function. A change to it would part the model from its α."""
        check_is_fitted(self)
        w = np.atleast_2d(self._function.w).view()
        w.flags.writeable = False
        return w

    def _evaluate(self, X: Any) -> np.ndarray:
        points = self._read_new(X)
        return self._function(points)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_kernel")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        named = isinstance(self.kernel, str) and self.kernel == "precomputed"
        tags.input_tags.pairwise = named or isinstance(self.kernel, kernels.Precomputed)
        return tags


class BinaryClassifier(ClassifierMixin, KernelEstimator):
    """A classifier of two classes only, which predicts by the sign of its decision function."""

    classes_: np.ndarray

    def decision_function(self, X: Any) -> np.ndarray:
        """f(x) for each row of X. It is positive on the side of ``classes_[1]``."""
        return self._evaluate(X)

    def predict(self, X: Any) -> np.ndarray:
        """The label on each row's side of the decision boundary; on the boundary, the first."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class FeatureMap(ClassNamePrefixFeaturesOutMixin, TransformerMixin, KernelEstimator):
    """A transformer with one output column for each column of its fitted function."""

    _n_features_out: int

    def transform(self, X: Any) -> np.ndarray:
        """The features of each row of X."""
        points = self._read_new(X)
        shape = (len(points), self._n_features_out)
        check_dense_size(*shape, "The table of features", "Use fewer components or fewer rows")
        return self._features(points) if self._n_features_out else np.empty(shape)

    def _features(self, points: np.ndarray) -> np.ndarray:
        return self._function(points)
