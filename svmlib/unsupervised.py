"""Learning without labels (Chapter 14): kernel PCA and kernel k-means."""

import warnings
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from svmlib import kernels
from svmlib._estimator import (
    PAIRWISE_DEFAULTS,
    FeatureMap,
    KernelEstimator,
    warn_unless_semidefinite,
)
from svmlib._limit import check_dense_size
from svmlib._validation import as_vectors, check_choice, check_whole, read_numbers
from svmlib.kernels.gram import is_semidefinite
from svmlib.kernels.matrix import KernelMatrix
from svmlib.solvers.eigenvalues import centred_spectrum, spectrum_of_features
from svmlib.solvers.lloyd import FeatureRows, GramRows, lloyd, seed
from svmlib.solvers.preimage import gaussian_preimages

# Pre-images are sought this many at a time, so that memory stays flat.
_STRIP = 256


def _has_distances(K: KernelMatrix) -> bool:
    """Whether K is semidefinite once centred, which is all that these methods need."""
    return K.space.kernel.semidefinite or is_semidefinite(K.dense, K.precision, centred=True)


class KernelPCA(FeatureMap):
    """Coordinates along the directions in feature space in which the data vary most.

    If the centred Gram matrix has the eigenvalue λ and the unit eigenvector v, the direction is
    Σ vᵢφ(xᵢ)/√λ, and training point i has the coordinate √λ·vᵢ.

    Parameters
    ----------
    n_components : int, optional
        How many directions to keep, up to N. None keeps all along which the data vary. Any beyond
        those have the eigenvalue 0, and every point has the coordinate 0 there.
    kernel : Kernel, function of two objects, or a name such as "rbf" or "precomputed"
        None means the linear kernel, which gives ordinary PCA. Only distances matter, so for a
        table D of distances, the precomputed matrix −D²/2 will do.
    gamma, degree, coef0
        As for `SVC`, but with the defaults "auto", 3 and 1, as in scikit-learn.
    random_state
        For programs written for scikit-learn. Nothing here is random.

    Attributes
    ----------
    eigenvalues_ : array of shape (n_components,)
        Each λ, in falling order. It is N times the variance of that coordinate.
    eigenvectors_ : array of shape (N, n_components)
        Each v, with its largest entry positive; zero where λ is.
    explained_variance_ratio_ : array of shape (n_components,)
        Each direction's share of the whole variance in feature space.
    kernel_ : Kernel
        The kernel in use, with any parameter that was chosen from the data.

    Examples
    --------
    >>> KernelPCA().fit_transform([[0, 0], [3, 4], [15, 20]]).round(6)
    array([[-10.],
           [ -5.],
           [ 15.]])
    """

    _defaults = PAIRWISE_DEFAULTS

    def __init__(
        self,
        n_components: int | None = None,
        kernel: Any = None,
        *,
        gamma: float | str | None = None,
        degree: int | None = None,
        coef0: float | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_components = n_components
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the directions. y is ignored."""
        kernel, given = self._read_training(X)
        N, wanted = len(given), self.n_components
        count = N if wanted is None else min(check_whole("n_components", wanted), N)
        K = KernelMatrix.of(kernel, given, centred=True, whole=True)
        consequence = "there is no feature space, and its negative eigenvalues are left out"
        warn_unless_semidefinite(_has_distances(K), consequence)
        if K.is_linear:
            # `coef` is w itself. As a combination of the points, it would lose a small feature.
            mean = K.points.mean(axis=0)
            (eigenvalues, V, total), coef = spectrum_of_features(K.points - mean, count)
        else:
            mean = K.dense.mean(axis=1)
            eigenvalues, V, total = centred_spectrum(K.dense, K.precision, mean, count)
            # Σ vᵢ = 0, so a direction is the same combination of the points, centred or not.
            coef = (V - V.mean(axis=0)) / np.sqrt(eigenvalues)

        # Signed by the first of the largest entries, so that rounding cannot decide a tie.
        sizes = np.abs(V)
        leading = (sizes >= (1 - 1e-9) * sizes.max(axis=0)).argmax(axis=0)
        signs = np.sign(V[leading, np.arange(V.shape[1])])
        missing = (0, 0 if wanted is None else count - len(eigenvalues))
        eigenvalues = np.pad(eigenvalues, missing)
        V, coef = np.pad(V * signs, [(0, 0), missing]), np.pad(coef * signs, [(0, 0), missing])

        self._remember_columns(X, kernel)
        self._function = K.function(coef, -np.einsum("i,ij", mean, coef))
        self.eigenvalues_, self.eigenvectors_ = eigenvalues, V
        self.explained_variance_ratio_ = eigenvalues / max(total, eigenvalues.sum(), 1e-300)
        self._n_features_out = len(eigenvalues)
        self._mean = given.mean(axis=0) if type(kernel) is kernels.Linear else mean
        self._points = given.copy() if type(kernel) is kernels.Gaussian else None
        return self

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        """The training points' coordinates, read from the eigenvectors."""
        return self.fit(X).eigenvectors_ * np.sqrt(self.eigenvalues_)

    def inverse_transform(self, X: Any) -> np.ndarray:
        """For each row of coordinates, an input whose feature vector is near the point they name.

        With the linear kernel it is that point itself. With the Gaussian it is an approximate
        pre-image: the iteration of Chapter 14 starts from the nearest training point, and finds a
        local minimum of the distance in feature space. Other kernels are refused.
        """
        check_is_fitted(self)
        if self._points is None and type(self._kernel) is not kernels.Linear:
            raise ValueError(
                f"inverse_transform needs the linear or the Gaussian kernel, not {self._kernel!r}. "
                "Learn the way back instead: KernelRidge(lam, kernel).fit(pca.transform(X), X)."
            )
        Z = as_vectors(X)
        if Z.shape[1] != self._n_features_out:
            raise ValueError(
                f"X has {Z.shape[1]} columns, but there are {self._n_features_out} components. "
                "Pass coordinates, such as those that transform returns."
            )
        check_dense_size(len(Z), self.n_features_in_, "The table of pre-images", "Use fewer rows")
        if self._points is None:
            return Z @ self._function.w + self._mean
        points = as_vectors(self._points)  # a pre-image is dense, whatever the data
        strips = [self._preimages(points, Z[i : i + _STRIP]) for i in range(0, len(Z), _STRIP)]
        if not all(settled for _, settled in strips):
            message = "Some pre-images were still moving when their steps ran out."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return np.vstack([found for found, _ in strips])

    def _preimages(self, points: np.ndarray, Z: np.ndarray) -> tuple[np.ndarray, bool]:
        assert isinstance(self._kernel, kernels.Gaussian)
        V, roots = self.eigenvectors_, np.sqrt(self.eigenvalues_)
        a = 1 / len(V) + Z @ (V / np.where(roots > 0, roots, 1)).T  # eq-unsup-projection
        # Up to a constant, ψ·φ(xᵢ) is the mean of row i of K, plus z · (the coordinates of xᵢ).
        nearest = (self._mean + Z @ (V * roots).T).argmax(axis=1)
        return gaussian_preimages(self._kernel, points, a, points[nearest])


class KernelKMeans(ClusterMixin, KernelEstimator):
    """Split the points into clusters so as to lessen Σ ‖φ(xᵢ) − mean of its cluster‖².

    The problem is not convex. Lloyd's algorithm finds a split that moving every point to its
    nearest mean cannot improve, and the best of several runs is kept.

    Parameters
    ----------
    n_clusters : int
        The number k of clusters. One that empties is given the point farthest from its own mean.
    kernel : Kernel, function of two objects, or a name such as "rbf" or "precomputed"
        None means the linear kernel, which gives ordinary k-means. Only distances matter, so for
        a table D of distances, the precomputed matrix −D²/2 will do.
    init : "k-means++", "random" or array of shape (N,)
        Start from well-spread random centres or from a random split, or run once from the given
        labels 0, …, k − 1.
    n_init, max_iter : int
        The number of runs, and the most rounds in each.
    random_state : int or RandomState, optional
        The seed for the starts.
    gamma, degree, coef0
        As for `SVC`, beside a kernel that is given by name.

    Attributes
    ----------
    labels_ : array of shape (N,)
        Each point's cluster. Unless `init` numbers them, they are numbered as they first appear.
    inertia_ : float
        The sum of squared distances.
    dual_coef_ : array of shape (k, N)
        Each mean as a combination of the φ(xᵢ): 1/n for each of the cluster's n points.
    cluster_centers_ : array of shape (k, d)
        The means, with the linear kernel only.
    n_iter_ : int
        The rounds that the best run took.
    kernel_ : Kernel
        The kernel in use, with any parameter that was chosen from the data.

    Examples
    --------
    >>> model = KernelKMeans(n_clusters=2).fit([[0], [2], [10], [12]])
    >>> model.labels_, model.inertia_
    (array([0, 0, 1, 1]), 4.0)
    """

    def __init__(
        self,
        n_clusters: int = 8,
        kernel: Any = None,
        init: Any = "k-means++",
        n_init: int = 10,
        max_iter: int = 300,
        random_state: Any = None,
        *,
        gamma: float | str | None = None,
        degree: int | None = None,
        coef0: float | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.kernel = kernel
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the clusters. y is ignored."""
        k = check_whole("n_clusters", self.n_clusters)
        max_iter = check_whole("max_iter", self.max_iter)
        kernel, given = self._read_training(X)
        N = len(given)
        if k > N:
            raise ValueError(f"n_clusters={k} is more than n_samples={N}. Ask for fewer clusters.")
        numbered = not isinstance(self.init, str)
        K = KernelMatrix.of(kernel, given, centred=True, whole=True)
        consequence = "there is no feature space, and its squared distances can be negative"
        warn_unless_semidefinite(_has_distances(K), consequence)
        rows = FeatureRows(K.points) if K.is_linear else GramRows(K.dense)
        if np.abs(rows.diagonal).max() > 1e300 / N**2:
            raise ValueError("The squared distances overflow double precision. Scale X down.")

        starts = self._starts(rows, k)
        # The last few points take many rounds to settle, so only the best run waits for them.
        runs = (lloyd(rows, start, k, max_iter, few=N // 500) for start in starts)
        best = min(runs, key=lambda run: run.inertia)
        rounds = best.rounds
        if not best.settled and rounds < max_iter:
            best = lloyd(rows, best.labels, k, max_iter - rounds + 1)
            rounds += best.rounds - 1
        members = best.labels == np.arange(k)[:, None]
        sizes = members.sum(axis=1)
        if not best.settled:
            message = f"The clusters still moved after {max_iter} rounds. Raise max_iter."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        elif not sizes.all():
            warnings.warn(
                f"Only {np.count_nonzero(sizes)} of the {k} clusters have members, as the kernel "
                "tells no more points apart. Lower n_clusters.",
                ConvergenceWarning,
                stacklevel=2,
            )
        first = np.where(sizes > 0, members.argmax(axis=1), N)
        order = np.arange(k) if numbered else np.argsort(first)

        self._remember_columns(X, kernel)
        self.labels_ = np.argsort(order)[best.labels]
        self.inertia_, self.n_iter_ = best.inertia, rounds
        self.dual_coef_ = (members / np.maximum(sizes, 1)[:, None])[order]
        # The nearest mean m has the greatest φ(x)·m − ‖m‖²/2.
        coef, b = self.dual_coef_.T, -best.squares[order] / 2
        self._function = K.function(K.points.T @ coef if K.is_linear else coef, b)
        return self

    def _starts(self, rows: GramRows, k: int) -> Iterator[np.ndarray]:
        """The labels from which each run begins."""
        N, random = len(rows.table), check_random_state(self.random_state)
        if isinstance(self.init, str):
            spread = check_choice("init", self.init, "k-means++", "random") == "k-means++"
            for _ in range(check_whole("n_init", self.n_init)):
                yield seed(rows, k, random) if spread else random.randint(k, size=N)
            return
        labels = read_numbers("init", self.init, N)
        if not np.isin(labels, np.arange(k)).all():
            raise ValueError(f"init holds an unknown cluster. Number the clusters 0 to {k - 1}.")
        yield labels.astype(int)

    @property
    def cluster_centers_(self) -> np.ndarray:
        """The mean of each cluster, or NaN for an empty one."""
        check_is_fitted(self)
        if type(self._kernel) is not kernels.Linear:
            raise AttributeError(
                "cluster_centers_ exists only with the linear kernel. With another, the means "
                "live in feature space: use dual_coef_ and predict."
            )
        space = self._function.space
        centre = space.centre if space.offset is None else space.offset.toarray()
        centres = self._function.w + (0.0 if centre is None else centre)
        return np.where(self.dual_coef_.any(axis=1, keepdims=True), centres, np.nan)

    def predict(self, X: Any) -> np.ndarray:
        """The cluster whose mean is nearest, for each row of X."""
        return self._evaluate(X).argmax(axis=1)
