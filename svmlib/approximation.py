"""Short feature vectors that approximate a kernel (Chapter 15).

Nyström's method (Williams and Seeger, 2001) is eq-large-nystroem-features, and random Fourier
features (Rahimi and Recht, 2007) are eq-large-waves.
"""

import math
import warnings
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.linalg import qr
from sklearn.utils import check_random_state

from svmlib import kernels
from svmlib._estimator import PAIRWISE_DEFAULTS, FeatureMap, warn_unless_semidefinite
from svmlib._limit import check_dense_size
from svmlib._threads import borrowed_cores, share
from svmlib._validation import check_whole
from svmlib.kernels.feature_space import MOST_FEATURES
from svmlib.kernels.gram import eigenvalue_error, is_semidefinite
from svmlib.kernels.matrix import EPS, KernelMatrix


class Nystroem(FeatureMap):
    """Project φ(x) onto the span of m training points, the *landmarks*, chosen at random.

    The features z(x) = k(x, landmarks) W^(−1/2), with W the landmarks' Gram matrix, are the
    projection's coordinates. So z(x)·z(x′) approximates k(x, x′), exactly if x is a landmark.
    Where explicit features differ so much in size that W would lose the small ones, z(x) is given
    in another orthonormal basis of the same span.

    Parameters
    ----------
    n_components : int
        The number m of landmarks, and of features. It is cut to N, with a warning.
    kernel : Kernel, function of two objects, or a name such as "rbf" or "precomputed"
        None means the linear kernel.
    random_state : int or RandomState, optional
        The seed for the choice.
    gamma, degree, coef0
        As for `SVC`, but with the defaults "auto", 3 and 1, as in scikit-learn.

    Attributes
    ----------
    component_indices_, components_
        The landmarks' rows, in order, and their points. A precomputed kernel has no points.
    normalization_ : array of shape (m, m)
        W^(−1/2). If W is singular, the directions in which it is zero are left out.
    kernel_ : Kernel
        The kernel in use, with any parameter that was chosen from the data.

    Examples
    --------
    >>> Z = Nystroem(n_components=2).fit_transform([[1, 0], [1, 1], [1, 2]])
    >>> (Z @ Z.T).round(6)  # two landmarks span the plane, so nothing is lost
    array([[1., 1., 1.],
           [1., 2., 3.],
           [1., 3., 5.]])
    """

    _defaults = PAIRWISE_DEFAULTS

    def __init__(
        self,
        n_components: int = 100,
        kernel: Any = None,
        random_state: Any = None,
        *,
        gamma: float | str | None = None,
        degree: int | None = None,
        coef0: float | None = None,
    ) -> None:
        self.n_components = n_components
        self.kernel = kernel
        self.random_state = random_state
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0

    def fit(self, X: Any, y: Any = None) -> Self:
        """Choose the landmarks. y is ignored."""
        m = check_whole("n_components", self.n_components)
        kernel, given = self._read_training(X)
        if m > len(given):
            warnings.warn(
                f"n_components={m} is more than the {len(given)} points, so every point is a "
                "landmark, which saves nothing over the kernel itself. Lower n_components.",
                stacklevel=2,
            )
        chosen = np.zeros(len(given), dtype=bool)
        chosen[check_random_state(self.random_state).permutation(len(given))[:m]] = True
        W = KernelMatrix.of(kernel, given, chosen, most_features=max(MOST_FEATURES, m))
        if W.is_linear:
            coef, normalization = _basis_of_features(W.points)
        else:
            consequence = "no features give it, and its negative eigenvalues are left out"
            warn_unless_semidefinite(is_semidefinite(W.dense, W.precision), consequence)
            coef = normalization = _inverse_root(W.dense, W.precision)

        self._remember_columns(X, kernel)
        self.component_indices_, self.components_ = W.rows, self._points_to_keep(given, W.rows)
        self.normalization_, self._function = normalization, W.function(coef)
        self._n_features_out = len(W)
        return self


def _inverse_root(W: np.ndarray, precision: float) -> np.ndarray:
    """W^(−1/2), leaving out the directions in which W is zero to within rounding error."""
    eigenvalues, V = np.linalg.eigh(W)
    error = eigenvalue_error(W, precision)
    real = eigenvalues > max(EPS * len(W) * np.abs(eigenvalues).max(), error)
    root = V[:, real] / eigenvalues[real] ** 0.25
    return root @ root.T


