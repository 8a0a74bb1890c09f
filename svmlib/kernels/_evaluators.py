"""Quick ways to compute the common kernels, and the choice among them."""

from functools import cache
from importlib import import_module
from types import ModuleType

import numpy as np

from svmlib._csr import SparseRows, as_sparse, squared_lengths
from svmlib.kernels._blocked import KernelEvaluator, cut
from svmlib.kernels._pairwise import WORKED_EXAMPLE, inner_products
from svmlib.kernels.base import Kernel
from svmlib.kernels.vectors import Gaussian, Linear, Polynomial

# Up to this many features, subtracting points is as quick as multiplying them.
_FEW_FEATURES = 6
# A thread takes this many such points at a time.
_JOB = 1536
# Below this, a Gaussian's value underflows to zero.
_VANISHES = 1e-308
# Centring rounds each coordinate, which is harmless within this many σ of the centre.
_NEAR_CENTRE = 1e4
# Single precision is worth trying within this many σ of the centre.
_NEAR_ENOUGH_FOR_SINGLE = 1e3
# Skipping zeros pays below this share of non-zeros. It rules out centring, so the points must lie
# within this many σ of the origin.
_SPARSE, _NEAR_ORIGIN = 0.15, 30
# Above this share of non-zeros, a dense matrix product is quicker than a sparse one.
_DENSE_ENOUGH = 0.05
# The most entries, 80 MB, in the weight vectors that are formed from sparse points.
_MOST_WEIGHTS = 10_000_000


@cache
def _loops() -> ModuleType:
    # Imported on use, because numba is slow to load.
    return import_module("svmlib.kernels._loops")


def _product_cost(features: int) -> float:
    return 0.5 + features / 50


def _sparse_product_cost(points: SparseRows) -> float:
    """It grows with the number of features that two typical points share."""
    shares = np.unique(points.indices[: points.indptr[100]], return_counts=True)[1] / 100
    return 4 + float(shares @ shares)


