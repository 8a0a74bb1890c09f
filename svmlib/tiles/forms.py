"""Quick ways to compute the common kernels, and the choice among them."""

import sys
from functools import cache
from importlib import import_module
from types import ModuleType

import numpy as np

from svmlib import kernels
from svmlib.tiles.tiling import Form, cut

#: With this many points or fewer, plain NumPy is done long before numba could be loaded.
TINY = 100
# Up to this many features, subtracting points is as quick as multiplying them.
_FEW_FEATURES = 6
# This many such points stay in the nearest cache while all the others pass by.
_STRIP = 512
# Centring rounds each coordinate, which is harmless within this many σ of the centre.
_NEAR_CENTRE = 1e4
# Skipping zeros pays below this share of non-zeros. It rules out centring, so the points must lie
# within this many σ of the origin.
_SPARSE, _NEAR_ORIGIN = 0.15, 30


@cache
def _loops() -> ModuleType:
    # Imported on use, because numba is slow to load.
    return import_module("svmlib.tiles.compiled")


def _product_cost(features: int) -> float:
    return 0.5 + features / 50


class LinearForm(Form):
    """x·z. A combination of its rows needs no kernel values at all, only w = Σ coefᵢ xᵢ."""

    thread_safe = True
    cost = 0.0

    def tile(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        return A @ B.T

    def gram(self, A: np.ndarray) -> np.ndarray:
        return A @ A.T

    def combine(self, coef: np.ndarray, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        return B @ (A.T @ coef)


class PolynomialForm(Form):
    """One matrix product, then repeated multiplication in place of the slow general power."""

    thread_safe = True
    kernel: kernels.Polynomial

    def __init__(self, kernel: kernels.Polynomial, points: np.ndarray) -> None:
        super().__init__(kernel)
        self.cost = _product_cost(points.shape[1])

    def tile(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        k = self.kernel
        with np.errstate(all="ignore"):
            K = A @ B.T
        _loops().polynomial_from_products(K, float(k.scale), float(k.offset), int(k.degree))
        return K if np.isfinite(K).all() else k.matrix(A, B)  # which explains the overflow


class GaussianByDifferences(Form):
    """The definition, coordinate by coordinate. It loses no digits, wherever the points lie."""

    thread_safe = True

    def __init__(self, kernel: kernels.Gaussian, points: np.ndarray) -> None:
        super().__init__(kernel)
        self.gamma = 0.5 / float(kernel.sigma) ** 2
        self.cost = 0.4 + points.shape[1] / 15

    def tile(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        loops = _loops()
        return loops.gaussian_from_differences(loops.read_only(A), loops.read_only(B.T), self.gamma)

    def combine(self, coef: np.ndarray, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        """These values are so cheap that returning to Python for each tile would show."""
        if coef.ndim > 1 or A.shape[1] > _FEW_FEATURES:
            return super().combine(coef, A, B)
        loops, total = _loops(), np.empty(len(B))
        coef, A = loops.read_only(coef.astype(float)), loops.read_only(A)

        def work(j: slice) -> None:
            total[j] = loops.sum_of_gaussians(coef, A, loops.read_only(B[j].T), self.gamma)

        self._share(work, cut(len(B), _STRIP, multiple=2), len(A) * len(B))
        return total


class GaussianByProducts(Form):
    """exp(u·v − ½‖u‖² − ½‖v‖²) with u = (x − centre)/σ, so that a matrix product does the work."""

    thread_safe = True
    kernel: kernels.Gaussian

    def __init__(self, kernel: kernels.Gaussian, centre: np.ndarray) -> None:
        super().__init__(kernel)
        self.centre = centre
        self.cost = _product_cost(len(centre))

    @np.errstate(over="ignore")
    def restate(self, points: np.ndarray) -> np.ndarray:
        """The rows (u, ½‖u‖²)."""
        restated = np.empty((len(points), points.shape[1] + 1))
        U = np.subtract(points, self.centre, out=restated[:, :-1])
        U *= 1 / float(self.kernel.sigma)
        restated[:, -1] = np.einsum("ij,ij->i", U, U) / 2
        return restated

    @np.errstate(all="ignore")
    def tile(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        K = A[:, :-1] @ B[:, :-1].T
        _loops().gaussian_from_products(K, A, B)
        return K


def is_ordinary(sigma: float) -> bool:
    """Whether a distance whose square overflows or underflows is sure to give k = 0 or k = 1."""
    return 1e-100 < sigma < 1e100


@np.errstate(all="ignore")
def _gaussian_form(kernel: kernels.Gaussian, points: np.ndarray) -> Form:
    if points.shape[1] <= _FEW_FEATURES:
        return GaussianByDifferences(kernel, points)
    sample, sigma = points[:: len(points) // 100 + 1], float(kernel.sigma)
    longest = np.sqrt(np.einsum("ij,ij->i", points, points).max()) / sigma
    density = np.count_nonzero(sample) / sample.size
    if density < _SPARSE and longest < _NEAR_ORIGIN:
        from svmlib.tiles.sparse import GaussianOnSparse

        return GaussianOnSparse(kernel, points.shape[1], density)
    centre = sample.sum(axis=0) / len(sample)
    if longest < _NEAR_CENTRE or np.ptp(points, axis=0).max() < _NEAR_CENTRE * sigma:
        return GaussianByProducts(kernel, centre)
    return GaussianByDifferences(kernel, points)


def form_of(kernel: kernels.Kernel, points: np.ndarray) -> Form:
    """The quickest accurate way to compare these prepared points with any others."""
    # The types must match exactly, because a subclass may have changed the formula.
    if type(kernel) is kernels.Linear:
        return LinearForm(kernel)
    if len(points) <= TINY and "numba" not in sys.modules:
        return Form(kernel)
    if type(kernel) is kernels.Polynomial and kernel.degree <= 100:
        return PolynomialForm(kernel, points)
    if type(kernel) is kernels.Gaussian and is_ordinary(kernel.sigma) and len(points):
        return _gaussian_form(kernel, points)
    return Form(kernel)
