"""The form in which an estimator computes with its kernel, and the function that it fits.

A Gram matrix squares the sizes in the data: timestamps near 1e9 give entries near 1e18, in which
differences of a few seconds are lost. So a kernel with a short feature map is replaced by the
linear kernel on those features, moved near the origin when the estimator has a bias to absorb that.

Sparse points keep their kernel, even if it is linear, unless a dense copy would cost little. They
are moved only along the columns that have few zeros to fill in.
"""

from dataclasses import dataclass
from math import comb, prod

import numpy as np

from svmlib._csr import SparseRows, as_sparse
from svmlib._limit import check_dense_size, gram_limit
from svmlib._threads import share
from svmlib.kernels._evaluators import evaluator_for
from svmlib.kernels.base import Constant, Kernel, Scaled, Sum
from svmlib.kernels.custom import Dictionary, Precomputed
from svmlib.kernels.vectors import Linear, Polynomial

#: The longest feature map that is written out, unless the caller asks for more.
MOST_FEATURES = 250
# A table of more numbers than this (160 MB) is not made, nor copied without good reason.
_MOST_ENTRIES = 20_000_000
# A sparse table is made dense if that takes this few entries (8 MB), or this few a non-zero. The
# linear kernel needs hardly any kernel values, so it gains less from quick matrix products.
_FEW_ENTRIES, _FEW_FOR_EACH, _FEW_IF_LINEAR = 1_000_000, 10, 3
# A column is far from 0 if its middle value is this many times its typical deviation.
_FAR = 50
# Sparse columns are measured against this quantile of their sizes, as the small ones may be few.
_SMALL = 0.1
# The most queries that are evaluated at once, and how many numbers the processor's cache holds.
_STRIP, _CACHED = 4096, 60_000


def _dense_if_cheap(kernel: Kernel, points: np.ndarray, affordable: int) -> np.ndarray:
    """A dense copy of sparse points, if it is small or has at most `affordable` entries."""
    if not isinstance(points, SparseRows):
        return points
    few = _FEW_IF_LINEAR if type(kernel) is Linear else _FEW_FOR_EACH
    most = min(max(_FEW_ENTRIES, few * points.nnz, affordable), gram_limit() * 1e9 / 8)
    return points.toarray() if len(points) * points.shape[1] <= most else points


def _sparse_centre(points: SparseRows) -> SparseRows | None:
    """A row with the middle of each large column that is mostly non-zero, if there is one."""
    full = np.sort(points.large_columns(_SMALL))
    if len(full):
        full = full[np.bincount(points.indices)[full] > len(points) / 2]
    if not len(full):
        return None
    centre = _harmless_centre(points[:, full].toarray())
    return SparseRows((centre, full, [0, len(full)]), shape=(1, points.shape[1]))


def _swamping_column(points: SparseRows) -> int | None:
    """The largest column, if its rounding error in a sum of N values x·z would hide the others."""
    large = points.large_columns(_SMALL)
    if not len(large):
        return None
    # Past this share, an SVM with C = 1 can no longer be certified.
    error = np.finfo(float).eps * len(points) * Linear().diagonal(points).max()
    return int(large[0]) if error > 5e-3 * points.without(large).median_square() else None


def _feature_count(kernel: Kernel, points: np.ndarray) -> float:
    """The length of the kernel's feature map, which is infinite if `_features` has none."""
    # The types must match exactly, because a subclass may have changed the formula.
    if type(kernel) is Linear:
        return points.shape[1]
    if type(kernel) is Polynomial and kernel.semidefinite and kernel.degree <= MOST_FEATURES:
        return comb(points.shape[1] + kernel.degree - int(kernel.offset == 0), kernel.degree)
    if type(kernel) is Dictionary:
        return len(kernel.functions)
    if type(kernel) is Constant:
        return 1
    if type(kernel) is Scaled:
        return _feature_count(kernel.base, points)
    if type(kernel) is Sum:
        parts = (kernel.left, kernel.right)
        return sum(min(_feature_count(part, points), _MOST_ENTRIES) for part in parts)
    return np.inf


def _features(kernel: Kernel, points: np.ndarray) -> np.ndarray:
    match kernel:
        case Polynomial() | Dictionary():
            return kernel.features(points)
        case Constant():
            return np.full((len(points), 1), np.sqrt(kernel.value))
        case Scaled():
            return np.sqrt(kernel.factor) * _features(kernel.base, points)
        case Sum():
            return np.hstack([_features(kernel.left, points), _features(kernel.right, points)])
    return points


