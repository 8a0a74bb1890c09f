"""The Gaussian kernel on points that are mostly zeros, such as word counts or one-hot codes."""

import numpy as np

from svmlib._compiled import compiled, in_either_precision
from svmlib.kernels._blocked import KernelEvaluator
from svmlib.kernels._loops import exp, read_only
from svmlib.kernels.vectors import Gaussian

# A packed point is a row: ½‖u‖², the number of non-zero features, then (feature, value) pairs.
_HALF_SQUARE, _COUNT, _PAIRS = 0, 1, 2


class GaussianOnSparse(KernelEvaluator):
    """exp(u·v − ½‖u‖² − ½‖v‖²) with u = x/σ, multiplying only the features that are not zero."""

    thread_safe = True
    kernel: Gaussian

    def __init__(self, kernel: Gaussian, features: int, density: float) -> None:
        super().__init__(kernel)
        self.features = features
        self.cost = 0.8 + density * features / 10

    def restate(self, points: np.ndarray) -> np.ndarray:
        return _pack(read_only(points), float(self.kernel.sigma))

    def in_single_precision(self, points: np.ndarray) -> np.ndarray:
        return points.astype(np.float32)

    def block(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        width = max(32, 2**17 // self.features)  # so that B, unpacked, stays near the processor
        if len(B) <= width:
            return _gaussian(A, B, self.features)
        return np.hstack([self.block(A, B[j : j + width]) for j in range(0, len(B), width)])


@compiled()
def _pack(points: np.ndarray, sigma: float) -> np.ndarray:
    longest = 0
    for x in points:
        count = 0
        for k in range(len(x)):
            count += x[k] != 0
        longest = max(longest, count)
    # Spare pairs of zeros at the end let a row be read four pairs at a time.
    packed = np.zeros((len(points), _PAIRS + 2 * (longest + 3)))
    for i in range(len(points)):
        x, row, end = points[i], packed[i], _PAIRS
        for k in range(len(x)):
            row[end], row[end + 1] = k, x[k]  # a zero is overwritten by the next feature
            end += 2 * (x[k] != 0)
        row[_COUNT] = (end - _PAIRS) // 2
        for p in range(_PAIRS + 1, end, 2):
            row[p] /= sigma
            row[_HALF_SQUARE] += row[p] ** 2 / 2
    return packed


@compiled(inline="always")
def _end(packed: np.ndarray, i: int) -> int:
    return _PAIRS + 2 * int(packed[i, _COUNT])


@in_either_precision
def _gaussian(A: np.ndarray, B: np.ndarray, features: int) -> np.ndarray:
    # Unpack B into the columns of V, with a row for each feature that A uses. Row 0 takes the rest.
    place, used = np.zeros(features, dtype=np.int64), 1
    for i in range(len(A)):
        for p in range(_PAIRS, _end(A, i), 2):
            if not place[int(A[i, p])]:
                place[int(A[i, p])], used = used, used + 1
    V, half_v = np.zeros((used, len(B)), A.dtype), np.empty(len(B), A.dtype)
    for j in range(len(B)):
        half_v[j] = B[j, _HALF_SQUARE]
        for p in range(_PAIRS, _end(B, j), 2):
            V[place[int(B[j, p])], j] = B[j, p + 1]

    K = np.empty((len(A), len(B)), A.dtype)
    for i in range(len(A)):
        row, half_u = K[i], A[i, _HALF_SQUARE]
        for j in range(len(row)):
            row[j] = -half_u - half_v[j]
        for p in range(_PAIRS, _end(A, i), 8):
            a, b = place[int(A[i, p])], place[int(A[i, p + 2])]
            c, d = place[int(A[i, p + 4])], place[int(A[i, p + 6])]
            ua, ub, uc, ud = A[i, p + 1], A[i, p + 3], A[i, p + 5], A[i, p + 7]
            for j in range(len(row)):
                row[j] += ua * V[a, j] + ub * V[b, j] + uc * V[c, j] + ud * V[d, j]
        for j in range(len(row)):
            row[j] = exp(row[j])
    return K
