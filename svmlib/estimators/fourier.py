"""Approximate features from a sample of a kernel's frequencies."""

import math
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state

from svmlib import kernels
from svmlib.estimators.features import FeatureMap
from svmlib.estimators.inputs import check_count
from svmlib.kernels._limit import check_dense_size
from svmlib.tiles.compiled import compiled
from svmlib.tiles.threads import borrowed_cores, share

# This many features stay in the processor's cache between the product and the cosine.
_TILE = 2**16
# The series of sin(2πt), highest power first. It is exact to rounding for |t| ≤ ¼.
_SINE = tuple((-1) ** (n // 2) * math.tau**n / math.factorial(n) for n in range(21, 0, -2))


def frequencies(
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
            omega, height = frequencies(kernel.base, shape, random)
            return omega, kernel.factor * height
        case kernels.Normalised():
            return frequencies(kernel.base, shape, random)[0], 1.0
        case kernels.Sum():  # each frequency comes from one of the two terms
            (left, g), (right, h) = (
                frequencies(k, shape, random) for k in (kernel.left, kernel.right)
            )
            return np.where((g + h) * random.uniform(size=shape[1]) < g, left, right), g + h
        case kernels.Product():  # multiplying waves adds their frequencies
            (left, g), (right, h) = (
                frequencies(k, shape, random) for k in (kernel.left, kernel.right)
            )
            return left + right, g * h
        case kernels.Power():
            omega, height = np.zeros(shape), 1.0
            for _ in range(kernel.exponent):
                more, h = frequencies(kernel.base, shape, random)
                omega, height = omega + more, height * h
            return omega, height
    raise ValueError(
        f"Fourier features need a kernel of x − z whose frequencies are known, and {kernel!r} is "
        "not one. Use Gaussian, Laplacian, or their sums and products; for any other, Nystroem."
    )


@compiled
def _cosines(angles: np.ndarray, offsets: np.ndarray, amplitude: float) -> None:
    """Turn each angle into amplitude·cos(angle + offset), several at a time as np.cos cannot."""
    for i in range(len(angles)):
        row = angles[i]
        for j in range(len(row)):
            turns = (row[j] + offsets[j]) * (1 / math.tau)
            t = 0.25 - abs(turns - np.rint(turns))
            series = 0.0
            for term in _SINE:
                series = series * (t * t) + term
            row[j] = amplitude * t * series


class RandomFourierFeatures(FeatureMap):
    """D random waves z(x) = √(2/D)·cos(ω·x + b), for which z(x)·z(x′) is k(x, x′) on average.

    The frequencies ω are drawn from the kernel's Fourier transform, and the phases b evenly from
    0 to 2π. The error in a kernel value is about 1/√D, whatever the data.

    Parameters
    ----------
    n_components : int
        The number D of features.
    kernel : Kernel
        `Gaussian` or `Laplacian`, or a sum, product, power or multiple of those, which scales the
        features by √k(x, x). None means ``Gaussian(sigma=1.0)``.
    random_state : int or RandomState, optional
        The seed for the waves.

    Attributes
    ----------
    random_weights_ : array of shape (d, D)
        The frequencies ω.
    random_offset_ : array of shape (D,)
        The phases b.

    Examples
    --------
    >>> Z = RandomFourierFeatures(10_000, random_state=0).fit_transform([[0], [1]])
    >>> (Z @ Z.T).round(1)  # exp(−½) = 0.607
    array([[1. , 0.6],
           [0.6, 1. ]])
    """

    _default_kernel = kernels.Gaussian

    def __init__(
        self, n_components: int = 100, kernel: Any = None, random_state: Any = None
    ) -> None:
        self.n_components = n_components
        self.kernel = kernel
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Draw the waves. Of X only the number of columns is used, and y is ignored."""
        D = check_count("n_components", self.n_components)
        kernel, given = self._read_training(X)
        shape = (given.shape[1] if kernel.takes_vectors else 0, D)
        check_dense_size(*shape, "The table of frequencies", "Use fewer components")
        random = check_random_state(self.random_state)
        with np.errstate(over="ignore", invalid="ignore"):  # `transform` reports it
            omega, height = frequencies(kernel, shape, random)

        self._remember_columns(X, kernel)
        self.random_weights_, self.random_offset_ = omega, random.uniform(0, math.tau, D)
        self._amplitude, self._n_features_out = math.sqrt(2 * height / D), D
        return self

    def _fill(self, features: np.ndarray, points: np.ndarray) -> None:
        rows = max(_TILE // features.shape[1], 128)

        @np.errstate(over="ignore", invalid="ignore")
        def work(start: int) -> None:
            tile = features[start : start + rows]
            np.matmul(points[start : start + rows], self.random_weights_, out=tile)
            _cosines(tile, self.random_offset_, self._amplitude)
            if np.isnan(tile).any():
                raise ValueError("ω·x overflows double precision. Scale X down, or raise sigma.")

        with borrowed_cores() as threads:
            share(work, range(0, len(points), rows), threads if len(points) > rows else 1)