def _features_from(kernel: Kernel, origin: np.ndarray, points: np.ndarray) -> np.ndarray:
    """φ(x) − φ(origin). Far from 0, the powers of x are rounded by more than they differ."""
    match kernel:
        case Polynomial():
            return kernel._features_from(origin, points)
        case Scaled():
            return np.sqrt(kernel.factor) * _features_from(kernel.base, origin, points)
        case Sum():
            parts = (kernel.left, kernel.right)
            return np.hstack([_features_from(part, origin, points) for part in parts])
    return _features(kernel, points) - _features(kernel, origin[None])


@np.errstate(over="ignore", invalid="ignore")
def _middle(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A round number near the median of each column, and the column's typical deviation.

    A fitted model keeps this point, and the median itself could be a training row.
    """
    sample = np.sort(table[:: len(table) // 200 + 1], axis=0)
    median = sample[(len(sample) - 1) // 2]
    deviations = np.sort(np.abs(sample - median), axis=0)
    spread = deviations[len(sample) // 2]
    step = np.ldexp(0.5, np.frexp(np.where(spread > 0, spread, deviations[-1]))[1])
    rounded = np.round(median / step) * step
    return np.where((deviations[-1] > 0) & np.isfinite(rounded), rounded, median), spread


def _harmless_centre(features: np.ndarray) -> np.ndarray:
    """The middle of each feature, or 0 where subtracting it would round the data or gain little."""
    centre, spread = _middle(features)
    if features.size > _MOST_ENTRIES and np.abs(centre).max() <= _FAR * spread.max():
        return np.zeros_like(centre)
    with np.errstate(over="ignore"):
        for start in range(0, len(features), 1000):
            strip = features[start : start + 1000]
            centre[((strip - centre) + centre != strip).any(axis=0)] = 0
    return centre


class _Lookup(Kernel):
    """Precomputed values. A training point is its number, and a new one its row of values."""

    takes_vectors = False

    def formula(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        return A[:, B] if B.ndim == 1 else B[:, A].T


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """The user's kernel, `original`, restated as `kernel` on the points that `embed` returns."""

    original: Kernel
    kernel: Kernel
    #: What is subtracted from explicit features. It is None if the features are only implicit.
    centre: np.ndarray | None = None
    #: The point whose features are the centre, where subtracting them would lose digits.
    origin: np.ndarray | None = None
    #: What is subtracted from sparse points, as a table of one row.
    offset: SparseRows | None = None

    @classmethod
    def of(
        cls,
        kernel: Kernel,
        points: np.ndarray,
        rows: np.ndarray,
        centred: bool,
        most_features: float = MOST_FEATURES,
        whole: bool = False,
    ) -> tuple["FeatureSpace", np.ndarray]:
        """The space for some rows of the prepared training points, and those rows in it."""
        if isinstance(kernel, Precomputed):
            return cls(kernel, _Lookup()), rows
        points = points if len(rows) == len(points) else points[rows]
        points = _dense_if_cheap(kernel, points, len(rows) ** 2 if whole else 0)
        if isinstance(points, SparseRows):
            if type(kernel) is not Linear:
                return cls(kernel, kernel), points
            space = cls(kernel, kernel, offset=_sparse_centre(points) if centred else None)
            moved = space.embed(points)
            if (column := _swamping_column(as_sparse(moved))) is None:
                return space, moved
            if prod(points.shape) > gram_limit() * 1e9 / 8:
                raise ValueError(
                    f"Column {column} of X reaches {abs(points[:, [column]]).max():.3g}, so the "
                    "linear kernel would lose the small columns to rounding, and this sparse table "
                    "is too large to fit as a dense one. Scale the columns first, for example "
                    "with scikit-learn's MaxAbsScaler."
                )
            points = points.toarray()  # explicit features keep a small column beside a large one
        if type(kernel) is not Linear:
            if _feature_count(kernel, points) > min(most_features, _MOST_ENTRIES / len(points)):
                return cls(kernel, kernel), points
            kernel.diagonal(points)  # an overflow is reported in the name of the user's kernel
            if centred and points.dtype != object:
                origin, spread = _middle(points)
                if ((spread > 0) & (np.abs(origin) > _FAR * spread)).any():
                    space = cls(kernel, Linear(), _features(kernel, origin[None])[0], origin)
                    return space, space.embed(points)
        features = _features(kernel, points)
        centre = _harmless_centre(features) if centred else np.zeros(features.shape[1])
        features = features - centre if centre.any() else features
        Linear().diagonal(features)
        return cls(kernel, Linear(), centre), features

    @property
    def is_explicit(self) -> bool:
        """Whether the points are their own features, so that w can be written down."""
        return self.centre is not None

    def embed(self, points: np.ndarray) -> np.ndarray:
        """Restate new prepared points."""
        if self.offset is not None:
            return as_sparse(points) - self.offset[np.zeros(len(points), dtype=int)]
        if self.origin is not None:
            return _features_from(self.original, self.origin, points)
        return points if self.centre is None else _features(self.original, points) - self.centre


@dataclass(frozen=True, eq=False)
class KernelExpansion:
    """A fitted function f(x) = Σ coefᵢ k(pointsᵢ, x) + b, or one for each column of `coef`.

    Where the space has explicit features, `points` is None and `coef` is w itself.
    """

    space: FeatureSpace
    points: np.ndarray | None
    coef: np.ndarray
    b: float | np.ndarray = 0.0

    def __call__(self, queries: np.ndarray) -> np.ndarray:
        """Evaluate at prepared points, a strip at a time so that memory stays flat."""
        if isinstance(self.points, SparseRows):
            return self._values(as_sparse(queries))
        if isinstance(queries, SparseRows):
            step = _FEW_ENTRIES // queries.shape[1] + 1
            strips = (queries[i : i + step].toarray() for i in range(0, len(queries), step))
            return np.concatenate([self._values(strip) for strip in strips])
        return self._values(queries)

    def _values(self, queries: np.ndarray) -> np.ndarray:
        """The same, for queries that are sparse if and only if `points` are."""
        values = np.empty((len(queries), *self.coef.shape[1:]))
        if self.points is None:
            step = min(_STRIP, max(_STRIP // 16, _CACHED // max(len(self.coef), 1)))
            for start in range(0, len(queries), step):
                A, out = self.space.embed(queries[start : start + step]), values[start:][:step]
                part = Linear().matrix(A, np.atleast_2d(self.coef.T))
                np.add(part.reshape(out.shape), self.b, out=out)
            return values
        evaluator = evaluator_for(self.space.kernel, self.points)
        points = evaluator.restate(self.points)
        # With many columns the strips are short, and threads take whole strips.
        step = min(_STRIP, max(_STRIP // 8, _CACHED // max(values[:1].size, 1)))

        def work(start: int) -> None:
            A = evaluator.restate(self.space.embed(queries[start : start + step]))
            np.add(evaluator.combine(self.coef, points, A), self.b, out=values[start:][:step])

        with evaluator.cores() as threads:
            share(work, range(0, len(queries), step), threads if step < _STRIP else 1)
        return values

    def partial_sums(self, queries: np.ndarray, groups: list[np.ndarray]) -> list[np.ndarray]:
        """Σ coefᵢ k(pointsᵢ, x) over each group of the points, for a few thousand queries."""
        assert self.points is not None
        evaluator = evaluator_for(self.space.kernel, self.points)
        A, B = evaluator.restate(self.points), evaluator.restate(self.space.embed(queries))
        return [evaluator.combine(self.coef[group], A[group], B) for group in groups]

    @property
    def shift(self) -> float | np.ndarray:
        """How much greater b is here than for the user's kernel, because of the centring."""
        if (offset := self.space.offset) is not None and self.points is not None:
            # From w as `coef_` gives it, since a large offset magnifies any difference in rounding.
            return self._weights_from(self.points[:, offset.indices]) @ offset.data
        return 0.0 if self.space.centre is None else self.space.centre @ self.coef

    @property
    def w(self) -> np.ndarray:
        """The weight vector, or one row for each function. It needs the linear kernel."""
        if type(self.space.original) is not Linear:
            raise AttributeError(
                "coef_ exists only with the linear kernel. With another, w lives in feature "
                "space: use dual_coef_ and decision_function or predict."
            )
        return self.coef.T if self.points is None else self._weights_from(self.points)

    def _weights_from(self, points: np.ndarray) -> np.ndarray:
        check_dense_size(prod(self.coef.shape[1:]), points.shape[1], "coef_", "Use dual_coef_")
        return (points.T @ self.coef).T
