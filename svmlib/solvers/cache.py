"""Where decomposition gets its kernel values: stored whole, computed afresh, or from a cache.

The cache of recently used rows is that of SVMlight (Joachims, 1999) and Chapter 12.
"""

from abc import ABC, abstractmethod

import numpy as np
from scipy.linalg import norm

from svmlib._compiled import in_either_precision
from svmlib.kernels.matrix import STORED_WHOLE, WORTH_KEEPING, KernelEvaluator, KernelMatrix
from svmlib.problem import DualProblem

_NOWHERE = -1
# Picking one value out of a stored row takes about this many nanoseconds.
_PICKING = 4.0


def kernel_rows(problem: DualProblem, cache_size: float, single: bool = False) -> "KernelRows":
    """The quickest source of kernel values that keeps no more than `cache_size` megabytes.

    If asked, it works in `single` precision where the kernel and the points allow that.
    """
    K, N, room = problem.K, len(problem.K), int(cache_size * 2**20)
    # Strings and graphs are best compared all at once, as their features are then counted once.
    if K.is_stored or (
        (N <= STORED_WHOLE or not K.space.kernel.takes_vectors) and room >= 8 * N * N
    ):
        return StoredRows(K.dense, problem.point_of)
    evaluator, point_of = K.evaluator, problem.point_of
    points, error = _in_single_precision(K) if single else (K.restated, 0.0)
    if evaluator.cost_with(points) >= WORTH_KEEPING:
        precision = np.dtype(np.float32 if error else float)
        memory = np.empty(min(room // precision.itemsize, 2 * N * N), precision)
        return CachedRows(evaluator, points, point_of, memory, error)
    if (order := evaluator.order(points)) is not None:  # once, and not in every round
        points, point_of = points[order], order.argsort()[point_of]
    return ComputedRows(evaluator, points, point_of, error)


def _in_single_precision(K: KernelMatrix) -> tuple[np.ndarray, float]:
    """The points, rounded if they can be, and the root mean square of the errors this puts in K."""
    if (points := K.evaluator.in_single_precision(K.restated)) is K.restated:
        return points, 0.0
    sample = np.arange(0, len(K), len(K) // 64 + 1)
    errors = K.evaluator.gram(points[sample]) - K.evaluator.gram(K.restated[sample])
    # A sample may miss the few large entries of a narrow kernel, but each row has at least one.
    least = float(np.finfo(np.float32).eps) ** 2 / len(K)
    return points, float(np.sqrt(max(np.mean(errors**2), least)))


class KernelRows(ABC):
    """The matrix K over some variables. Several variables may share one point."""

    #: The typical error of an entry in single precision, or 0 in double.
    entry_error: float

    def rounding(self, coef: np.ndarray) -> float:
        """An estimate of how far those errors can move the violation, if β changes by `coef`.

        They add up as random errors do. Among thousands of biases, one may be four standard
        deviations too high and another as far too low.
        """
        return 8 * self.entry_error * norm(coef, check_finite=False) if self.entry_error else 0.0

    @abstractmethod
    def block(self, chosen: np.ndarray) -> np.ndarray:
        """The rows and columns of the chosen variables."""

    @abstractmethod
    def combine(self, chosen: np.ndarray, coef: np.ndarray, likely_again: np.ndarray) -> np.ndarray:
        """coef @ K[chosen], with a hint as to which of those rows will be wanted again."""

    def restricted(self, chosen: np.ndarray) -> "KernelRows":
        """K over the chosen variables alone. It is valid until this one is next used."""
        if len(chosen) <= STORED_WHOLE:
            return StoredRows(self.block(chosen), np.arange(len(chosen)), self.entry_error)
        return self._narrowed(chosen)

    @abstractmethod
    def _narrowed(self, chosen: np.ndarray) -> "KernelRows":
        """The same, when there are too many variables to store K."""


class ComputedRows(KernelRows):
    """Computes every value afresh. Variable i belongs to `points[point_of[i]]`."""

    def __init__(
        self,
        evaluator: KernelEvaluator,
        points: np.ndarray,
        point_of: np.ndarray,
        entry_error: float,
    ) -> None:
        self.evaluator, self.points, self.point_of = evaluator, points, point_of
        self.entry_error = entry_error

    def _per_point(self, chosen: np.ndarray, coef: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The points whose coefficient is not zero, and those coefficients."""
        coef = np.bincount(self.point_of[chosen], coef, len(self.points))
        moved = np.flatnonzero(coef != 0)
        return moved, coef[moved]

    def block(self, chosen: np.ndarray) -> np.ndarray:
        return self.evaluator.gram(self.points[self.point_of[chosen]])

    def combine(self, chosen: np.ndarray, coef: np.ndarray, likely_again: np.ndarray) -> np.ndarray:
        moved, coef = self._per_point(chosen, coef)
        return self.evaluator.combine_near(coef, self.points[moved], self.points)[self.point_of]

    def _narrowed(self, chosen: np.ndarray) -> KernelRows:
        kept, point_of = np.unique(self.point_of[chosen], return_inverse=True)
        return ComputedRows(self.evaluator, self.points[kept], point_of, self.entry_error)


class StoredRows(KernelRows):
    """Reads from a Gram matrix of points. Variable i belongs to its row `point_of[i]`."""

    def __init__(self, K: np.ndarray, point_of: np.ndarray, entry_error: float = 0.0) -> None:
        self.K, self.point_of, self.entry_error = K, point_of, entry_error

    def block(self, chosen: np.ndarray) -> np.ndarray:
        points = self.point_of[chosen]
        is_whole = np.array_equal(points, np.arange(len(self.K)))
        return self.K if is_whole else submatrix(self.K, points, points)

    def combine(self, chosen: np.ndarray, coef: np.ndarray, likely_again: np.ndarray) -> np.ndarray:
        return combine_rows(self.K, self.point_of[chosen], coef)[self.point_of]

    def _narrowed(self, chosen: np.ndarray) -> KernelRows:
        return StoredRows(self.K, self.point_of[chosen], self.entry_error)


class CachedRows(ComputedRows):
    """Keeps the rows that are likely to be wanted again, dropping the least recently used.

    Point i's row, if we have it, is `store[slot[i]]`. Slots are filled from the end of `memory`,
    because a restriction borrows its beginning.
    """

    def __init__(
        self,
        evaluator: KernelEvaluator,
        points: np.ndarray,
        point_of: np.ndarray,
        memory: np.ndarray,
        entry_error: float = 0.0,
    ) -> None:
        super().__init__(evaluator, points, point_of, entry_error)
        N = len(points)
        self.memory = memory
        self.store = memory[: len(memory) // N * N].reshape(-1, N)
        self.slot = np.full(N, _NOWHERE)
        self.last_used = np.zeros(len(self.store), dtype=int)  # 0 if the slot is empty
        self.clock = 1

    def block(self, chosen: np.ndarray) -> np.ndarray:
        points = self.point_of[chosen]
        have = self.slot[points] != _NOWHERE
        spared = 1 - (1 - have.mean()) ** 2  # the share that our rows and their mirror images cover
        if self.evaluator.cost_with(self.points) * spared < _PICKING:
            return super().block(chosen)
        picked = submatrix(self.store, self.slot[points[have]], points)
        return _assemble(picked, have, super().block(chosen[~have]))

    def combine(self, chosen: np.ndarray, coef: np.ndarray, likely_again: np.ndarray) -> np.ndarray:
        moved, coef = self._per_point(chosen, coef)
        wanted = np.bincount(self.point_of[chosen], likely_again, len(self.points))[moved] > 0
        have = self.slot[moved] != _NOWHERE
        slots = self.slot[moved[have]]
        total = combine_rows(self.store, slots, coef[have])
        self.clock += 1
        self.last_used[slots] = np.where(wanted[have], self.clock, 1)  # the unwanted go first

        self._admit(moved[wanted & ~have])
        missing, coef = moved[~have], coef[~have]
        slots = self.slot[missing]

        def absorb(i: slice, j: slice, block: np.ndarray) -> None:
            total[j] += self.evaluator.add_up(coef[i], block)
            _keep(block, self.store, slots[i], j.start)

        self.evaluator.sweep(self.points[missing], self.points, absorb)
        return total[self.point_of]

    def _narrowed(self, chosen: np.ndarray) -> KernelRows:
        kept, point_of = np.unique(self.point_of[chosen], return_inverse=True)
        memory = self.memory[: 2 * len(kept) ** 2]
        part = CachedRows(self.evaluator, self.points[kept], point_of, memory, self.entry_error)
        # The part inherits our rows. Taken in order, none is overwritten before it has been read.
        heirs = np.flatnonzero(self.slot[kept] != _NOWHERE)
        heirs = heirs[np.argsort(self.slot[kept[heirs]])]
        _shorten(self.store, self.slot[kept[heirs]], kept, part.store)
        part.slot[heirs], part.last_used[: len(heirs)] = np.arange(len(heirs)), 1
        starts = np.arange(len(self.store)) * len(self.points)
        self._vacate(np.flatnonzero(starts < len(part.memory)))
        return part

    def _admit(self, points: np.ndarray) -> None:
        """Give slots to as many of these points as there is room for."""
        slots = np.flatnonzero(self.last_used == 0)[::-1][: len(points)]
        if len(slots) < len(points):  # too few are empty
            slots = np.argsort(-self.last_used, kind="stable")[::-1][: len(points)]
        self._vacate(slots[self.last_used[slots] > 0])
        self.slot[points[: len(slots)]], self.last_used[slots] = slots, self.clock

    def _vacate(self, slots: np.ndarray) -> None:
        if len(slots):
            self.slot[np.isin(self.slot, slots, kind="table")] = _NOWHERE
            self.last_used[slots] = 0


@in_either_precision
def submatrix(K: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """K[np.ix_(rows, columns)], several times sooner."""
    result = np.empty((len(rows), len(columns)), K.dtype)
    for i in range(len(rows)):
        source, target = K[rows[i]], result[i]
        for j in range(len(columns)):
            target[j] = source[np.uint64(columns[j])]  # unsigned, to skip the test for j < 0
    return result


@in_either_precision
def combine_rows(K: np.ndarray, rows: np.ndarray, coef: np.ndarray) -> np.ndarray:
    """coef @ K[rows], without copying the rows or reading those that count for nothing."""
    total, used = np.zeros(K.shape[1]), np.flatnonzero(coef)
    rows, coef, odd = rows[used], coef[used], len(used) % 4
    for i in range(odd):
        total += coef[i] * K[rows[i]]
    for i in range(odd, len(rows), 4):  # memory delivers four rows at once sooner than one by one
        a, b, c, d = K[rows[i]], K[rows[i + 1]], K[rows[i + 2]], K[rows[i + 3]]
        wa, wb, wc, wd = coef[i], coef[i + 1], coef[i + 2], coef[i + 3]
        for j in range(len(total)):
            total[j] += wa * a[j] + wb * b[j] + wc * c[j] + wd * d[j]
    return total


@in_either_precision
def _keep(block: np.ndarray, store: np.ndarray, slots: np.ndarray, start: int) -> None:
    """Copy each row of the block that has a slot into it, from column `start` on."""
    for i in range(len(block)):
        if slots[i] != _NOWHERE:
            source, target = block[i], store[slots[i], start:]
            for j in range(len(source)):
                target[j] = source[j]


@in_either_precision
def _shorten(store: np.ndarray, slots: np.ndarray, columns: np.ndarray, out: np.ndarray) -> None:
    """Copy some columns of some rows to the top of `out`, which may share the store's memory."""
    for i in range(len(slots)):
        source, target = store[slots[i]], out[i]
        for j in range(len(columns)):
            target[j] = source[columns[j]]


@in_either_precision
def _assemble(rows: np.ndarray, have: np.ndarray, corner: np.ndarray) -> np.ndarray:
    """A symmetric matrix, from the rows that we have and the corner that they leave open."""
    K = np.empty((len(have), len(have)), rows.dtype)
    place = np.empty(len(have), dtype=np.int64)  # in `rows` or in `corner`
    count = 0
    for i in range(len(have)):
        place[i] = count if have[i] else i - count
        count += have[i]
    for i in range(len(have)):
        if have[i]:
            for j in range(len(have)):
                K[i, j] = rows[place[i], j]
        else:
            for j in range(len(have)):
                K[i, j] = rows[place[j], i] if have[j] else corner[place[i], place[j]]
    return K
