"""Principal component analysis in feature space."""

from contextlib import nullcontext
from typing import Any, Self

import numpy as np
from scipy.linalg import blas, eigh
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from svmlib.estimators.base import is_semidefinite, warn_indefinite
from svmlib.estimators.features import FeatureMap, gram_matrix
from svmlib.estimators.inputs import check_count
from svmlib.estimators.space import Expansion, Space
from svmlib.problem import EPS
from svmlib.tiles.threads import borrowed_cores

# Lanczos's method needs only products with K. It wins while it seeks under this share of the
# eigenvectors, and is given up after this many restarts.
_FEW, _RESTARTS = 0.04, 20
# Up to this many points, NumPy's and SciPy's threads lose more in each other's way than they gain.
_ONE_THREAD = 500

#: Leading eigenvalues in falling order, their eigenvectors, and the sum of all the eigenvalues.
Spectrum = tuple[np.ndarray, np.ndarray, float]


def _lanczos(K: np.ndarray, size: float, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Leading eigenpairs of K centred, or none. Centring the vectors saves rewriting K."""

    def product(v: np.ndarray) -> np.ndarray:
        u = blas.dsymv(1 / size, K.T, v - v.sum() / len(v))  # v.mean() takes twice as long
        return u - u.sum() / len(u)

    operator = LinearOperator(K.shape, product, dtype=float)
    start = np.random.default_rng(0).normal(size=len(K))
    try:
        eigenvalues, V = eigsh(operator, count, which="LA", v0=start, maxiter=_RESTARTS)
    except ArpackError:
        return np.zeros(0), np.zeros((len(K), 0))
    return size * eigenvalues, V


def _from_gram(K: np.ndarray, means: np.ndarray, count: int) -> Spectrum:
    """The spectrum of K centred, less what is lost in rounding. K is overwritten."""
    N, total = len(K), K.trace() - means.sum()
    size = max(np.abs(K.diagonal()).max(), np.abs(means).max(), 1e-300)
    eigenvalues = np.zeros(0)
    if count < _FEW * N and N > 200:
        eigenvalues, V = _lanczos(K, size, count)
    if len(eigenvalues) < count:
        K -= means
        K -= (means - means.mean())[:, None]
    if len(eigenvalues) < count < N / 5:
        eigenvalues, V = eigh(K.T, subset_by_index=(N - count, N - 1), check_finite=False)
    if len(eigenvalues) < count:  # asked for a few, LAPACK can miss eigenvalues that nearly tie
        eigenvalues, V = eigh(K.T, driver="evd", overwrite_a=True, check_finite=False)
    real = np.flatnonzero(eigenvalues > 4 * EPS * N * size)[::-1][:count]
    return eigenvalues[real], V[:, real], total


def _from_features(centred: np.ndarray, count: int) -> Spectrum:
    """The same from the features themselves, which takes no N × N matrix and squares no size."""
    V, s, _ = np.linalg.svd(centred, full_matrices=False)
    real = np.flatnonzero((s > EPS * len(centred) * s[0]) & (s**2 > 0))[:count]
    return s[real] ** 2, V[:, real], float(s @ s)


class KernelPCA(FeatureMap):
    """Coordinates along the directions in feature space in which the data vary most.

    If the centred Gram matrix has the eigenvalue λ and the unit eigenvector v, the direction is
    Σ vᵢφ(xᵢ)/√λ, and training point i has the coordinate √λ·vᵢ.

    Parameters
    ----------
    n_components : int, optional
        How many directions to keep, up to N. None keeps all along which the data vary. Any beyond
        those have the eigenvalue 0, and every point has the coordinate 0 there.
    kernel : Kernel, function of two objects, "linear" or "precomputed"
        None means the linear kernel, which gives ordinary PCA. Only distances matter, so for a
        table D of distances, the precomputed matrix −D²/2 will do.

    Attributes
    ----------
    eigenvalues_ : array of shape (n_components,)
        Each λ, in falling order. It is N times the variance of that coordinate.
    eigenvectors_ : array of shape (N, n_components)
        Each v, with its largest entry positive; zero where λ is.
    explained_variance_ratio_ : array of shape (n_components,)
        Each direction's share of the whole variance in feature space.

    Examples
    --------
    >>> KernelPCA().fit_transform([[0, 0], [3, 4], [15, 20]]).round(6)
    array([[-10.],
           [ -5.],
           [ 15.]])
    """

    def __init__(self, n_components: int | None = None, kernel: Any = None) -> None:
        self.n_components = n_components
        self.kernel = kernel

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the directions. y is ignored."""
        kernel, given = self._read_training(X)
        N, wanted = len(given), self.n_components
        count = N if wanted is None else min(check_count("n_components", wanted), N)
        space, points = Space.of(kernel, given, np.ones(N, dtype=bool), centred=True)
        if not is_semidefinite(space.kernel, points, centred=True):
            warn_indefinite("there is no feature space, and its negative eigenvalues are left out")
        explicit = space.centre is not None
        mean = points.mean(axis=0) if explicit else np.zeros(0)
        if explicit and points.shape[1] < N:
            eigenvalues, V, total = _from_features(points - mean, count)
        else:
            with borrowed_cores() if N <= _ONE_THREAD else nullcontext():
                K = gram_matrix(space.kernel, points - mean if explicit else points)
                # Not a matrix product: NumPy's threads would still be spinning when SciPy's start.
                means = np.einsum("ij,j", K, np.full(N, 1 / N))
                eigenvalues, V, total = _from_gram(K, means, count)

        # Signed by the first of the largest entries, so that rounding cannot decide a tie.
        sizes = np.abs(V)
        leading = (sizes >= (1 - 1e-9) * sizes.max(axis=0)).argmax(axis=0)
        V *= np.sign(V[leading, np.arange(V.shape[1])])
        # Σ vᵢ = 0, so a direction is the same combination of the points whether centred or not.
        coef = V - V.mean(axis=0)
        coef /= np.sqrt(eigenvalues)
        missing = (0, 0 if wanted is None else count - len(eigenvalues))
        eigenvalues = np.pad(eigenvalues, missing)
        V, coef = np.pad(V, [(0, 0), missing]), np.pad(coef, [(0, 0), missing])

        self._remember_columns(X, kernel)
        if explicit:
            w = (points - mean).T @ coef
            self._function = Expansion(space, None, w, -mean @ w)
        else:
            self._function = Expansion(space, points.copy(), coef, -np.einsum("i,ij", means, coef))
        self.eigenvalues_, self.eigenvectors_ = eigenvalues, V
        self.explained_variance_ratio_ = eigenvalues / max(total, eigenvalues.sum(), 1e-300)
        self._n_features_out = len(eigenvalues)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        """The training points' coordinates, read from the eigenvectors."""
        return self.fit(X).eigenvectors_ * np.sqrt(self.eigenvalues_)
