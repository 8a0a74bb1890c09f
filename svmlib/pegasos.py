"""Pegasos: the SVM by stochastic subgradient descent (Chapter 20), after Shalev-Shwartz et al.

By eq-gradient-sum, the iterate after t steps is the sum of yᵢφ(xᵢ) over the steps that met a margin
violation, divided by λt. So a run is described by which steps those were.
"""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state

from svmlib._csr import SparseRows
from svmlib._estimator import BinaryClassifier, warn_unless_semidefinite
from svmlib._validation import check_positive, check_whole, read_labels
from svmlib.kernels.matrix import STORED_WHOLE, KernelMatrix

#: A run keeps a few numbers for each step, which at this limit take about 300 MB.
MOST_STEPS = 10**7


def _entries(X: np.ndarray, i: int) -> tuple[np.ndarray | slice, np.ndarray]:
    """The columns that row i stores, and its values there."""
    if not isinstance(X, SparseRows):
        return slice(None), X[i]
    stored = slice(X.indptr[i], X.indptr[i + 1])
    return X.indices[stored], X.data[stored]


def _linear_violations(X: np.ndarray, y: np.ndarray, lam: float, draws: np.ndarray) -> np.ndarray:
    """Whether each step meets a margin violation. After t steps, w is `total` / λt."""
    total, violated = np.zeros(X.shape[1]), np.zeros(len(draws), dtype=bool)
    for t, i in enumerate(draws):
        columns, x = _entries(X, i)
        if t == 0 or y[i] * (total[columns] @ x) < lam * t:
            violated[t] = True
            total[columns] += y[i] * x
    return violated


def _kernel_violations(K: KernelMatrix, y: np.ndarray, lam: float, draws: np.ndarray) -> np.ndarray:
    """The same without features. After t steps, the decision values are `total` / λt."""
    stored = K.dense if len(K) <= STORED_WHOLE else None
    total, violated = np.zeros(len(K)), np.zeros(len(draws), dtype=bool)
    for t, i in enumerate(draws):
        if t == 0 or y[i] * total[i] < lam * t:
            violated[t] = True
            total += y[i] * (K.block(np.array([i]))[0] if stored is None else stored[i])
    return violated


def _shares(T: int) -> np.ndarray:
    """For each step s, the weight (1/s + … + 1/(T − 1)) / T of its term in the mean of the λwₜ."""
    return np.append(np.cumsum(1 / np.arange(T - 1, 0, -1))[::-1], 0) / T


class Pegasos(BinaryClassifier):
    """Minimise λ‖w‖²/2 + the mean hinge loss, eq-gradient-objective, one random point at a time.

    The model is the average of the iterates w₁ = 0, …, w_T. If every k(xᵢ, xᵢ) ≤ R², its objective
    is within 2R²(1 + ln T)/(λT) of the least, in expectation. It takes two classes. There is no
    bias: use ``kernel + 1`` for a regularised one. Unlike `SVC`, it gives no certificate. It warns
    if it ends clearly worse than w = 0, but may be far from the optimum without a warning.

    Parameters
    ----------
    lam : float
        The regularisation parameter λ > 0. It corresponds to C = 1/(λN).
    kernel : Kernel, function of two objects, or a name such as "rbf" or "precomputed"
        None means the linear kernel.
    n_steps : int
        The number of steps T, from 2 to 10⁷. It should be much more than R²/λ.
    random_state : int or RandomState, optional
        Seeds the choice of points.
    gamma, degree, coef0
        As for `SVC`, beside a kernel that is given by name.

    Attributes
    ----------
    alpha_ : array of shape (N,)
        The αᵢ ≥ 0 in w = Σ αᵢyᵢφ(xᵢ).
    support_, dual_coef_ : arrays of shapes (S,) and (1, S)
        The i with αᵢ > 0, and their αᵢyᵢ.
    objective_ : float
        The objective at w.
    coef_ : array of shape (1, d)
        w, with the linear kernel only.
    classes_
        The two labels, sorted. The second is the positive class.
    kernel_ : Kernel
        The kernel in use, with any parameter that was chosen from the data.

    Examples
    --------
    >>> model = Pegasos(lam=0.5, random_state=0).fit([[-2], [2]], ["no", "yes"])
    >>> model.coef_.round(2), model.predict([[3]]).tolist()
    (array([[0.5]]), ['yes'])
    """

    def __init__(
        self,
        lam: float = 0.01,
        kernel: Any = None,
        n_steps: int = 10_000,
        random_state: Any = None,
        *,
        gamma: float | str | None = None,
        degree: int | None = None,
        coef0: float | None = None,
    ) -> None:
        self.lam = lam
        self.kernel = kernel
        self.n_steps = n_steps
        self.random_state = random_state
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0

    def fit(self, X: Any, y: Any) -> Self:
        """Take the steps, and average the iterates."""
        lam, T = check_positive("lam", self.lam), check_whole("n_steps", self.n_steps, 2)
        if T > MOST_STEPS:
            raise ValueError(f"n_steps={T} is past the limit of {MOST_STEPS:,}. Use SVC instead.")
        kernel, given = self._read_training(X)
        classes, labels = read_labels(y, np.ones(len(given)))
        if len(classes) > 2:
            raise ValueError(
                f"Only binary classification is supported, but y has {len(classes)} classes. "
                "Use SVC, or wrap Pegasos in scikit-learn's OneVsRestClassifier."
            )
        K, y = KernelMatrix.of(kernel, given), 2.0 * labels - 1
        warn_unless_semidefinite(K.semidefinite, "the objective is not convex")

        draws = check_random_state(self.random_state).randint(len(K), size=T)
        with np.errstate(over="ignore", invalid="ignore"):
            if not np.isfinite(T * np.abs(K.diagonal).max() / lam / lam):
                raise ValueError(
                    "The iterates could overflow. Raise lam, or scale the inputs down."
                )
        if K.is_linear or K.is_sparse_linear:
            violated = _linear_violations(K.points, y, lam, draws)
        else:
            violated = _kernel_violations(K, y, lam, draws)
        alpha = np.bincount(draws[violated], _shares(T)[violated], len(K)) / lam
        values = K @ (alpha * y)

        self._remember_columns(X, kernel)
        coef = (alpha * y)[:, None]
        self._function = K.function(K.points.T @ coef if K.is_linear else coef)
        self.classes_, self.alpha_ = classes, alpha
        self.support_ = np.flatnonzero(alpha)
        self.dual_coef_ = coef[self.support_].T
        hinge = np.maximum(0, 1 - y * values).mean()
        self.objective_ = float(lam / 2 * (alpha * y) @ values + hinge)
        if self.objective_ > 1.01:  # with some room, since w = 0 may itself be the minimiser
            warnings.warn(
                f"Pegasos has not converged: its objective is {self.objective_:.3g}, and w = 0 has "
                f"1. n_steps={T} should be far above R²/λ = {K.diagonal.max() / lam:.3g}. Scale "
                "the inputs down, raise lam or n_steps, or use SVC.",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self

    @property
    def coef_(self) -> np.ndarray:
        """The weight vector w."""
        return self._read_only_w()

    def decision_function(self, X: Any) -> np.ndarray:
        """w·φ(x) for each row of X. It is positive on the side of ``classes_[1]``."""
        return self._evaluate(X)[:, 0]
