"""Turning what a user passes into arrays, and refusing what no kernel can use."""

import math
from collections.abc import Callable, Iterable, Mapping, Set
from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from ._limit import check_dense_size


def check_number(
    name: str,
    value: Any,
    wanted: str = "a finite number",
    holds: Callable[[Any], bool] | None = None,
) -> None:
    """Refuse a parameter that is not a finite real number for which `holds` is true."""
    is_number = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    if not is_number or (holds is not None and not holds(value)):
        raise ValueError(f"{name} must be {wanted}, but it is {value!r}. Choose another {name}.")


def check_positive(name: str, value: Any) -> None:
    check_number(name, value, "a positive, finite number", lambda v: v > 0)


def check_non_negative(name: str, value: Any) -> None:
    check_number(name, value, "a non-negative, finite number", lambda v: v >= 0)


def check_whole(name: str, value: Any, least: int) -> None:
    wanted = f"an integer of at least {least}"
    check_number(name, value, wanted, lambda v: isinstance(v, Integral) and int(v) >= least)


def _densified(X: Any) -> Any:
    if not sparse.issparse(X):
        return X
    n, d = X.shape[0], X.shape[-1]
    check_dense_size(n, d, "The dense copy of this sparse matrix", "Keep fewer features")
    return X.toarray()


def _as_table(X: Any, name: str) -> np.ndarray:
    # scikit-learn's search for data frames takes as long as a small prediction.
    if type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size:
        return np.ascontiguousarray(X)
    if np.ma.isMaskedArray(X) and np.ma.is_masked(X):
        raise ValueError(f"Input {name} has masked entries. Drop those rows, or fill in values.")
    try:
        return check_array(_densified(X), dtype=np.float64, order="C", ensure_all_finite=False)
    except (ValueError, TypeError, OverflowError) as error:
        # scikit-learn's wording is kept, since its estimator checks look for it.
        cause = str(error).rstrip(".")
        if "convert string" in cause:
            remedy = "A vector kernel needs numbers: encode text columns, or use a string kernel."
        elif "NAType" in cause:
            remedy = f"Input {name} has a missing value: drop that row, or fill in a finite one."
        elif "DateTime64" in cause or "Timestamp" in cause:
            cause, remedy = f"Input {name} has dates", "Convert them to numbers, such as days."
        elif "array=[]" in cause:
            cause, remedy = f"{name} is empty (0 samples)", "Give a non-empty table of numbers."
        else:
            remedy = (
                f"Give {name} as a non-empty table of numbers, with one row for each point and "
                "rows of equal length. Sets, strings, series and graphs have their own kernels."
            )
            if getattr(X, "ndim", None) == 2 and isinstance(error, TypeError):
                raise TypeError(f"{cause}. {remedy}") from None
        raise ValueError(f"{cause}. {remedy}") from None


def as_vectors(X: Any, name: str = "X") -> np.ndarray:
    """Return X as a finite float64 matrix with one point in each row."""
    A = _as_table(X, name)
    # The sum takes one pass and no memory. It can also overflow, so it only raises the suspicion.
    if not math.isfinite(np.einsum("ij->", A)) and not np.isfinite([A.min(), A.max()]).all():
        i, j = np.argwhere(~np.isfinite(A))[0]
        raise ValueError(
            f"Input {name} contains {'NaN' if np.isnan(A[i, j]) else 'infinity'} in row {i}, "
            f"column {j}. Drop that row, or fill in a finite value."
        )
    return A


def as_objects(X: Any, name: str = "X") -> np.ndarray:
    """Return the items of X, which are the rows if X is a table, as a 1-D array of objects."""
    X = _densified(X)
    if hasattr(X, "__array__"):
        X = np.asarray(X)
        if X.shape[1:] == (1,) and X.dtype.kind in "OSU":
            X = X[:, 0]  # a table's one column of strings or other objects
    is_single = isinstance(X, str | bytes | Set | Mapping) or hasattr(X, "adj")
    if is_single or not isinstance(X, Iterable) or getattr(X, "ndim", 1) == 0:
        raise ValueError(
            f"{name} must be a sequence of objects, but it is a single {type(X).__name__}. "
            "Put it in a list."
        )
    A = np.fromiter(X, dtype=object)
    if len(A) == 0:
        raise ValueError(f"{name} is empty (0 samples). Give at least one object.")
    return A


def check_each(A: np.ndarray, holds: Callable[[Any], bool], kernel: object, wanted: str) -> None:
    """Refuse the first object of A that is not of the kind the kernel takes."""
    for i, item in enumerate(A):
        if not holds(item):
            raise ValueError(
                f"{type(kernel).__name__} compares {wanted}, but item {i} is of type "
                f"{type(item).__name__}. Convert or drop it, or choose a kernel for that type."
            )
