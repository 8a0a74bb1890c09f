"""Sparse tables of points, in SciPy's compressed sparse row (CSR) format."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse


class SparseRows(sparse.csr_array):
    """A table of float64 that has a length, as an array has, so that most code can take either.

    Each row lists its columns once, in order. The arrays may be the user's: never write to them.
    """

    def __len__(self) -> int:
        return self.shape[0]

    def with_values(self, values: np.ndarray) -> "SparseRows":
        """A table with other values in the same places."""
        return SparseRows((values, self.indices, self.indptr), shape=self.shape)

    def reduce_rows(self, operation: np.ufunc, values: np.ndarray) -> np.ndarray:
        """Combine each row's share of `values`, one for each entry. An empty row gives 0."""
        result, filled = np.zeros(len(self)), np.diff(self.indptr) > 0
        result[filled] = operation.reduceat(values, self.indptr[:-1][filled])
        return result

    def for_each_entry(self, values: np.ndarray) -> np.ndarray:
        """Repeat one value for each row, so as to have one for each entry."""
        return np.repeat(values, np.diff(self.indptr))

    @cached_property
    def _column_sizes(self) -> np.ndarray:
        sizes = np.zeros(self.shape[1])
        np.maximum.at(sizes, self.indices, np.abs(self.data))
        return sizes

    def large_columns(self, quantile: float = 0.5) -> np.ndarray:
        """The columns whose largest |entry| is over ten times a typical column's, largest first."""
        sizes = self._column_sizes
        used = np.flatnonzero(sizes > 0)
        large = used[sizes[used] / 10 > np.quantile(sizes[used], quantile)] if len(used) else used
        return large[np.argsort(-sizes[large], kind="stable")]

    def without(self, columns: np.ndarray) -> "SparseRows":
        """The table with zeros in some columns."""
        if not len(columns):
            return self
        return self.with_values(np.where(np.isin(self.indices, columns), 0, self.data))

    def median_square(self) -> float:
        """The median of those ‖x‖² that are not zero, or 1 if all are."""
        squares = squared_lengths(self)
        return float(np.median(squares[squares > 0])) if squares.any() else 1.0

    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Where each row starts, and each entry's column and value, in one type each for numba."""
        columns = self.indices.astype(np.int32, copy=False).view(np.uint32)  # never negative
        parts = (self.indptr.astype(np.uint64), columns, self.data)
        starts, columns, values = (np.ascontiguousarray(part).view() for part in parts)
        starts.flags.writeable = columns.flags.writeable = values.flags.writeable = False
        return starts, columns, values


def as_sparse(A: Any) -> SparseRows:
    """A prepared table, sparse or dense, as a sparse one."""
    return A if isinstance(A, SparseRows) else SparseRows(A)


def squared_lengths(A: Any) -> np.ndarray:
    """‖a‖² for each row a of a prepared table, sparse or dense."""
    if isinstance(A, SparseRows):
        return A.reduce_rows(np.add, A.data**2)
    return np.einsum("ij,ij->i", A, A)
