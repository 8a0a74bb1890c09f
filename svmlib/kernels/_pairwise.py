"""Sums over the coordinates of every pair of vectors, computed without losing digits."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from svmlib._csr import SparseRows, as_sparse, squared_lengths

#: A worked example has at most this many points. NumPy is done with it before numba could load.
WORKED_EXAMPLE = 100
_TILE = 2**15  # entries in a temporary array that still fits the processor's cache
_FEW_FEATURES = 12  # up to here, subtracting directly is as quick as a matrix product
_SAFE_TO_SQUARE = 1e150
_CANCELLATION = 1e-2  # the expanded square may lose two digits, and no more


def _either_is_sparse(A: np.ndarray, B: np.ndarray) -> bool:
    return isinstance(A, SparseRows) or isinstance(B, SparseRows)


def inner_products(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Return the dense matrix of a·b, for tables that are sparse or dense."""
    if not _either_is_sparse(A, B):
        return A @ B.T
    if len(A) < len(B):  # the shorter table is the one to sort by feature
        return np.ascontiguousarray(inner_products(B, A).T)
    rows, by_feature = as_sparse(A), SparseRows(as_sparse(B).T)
    if len(A) <= WORKED_EXAMPLE:
        return (rows @ by_feature).toarray()
    from svmlib.kernels._loops import sparse_products

    return sparse_products(*rows.arrays(), *by_feature.arrays(), len(B))


def sum_over_features(
    term: Callable[[np.ndarray, np.ndarray], np.ndarray], A: np.ndarray, B: np.ndarray
) -> np.ndarray:
    """Return the matrix of Σₖ term(aₖ, bₖ), where `term` works entry by entry."""
    total = np.zeros((len(A), len(B)))
    columns = np.ascontiguousarray(B.T)
    step = max(1, _TILE // len(B))
    for i in range(0, len(A), step):
        for a, b in zip(A[i : i + step].T, columns, strict=True):
            total[i : i + step] += term(a[:, None], b)
    return total


def scaled_squared_distances(A: np.ndarray, B: np.ndarray, unit: float) -> np.ndarray:
    """Return the matrix of ‖a − b‖² / unit², which is infinite where it passes the largest double.

    The squares of the inputs and of the unit may lie outside double precision.
    """
    if _either_is_sparse(A, B):
        # Large columns would cancel the digits of nearly every pair, so a few are taken as dense.
        S, T = as_sparse(A), as_sparse(B)
        large = (S if len(S) > len(T) else T).large_columns()[:_FEW_FEATURES]
        D = _sparse_distances(S.without(large), T.without(large), float(unit))
        if len(large):
            D += scaled_squared_distances(S[:, large].toarray(), T[:, large].toarray(), unit)
        return D
    if max(np.abs(A).max(), np.abs(B).max()) > _SAFE_TO_SQUARE * float(unit):
        return sum_over_features(lambda a, b: ((a / 2 - b / 2) / unit * 2) ** 2, A, B)
    # Dividing by a power of two rounds nothing, so small differences of large numbers survive.
    mantissa, exponent = np.frexp(float(unit))
    U = np.ldexp(A, -exponent)
    V = U if B is A else np.ldexp(B, -exponent)
    is_small = A.shape[1] <= _FEW_FEATURES or min(len(A), len(B)) < 8
    D = cdist(U, V, "sqeuclidean") if is_small else _by_matrix_product(U, V)
    D /= mantissa**2
    return D


def _by_matrix_product(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Expand ‖a − b‖² as ‖a‖² + ‖b‖² − 2a·b, then redo the entries in which digits cancelled.

    Centring removes a common offset, but not the offsets of clusters that lie far apart.
    """
    centre = B.mean(axis=0)
    U = A - centre
    V = U if B is A else B - centre
    u, v = np.einsum("ij,ij->i", U, U), np.einsum("ij,ij->i", V, V)
    D = U @ V.T
    step = max(1, _TILE // len(B))
    for start in range(0, len(A), step):
        tile, sizes = D[start : start + step], u[start : start + step, None] + v
        tile *= -2
        tile += sizes
        doubtful = tile < _CANCELLATION * sizes
        for i in np.flatnonzero(doubtful.any(axis=1)):
            tile[i, doubtful[i]] = cdist(A[None, start + i], B[doubtful[i]], "sqeuclidean")[0]
    return D


def _sparse_distances(A: SparseRows, B: SparseRows, unit: float) -> np.ndarray:
    """The same without centring, which would fill in the zeros. Overflows are redone too."""
    U, V = A.with_values(A.data / unit), B.with_values(B.data / unit)
    u, v = squared_lengths(U), squared_lengths(V)
    D = inner_products(U, V)
    step, longest = max(1, _TILE // len(B)), max(np.diff(M.indptr).max() for M in (A, B))
    doubtful = np.empty(D.shape, dtype=bool)
    for start in range(0, len(A), step):
        tile, sizes = D[start : start + step], u[start : start + step, None] + v
        tile *= -2
        tile += sizes
        doubtful[start : start + step] = ~(tile > _CANCELLATION * sizes)
    pairs, step = np.flatnonzero(doubtful), 32 * _TILE // (longest + 1) + 1
    for start in range(0, len(pairs), step):
        i, j = np.divmod(pairs[start : start + step], len(B))
        halves = as_sparse(A[i] * 0.5 - B[j] * 0.5)
        D[i, j] = halves.reduce_rows(np.add, (halves.data / unit * 2) ** 2)
    return D


def cosines(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Return the cosine of the angle between each row of A and each row of B, none of them zero."""
    U = _unit_rows(A)
    return np.clip(inner_products(U, U if B is A else _unit_rows(B)), -1, 1)


def _unit_rows(A: np.ndarray) -> np.ndarray:
    # With the largest entry at 1, the norm can neither overflow nor underflow.
    if isinstance(A, SparseRows):
        values = A.data / A.for_each_entry(A.reduce_rows(np.maximum, np.abs(A.data)))
        return A.with_values(values / A.for_each_entry(np.sqrt(A.reduce_rows(np.add, values**2))))
    U = A / np.abs(A).max(axis=1, keepdims=True)
    return U / np.linalg.norm(U, axis=1, keepdims=True)
