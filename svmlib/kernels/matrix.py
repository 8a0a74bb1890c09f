"""The Gram matrix of a training set, computed only as far as it is asked for."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from svmlib._csr import SparseRows
from svmlib._limit import check_gram_size, gram_limit
from svmlib.kernels._blocked import KernelEvaluator
from svmlib.kernels._evaluators import evaluator_for
from svmlib.kernels._pairwise import WORKED_EXAMPLE
from svmlib.kernels.base import Kernel
from svmlib.kernels.custom import Precomputed
from svmlib.kernels.feature_space import MOST_FEATURES, FeatureSpace, KernelExpansion
from svmlib.kernels.gram import as_symmetric, is_semidefinite, precision_of
from svmlib.kernels.vectors import Linear

__all__ = ["EPS", "STORED_WHOLE", "WORTH_KEEPING", "KernelEvaluator", "KernelMatrix"]

EPS = float(np.finfo(np.float64).eps)
#: Up to this many points, K is simply stored whole. That takes 8 MB.
STORED_WHOLE = 1000
#: A kernel value that takes fewer nanoseconds than this is quicker to compute again than to keep.
WORTH_KEEPING = 0.85


class KernelMatrix:
    """K, with Kᵢⱼ = k(xᵢ, xⱼ), for `points` that have been restated in a feature `space`.

    Point i is row `rows[i]` of the user's X.
    """

    def __init__(self, space: FeatureSpace, points: np.ndarray, rows: np.ndarray) -> None:
        self.space, self.points, self.rows = space, points, rows
        #: Whether the whole training set is so small that numba is not worth loading for it.
        self.is_worked_example = len(points) <= WORKED_EXAMPLE

    @classmethod
    def of(
        cls,
        kernel: Kernel,
        points: np.ndarray,
        kept: np.ndarray | None = None,
        centred: bool = False,
        most_features: float = MOST_FEATURES,
        whole: bool = False,
    ) -> "KernelMatrix":
        """The matrix of prepared points, or of those marked as `kept`.

        A function with a bias does not mind where the origin of feature space is. For such a
        function the features may be `centred`, which saves digits. A caller that will form the
        `whole` matrix, unless the features are explicit, can afford a table of that size.
        """
        rows = np.arange(len(points)) if kept is None else np.flatnonzero(kept)
        K = cls(*FeatureSpace.of(kernel, points, rows, centred, most_features, whole), rows)
        if isinstance(kernel, Precomputed):
            given = kernel.matrix(points, points)
            given = given if len(rows) == len(points) else given[np.ix_(rows, rows)]
            K.dense, K.precision = given.astype(float, copy=False), precision_of(given)
        return K

    def take(self, chosen: np.ndarray) -> "KernelMatrix":
        """The matrix of some of the points, in order. It inherits what is already known."""
        if len(chosen) == len(self):
            return self
        part = KernelMatrix(self.space, self.points[chosen], self.rows[chosen])
        part.semidefinite, part.evaluator = self.semidefinite, self.evaluator
        part.is_worked_example, part.precision = self.is_worked_example, self.precision
        if self.is_stored:
            part.dense = self.dense[np.ix_(chosen, chosen)]
        return part

    def __len__(self) -> int:
        return len(self.points)

    @property
    def is_linear(self) -> bool:
        """Whether the points are their own features, so that w = Σ βᵢxᵢ can be written down."""
        return self.space.is_explicit

    @property
    def is_sparse_linear(self) -> bool:
        """Whether the kernel is linear on sparse points. f is then kept as for any other kernel."""
        return isinstance(self.points, SparseRows) and type(self.space.kernel) is Linear

    @property
    def is_stored(self) -> bool:
        """Whether `dense` has been formed, so that entries cost next to nothing."""
        return "dense" in vars(self)

    @cached_property
    def evaluator(self) -> KernelEvaluator:
        """The quickest way to compute this kernel on these points."""
        return evaluator_for(self.space.kernel, self.points)

    @cached_property
    def restated(self) -> np.ndarray:
        """The points as `evaluator` wants them."""
        return self.evaluator.restate(self.points)

    @cached_property
    def dense(self) -> np.ndarray:
        """The whole matrix, refused if it is past the size limit."""
        check_gram_size(len(self))
        K = self.evaluator.gram(self.restated)
        return K if self.space.kernel.semidefinite else as_symmetric(K, self.precision)

    def store_if_worth(self, megabytes: float) -> None:
        """Form `dense` for the sake of many fits, if it fits and is sooner read than computed."""
        if self.evaluator.cost >= WORTH_KEEPING and 8 * len(self) ** 2 <= megabytes * 2**20:
            _ = self.dense

    @cached_property
    def diagonal(self) -> np.ndarray:
        """Each Kᵢᵢ."""
        if self.is_stored:
            return self.dense.diagonal().copy()
        return self.space.kernel.diagonal(self.points)

    @cached_property
    def median_length(self) -> float:
        """The median of those ‖φ(xᵢ)‖ that are not zero."""
        squares = np.sort(np.abs(self.diagonal[self.diagonal != 0]))
        return float(np.sqrt(squares[(len(squares) - 1) // 2])) if len(squares) else 1e-150

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each ‖φ(xᵢ)‖, or the median length if that is more. Their products bound each |Kᵢⱼ|."""
        return np.maximum(np.sqrt(np.abs(self.diagonal)), self.median_length)

    @cached_property
    def semidefinite(self) -> bool | None:
        """Whether K is positive semidefinite, or None if it is too large to be tested."""
        if self.space.kernel.semidefinite:
            return True
        if not self.is_stored and len(self) > STORED_WHOLE:
            sample = np.arange(0, len(self), len(self) // STORED_WHOLE + 1)
            block = as_symmetric(self.block(sample, sample), self.precision)
            if not is_semidefinite(block, self.precision):
                return False  # a sample can refute it, but only the whole matrix can confirm it
            if 8 * len(self) ** 2 > 1e9 * gram_limit():
                return None
        return is_semidefinite(self.dense, self.precision)

    @cached_property
    def precision(self) -> float:
        """The relative spacing of K's entries. The type of one value shows it."""
        if self.is_linear:
            return EPS
        return precision_of(self.space.kernel.matrix(self.points[:1], self.points[-1:]))

    def block(self, i: np.ndarray, j: np.ndarray | None = None) -> np.ndarray:
        """Rows i and columns j; whole rows if j is left out."""
        if self.is_stored:
            return self.dense[i] if j is None else self.dense[i].take(j, axis=1)
        return self.evaluator.block(
            self.restated[i], self.restated[slice(None) if j is None else j]
        )

    def __matmul__(self, coef: np.ndarray) -> np.ndarray:
        """K @ coef, to within `rounding`. It skips zeros in `coef`, and perhaps negligible Kᵢⱼ."""
        if self.is_linear:
            return self.points @ (self.points.T @ coef)
        if self.is_stored:
            return self.dense @ coef
        used = _used(coef)
        if coef.ndim > 1 or len(used) <= STORED_WHOLE or self.evaluator.cost < WORTH_KEEPING:
            return self.evaluator.combine_near(coef[used], self.restated[used], self.restated)
        # Among the points that are used, K is symmetric, and half of it is enough.
        total, others = np.empty(len(self)), np.flatnonzero(coef == 0)
        total[used] = self.evaluator.combine_among(coef[used], self.restated[used])
        total[others] = self.product_at(others, coef)
        return total

    def product_at(self, rows: np.ndarray, coef: np.ndarray) -> np.ndarray:
        """K[rows] @ coef."""
        if not len(rows):
            return np.zeros(0)
        used = _used(coef)
        return self.evaluator.combine_near(coef[used], self.restated[used], self.restated[rows])

    def rounding(self, coef: np.ndarray) -> np.ndarray:
        """How far rounding can move each entry of K @ coef."""
        return EPS * self.lengths * (self.lengths @ np.abs(coef))

    def function(self, coef: np.ndarray, b: float | np.ndarray = 0.0) -> KernelExpansion:
        """f(x) = w·x + b if K is linear and `coef` is w; otherwise Σ coefᵢ k(xᵢ, x) + b.

        It keeps only the points whose coefficient is not zero.
        """
        if self.is_linear:
            return KernelExpansion(self.space, None, coef, b)
        used = _used(coef)
        return KernelExpansion(self.space, self.points[used], coef[used], b)

    def first_duplicates(self) -> np.ndarray:
        """For each point, the first point that is the same as it."""
        if isinstance(A := self.points, SparseRows):
            seen: dict[bytes, int] = {}
            rows = (A.indices[i:j].tobytes() + A.data[i:j].tobytes() for i, j in pairwise(A.indptr))
            return np.array([seen.setdefault(row, i) for i, row in enumerate(rows)])
        is_table = self.points.ndim == 2
        keys = self.points if is_table else self.dense
        _, first, group = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        return first[group.ravel()]


def _used(coef: np.ndarray) -> np.ndarray:
    return np.flatnonzero(coef.reshape(len(coef), -1).any(axis=1))