class LinearEvaluator(KernelEvaluator):
    """x·z. A combination of its rows needs no kernel values at all, only w = Σ coefᵢ xᵢ."""

    thread_safe = True
    cost = 0.0

    def block(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        return A @ B.T

    def gram(self, A: np.ndarray) -> np.ndarray:
        return A @ A.T

    def combine(self, coef: np.ndarray, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        return B @ (A.T @ coef)


class SparseLinearEvaluator(LinearEvaluator):
    """The same on sparse points, unless there are so many w that they would dwarf the data."""

    def block(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        return self.kernel.matrix(A, B)

    def gram(self, A: np.ndarray) -> np.ndarray:
        table = as_sparse(A)
        A = table.toarray() if table.nnz > _DENSE_ENOUGH * len(A) * A.shape[1] else A
        return self.block(A, A)

    def combine(self, coef: np.ndarray, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        if coef.ndim > 1 and A.shape[1] * coef.shape[1] > _MOST_WEIGHTS:
            return KernelEvaluator(self.kernel).combine(coef, A, B)
        values = super().combine(coef, A, B)
        if not np.isfinite(values).all():
            KernelEvaluator(self.kernel).combine(coef, A, B)  # which explains an overflow of x·z
        return values


class PolynomialEvaluator(KernelEvaluator):
    """One matrix product, then repeated multiplication in place of the slow general power."""

    thread_safe = True
    kernel: Polynomial

    def __init__(self, kernel: Polynomial, points: np.ndarray) -> None:
        super().__init__(kernel)
        self.cost = (
            _sparse_product_cost(points)
            if isinstance(points, SparseRows)
            else _product_cost(points.shape[1])
        )

    def block(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        k = self.kernel
        with np.errstate(all="ignore"):
            K = inner_products(A, B)
        _loops().polynomial_from_products(K, float(k.scale), float(k.offset), int(k.degree))
        return K if np.isfinite(K).all() else k.matrix(A, B)  # which explains the overflow


class GaussianByDifferences(KernelEvaluator):
    """The definition, coordinate by coordinate. It loses no digits, wherever the points lie."""

    thread_safe = True
    kernel: Gaussian

    def __init__(self, kernel: Gaussian, points: np.ndarray) -> None:
        super().__init__(kernel)
        self.gamma = 0.5 / float(kernel.sigma) ** 2
        self.cost = 0.4 + points.shape[1] / 15
        extents = np.ptp(points[:: len(points) // 100 + 1], axis=0)
        self.longest_axis, self.extent = extents.argmax(), extents.max()

    @np.errstate(all="ignore")
    def in_single_precision(self, points: np.ndarray) -> np.ndarray:
        centred, sigma = points - points[:: len(points) // 100 + 1].mean(axis=0), self.kernel.sigma
        in_range = 1e-10 < sigma < 1e10  # so that γ and the squared distances cannot overflow
        near = np.abs(centred).max() < _NEAR_ENOUGH_FOR_SINGLE * sigma
        return centred.astype(np.float32) if in_range and near else points

    def order(self, points: np.ndarray) -> np.ndarray | None:
        """Along the longest axis, so that each strip of points is far from most of the others."""
        keys, is_narrow = points[:, self.longest_axis], self.extent > 8 * self.kernel.sigma
        return keys.argsort() if is_narrow and (keys[1:] < keys[:-1]).any() else None

    def block(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        loops = _loops()
        return loops.gaussian_from_differences(loops.read_only(A), loops.read_only(B.T), self.gamma)

    def combine(self, coef: np.ndarray, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        return self._combine_above(_VANISHES, coef, A, B)

    def combine_near(self, coef: np.ndarray, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        return self._combine_above(float(np.finfo(A.dtype).eps) / 10, coef, A, B)

    def _combine_above(
        self, least: float, coef: np.ndarray, A: np.ndarray, B: np.ndarray
    ) -> np.ndarray:
        """Skip values below `least`. The rest are so cheap that returning to Python would show."""
        if coef.ndim > 1 or A.shape[1] > _FEW_FEATURES:
            return super().combine(coef, A, B)
        loops, total, reach = _loops(), np.empty(len(B)), np.sqrt(-np.log(least) / self.gamma)
        A, coef, order = loops.read_only(A), loops.read_only(coef.astype(float)), self.order(B)

        def work(j: slice) -> None:
            at = j if order is None else order[j]
            total[at] = loops.sum_of_gaussians(A, coef, loops.read_only(B[at]), self.gamma, reach)

        within_reach = 1.0 if self.extent < 3 * reach else 3 * reach / self.extent
        nanoseconds = len(A) * len(B) * within_reach * self.cost_with(A)
        self._share(work, cut(len(B), _JOB, multiple=2), nanoseconds)
        return total


class GaussianByProducts(KernelEvaluator):
    """exp(u·v − ½‖u‖² − ½‖v‖²) with u = (x − centre)/σ, so that a matrix product does the work."""

    thread_safe = True
    kernel: Gaussian

    def __init__(self, kernel: Gaussian, centre: np.ndarray) -> None:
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

    def in_single_precision(self, points: np.ndarray) -> np.ndarray:
        near = points[:, -1].max() < _NEAR_ENOUGH_FOR_SINGLE**2 / 2
        return points.astype(np.float32) if near else points

    @np.errstate(all="ignore")
    def block(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        K = A[:, :-1] @ B[:, :-1].T
        _loops().gaussian_from_products(K, A, B)
        return K


class GaussianBySparseProducts(KernelEvaluator):
    """The same on sparse tables, with u = x/σ. It is accurate only near the origin."""

    thread_safe = True
    kernel: Gaussian

    def __init__(self, kernel: Gaussian, points: SparseRows) -> None:
        super().__init__(kernel)
        self.cost = _sparse_product_cost(points)

    @np.errstate(over="ignore")
    def restate(self, points: np.ndarray) -> np.ndarray:
        table = as_sparse(points)
        return table.with_values(table.data / float(self.kernel.sigma))

    @np.errstate(all="ignore")
    def block(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        K = inner_products(A, B)
        _loops().gaussian_from_squares(K, squared_lengths(A), squared_lengths(B))
        return K


@np.errstate(all="ignore")
def _gaussian_evaluator(kernel: Gaussian, points: np.ndarray) -> KernelEvaluator:
    if isinstance(points, SparseRows):
        near = np.sqrt(squared_lengths(points).max()) < _NEAR_ORIGIN * kernel.sigma
        return GaussianBySparseProducts(kernel, points) if near else KernelEvaluator(kernel)
    if points.shape[1] <= _FEW_FEATURES:
        return GaussianByDifferences(kernel, points)
    sample, sigma = points[:: len(points) // 100 + 1], float(kernel.sigma)
    longest = np.sqrt(np.einsum("ij,ij->i", points, points).max()) / sigma
    density = np.count_nonzero(sample) / sample.size
    if density < _SPARSE and longest < _NEAR_ORIGIN:
        from svmlib.kernels._sparse import GaussianOnSparse

        return GaussianOnSparse(kernel, points.shape[1], density)
    centre = sample.sum(axis=0) / len(sample)
    if longest < _NEAR_CENTRE or np.ptp(points, axis=0).max() < _NEAR_CENTRE * sigma:
        return GaussianByProducts(kernel, centre)
    return GaussianByDifferences(kernel, points)


def evaluator_for(kernel: Kernel, points: np.ndarray) -> KernelEvaluator:
    """The quickest accurate way to compare these prepared points with any others."""
    # The types must match exactly, because a subclass may have changed the formula.
    if type(kernel) is Linear:
        is_sparse = isinstance(points, SparseRows)
        return SparseLinearEvaluator(kernel) if is_sparse else LinearEvaluator(kernel)
    if len(points) <= WORKED_EXAMPLE:
        return KernelEvaluator(kernel)
    if type(kernel) is Polynomial and kernel.degree <= 100:
        return PolynomialEvaluator(kernel, points)
    # Between these bounds, a distance whose square overflows or underflows gives k = 0 or k = 1.
    if type(kernel) is Gaussian and 1e-100 < kernel.sigma < 1e100:
        return _gaussian_evaluator(kernel, points)
    return KernelEvaluator(kernel)