def _basis_of_features(Phi: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The matrix that takes φ(x) to z(x), for landmarks with the features Phi; and W^(−1/2).

    W = ΦΦᵀ squares the sizes of the features, and so loses a small one beside a large one. Here the
    rank is found with every feature scaled alike, and the features are never multiplied together.
    """
    sizes = np.abs(Phi).max(axis=0)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    m, coef = len(Phi), np.zeros(Phi.shape[::-1])
    if not len(order):
        return coef, np.zeros((m, m))
    _, s, Vt = np.linalg.svd(Phi[:, order] / sizes[order], full_matrices=False)
    rank = int(np.count_nonzero(s > EPS * max(Phi.shape) * s[0]))
    # With the largest features first, QR keeps the digits of the small ones.
    Q, _, _ = qr(sizes[order, None] * Vt[:rank].T * s[:rank], mode="economic", pivoting=True)
    left, roots, right = np.linalg.svd(Phi[:, order] @ Q, full_matrices=False)
    real = roots > EPS * m * roots[0]
    normalization = (left[:, real] / roots[real]) @ left[:, real].T
    # Any orthonormal coordinates of the span give the same inner products. Those of W^(−1/2) mix
    # the features, which would round away a small one, and then we keep them apart.
    mixed = roots[-1] > 1e-8 * roots[0]
    coef[order] = Q @ ((left @ right).T if mixed else np.eye(rank, m))
    return coef, normalization


class RandomFourierFeatures(FeatureMap):
    """D random waves z(x) = √(2/D)·cos(ω·x + b), for which z(x)·z(x′) is k(x, x′) on average.

    The frequencies ω are drawn from the kernel's Fourier transform, and the phases b evenly from
    0 to 2π. The error in a kernel value is about 1/√D, whatever the data.

    Parameters
    ----------
    n_components : int
        The number D of features.
    kernel : Kernel or "rbf"
        `Gaussian` or `Laplacian`, or a sum, product, power or multiple of those, which scales the
        features by √k(x, x). None means ``Gaussian(sigma=1.0)``.
    random_state : int or RandomState, optional
        The seed for the waves.
    gamma, degree, coef0
        As for `SVC`, but the default gamma is ½, which is σ = 1.

    Attributes
    ----------
    random_weights_ : array of shape (d, D)
        The frequencies ω.
    random_offset_ : array of shape (D,)
        The phases b.
    kernel_ : Kernel
        The kernel in use, with any parameter that was chosen from the data.

    Examples
    --------
    >>> Z = RandomFourierFeatures(10_000, random_state=0).fit_transform([[0], [1]])
    >>> (Z @ Z.T).round(1)  # exp(−½) = 0.607
    array([[1. , 0.6],
           [0.6, 1. ]])
    """

    _default_kernel, _defaults = "rbf", {"gamma": 0.5}

    def __init__(
        self,
        n_components: int = 100,
        kernel: Any = None,
        random_state: Any = None,
        *,
        gamma: float | str | None = None,
        degree: int | None = None,
        coef0: float | None = None,
    ) -> None:
        self.n_components = n_components
        self.kernel = kernel
        self.random_state = random_state
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0

    def fit(self, X: Any, y: Any = None) -> Self:
        """Draw the waves. X gives only their dimension and any σ to be chosen. y is ignored."""
        D = check_whole("n_components", self.n_components)
        kernel, given = self._read_training(X)
        shape = (given.shape[1] if kernel.takes_vectors else 0, D)
        check_dense_size(*shape, "The table of frequencies", "Use fewer components")
        random = check_random_state(self.random_state)
        with np.errstate(over="ignore", invalid="ignore"):  # `transform` reports it
            omega, height = _frequencies(kernel, shape, random)

        self._remember_columns(X, kernel)
        self.random_weights_, self.random_offset_ = omega, random.uniform(0, math.tau, D)
        self._amplitude, self._n_features_out = math.sqrt(2 * height / D), D
        return self

    def _features(self, points: np.ndarray) -> np.ndarray:
        from svmlib._cosines import cosines  # which loads numba

        features = np.empty((len(points), self._n_features_out))
        # So many rows stay in the processor's cache between the product and the cosine.
        rows = max(2**16 // features.shape[1], 128)

        @np.errstate(over="ignore", invalid="ignore")
        def work(start: int) -> None:
            strip = features[start : start + rows]
            if sparse.issparse(points):
                strip[:] = points[start : start + rows] @ self.random_weights_
            else:
                np.matmul(points[start : start + rows], self.random_weights_, out=strip)
            # A loaded model's arrays may be read-only, and numba must see only one kind.
            cosines(strip, np.array(self.random_offset_), self._amplitude)
            if np.isnan(strip).any():
                raise ValueError("ω·x overflows double precision. Scale X down, or raise sigma.")

        with borrowed_cores() as threads:
            share(work, range(0, len(points), rows), threads if len(points) > rows else 1)
        return features


def _frequencies(
    kernel: kernels.Kernel, shape: tuple[int, int], random: np.random.RandomState
) -> tuple[np.ndarray, float]:
    """Random columns ω and the height h for which k(x, z) is the mean of h·cos(ω·(x − z))."""
    # The types must match exactly, because a subclass may have changed the formula.
    if type(kernel) is kernels.Gaussian:
        omega = random.standard_normal(shape)
        omega /= kernel.sigma
        return omega, 1.0
    if type(kernel) is kernels.Laplacian:  # Cauchy's distribution, in d dimensions
        return random.normal(size=shape) / np.abs(random.normal(size=shape[1])) / kernel.sigma, 1.0
    match kernel:
        case kernels.Constant():
            return np.zeros(shape), kernel.value
        case kernels.Scaled():
            omega, height = _frequencies(kernel.base, shape, random)
            return omega, kernel.factor * height
        case kernels.Normalised():
            return _frequencies(kernel.base, shape, random)[0], 1.0
        case kernels.Sum():  # each frequency comes from one of the two terms
            (left, g), (right, h) = (
                _frequencies(k, shape, random) for k in (kernel.left, kernel.right)
            )
            return np.where((g + h) * random.uniform(size=shape[1]) < g, left, right), g + h
        case kernels.Product():  # multiplying waves adds their frequencies
            (left, g), (right, h) = (
                _frequencies(k, shape, random) for k in (kernel.left, kernel.right)
            )
            return left + right, g * h
        case kernels.Power():
            omega, height = np.zeros(shape), 1.0
            for _ in range(kernel.exponent):
                more, h = _frequencies(kernel.base, shape, random)
                omega, height = omega + more, height * h
            return omega, height
    raise ValueError(
        f"Fourier features need a kernel of x − z whose frequencies are known, and {kernel!r} is "
        "not one. Use Gaussian, Laplacian, or their sums and products; for any other, Nystroem."
    )
