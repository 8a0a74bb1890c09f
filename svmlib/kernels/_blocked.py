"""Kernel values in bulk, computed one cache-sized block at a time on every core.

Training and prediction spend nearly all their time here, and never hold a large matrix whole. The
values are those of `Kernel.matrix`, to within rounding, and have the precision of the points.
"""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext

import numpy as np

from svmlib._threads import Job, borrowed_cores, share
from svmlib.kernels.base import Kernel

# The nanoseconds of work from which it pays to cut a matrix into blocks, and to wake a thread.
_WORTH_CUTTING, _WORTH_SHARING = 50_000, 400_000
# A square block of doubles with the first side, or of singles with the second, is about 1 MB, which
# stays in the processor's cache.
_SIDE, _LONG_SIDE = 384, 512
# A Gram matrix is shared out in strips of this many rows, if there would be more than two.
_STRIP = 128
# A symmetric product is added up in this many parts, however many threads there are.
_PARTS = 16
# Copying one value across the diagonal takes about this many nanoseconds.
_MIRRORING = 2.0

Visitor = Callable[[slice, slice, np.ndarray], None]


def cut(length: int, most: int, multiple: int = 1) -> list[slice]:
    """Nearly equal slices of range(length), none longer than `most`."""
    count = multiple * -(-length // (most * multiple))
    step = 8 * -(-length // (8 * count)) if length else 1
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]


class KernelEvaluator:
    """A way to compute one kernel. This one suits them all; its subclasses are quicker.

    The other methods take points that have been through `restate`.
    """

    #: Roughly the nanoseconds that one kernel value takes.
    cost = 20.0
    #: Whether several threads may compute blocks at once. A user's kernel may not expect that.
    thread_safe = False

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel

    def restate(self, points: np.ndarray) -> np.ndarray:
        """Prepared points, with whatever can be computed once for each point."""
        return points

    def in_single_precision(self, points: np.ndarray) -> np.ndarray:
        """Points whose values among themselves come in single precision, or else these."""
        return points

    def order(self, points: np.ndarray) -> np.ndarray | None:
        """The order in which `combine` would put these points as its B, or None if they will do."""
        return None

    def cost_with(self, points: np.ndarray) -> float:
        """`cost`, or half of it if these points are in single precision."""
        return self.cost / 2 if points.dtype == np.float32 else self.cost

    def block(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        """The matrix k(A, B), which should be small."""
        return np.require(self.kernel.matrix(A, B), float, requirements=["C", "W"])

    def sweep(self, A: np.ndarray, B: np.ndarray, visit: Visitor) -> None:
        """Call visit(i, j, k(A[i], B[j])) for slices that cover k(A, B).

        Blocks with the same columns j are visited in order, by one thread.
        """
        # Doubles must stay in the processor's cache, unless they are dear and need long products.
        side = _SIDE if self.cost < 4 and A.dtype != np.float32 else _LONG_SIDE
        strips = cut(len(A), side)
        width = side**2 // min(max(len(A), 32), side)

        def work(j: slice) -> None:
            for i in strips:
                visit(i, j, self.block(A[i], B[j]))

        self._share(work, cut(len(B), width, multiple=2), len(A) * len(B) * self.cost_with(A))

    def gram(self, A: np.ndarray) -> np.ndarray:
        """The whole of k(A, A)."""
        cost = self.cost_with(A)
        if len(A) <= 2 * _STRIP or len(A) ** 2 * cost < _WORTH_SHARING or not self.thread_safe:
            return self.block(A, A)
        K = np.empty((len(A), len(A)), np.float32 if A.dtype == np.float32 else float)

        def work(i: slice) -> None:
            # Left of the diagonal, dear values are mirrored. Cheap ones are sooner computed again.
            start = i.start if cost > _MIRRORING else 0
            K[i, start:] = strip = self.block(A[i], A[start:])
            if cost > _MIRRORING:
                K[start:, i] = strip.T

        self._share(work, cut(len(A), _STRIP), K.size * cost)
        return K

    def combine(self, coef: np.ndarray, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        """Σᵢ coefᵢ k(Aᵢ, b) for each b in B. Each column of `coef` gives a column of results."""
        if len(A) * len(B) * self.cost < _WORTH_CUTTING:
            return self.add_up(coef, self.block(A, B))
        total = np.zeros((len(B), *coef.shape[1:]))

        def add(i: slice, j: slice, block: np.ndarray) -> None:
            total[j] += self.add_up(coef[i], block)

        self.sweep(A, B, add)
        return total

    @staticmethod
    def add_up(coef: np.ndarray, block: np.ndarray) -> np.ndarray:
        """blockᵀ @ coef, in double precision whatever the block's is."""
        if block.dtype == float:
            return block.T @ coef
        from svmlib.kernels._loops import weighted_sum  # here, because numba is slow to load

        return weighted_sum(coef, block)

    def combine_near(self, coef: np.ndarray, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        """`combine`, but free to skip any value that rounding would lose beside k(x, x)."""
        return self.combine(coef, A, B)

    def combine_among(self, coef: np.ndarray, A: np.ndarray) -> np.ndarray:
        """k(A, A) @ coef. Each block above the diagonal also serves for its mirror image."""
        strips, parts = cut(len(A), _SIDE), np.zeros((_PARTS, len(A)))

        def work(part: int) -> None:
            for k in range(part, len(strips), _PARTS):
                i = strips[k]
                for j in strips[k:]:
                    block = self.block(A[i], A[j])
                    parts[part, j] += coef[i] @ block
                    if j != i:
                        parts[part, i] += block @ coef[j]

        self._share(work, range(_PARTS), len(A) ** 2 * self.cost / 2)
        return parts.sum(axis=0)

    def cores(self) -> AbstractContextManager[int]:
        """Borrow BLAS's threads if several may compute blocks, and yield how many we have."""
        return borrowed_cores() if self.thread_safe else nullcontext(1)

    def _share(self, work: Callable[[Job], None], jobs: Iterable[Job], nanoseconds: float) -> None:
        with self.cores() as cores:
            share(work, jobs, cores if nanoseconds > _WORTH_SHARING else 1)
