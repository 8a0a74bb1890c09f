"""Turning what a user passes into numbers and arrays, and refusing what cannot be used."""

import math
import warnings
from collections.abc import Callable, Iterable, Mapping, Set
from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import assert_all_finite, check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from svmlib._csr import SparseRows
from svmlib._limit import check_dense_size


def check_number(
    name: str,
    value: Any,
    wanted: str = "a finite number",
    holds: Callable[[Any], bool] = math.isfinite,
) -> float:
    """Return a parameter that must be a real number for which `holds` is true."""
    if not isinstance(value, Real) or isinstance(value, bool) or not holds(value):
        raise ValueError(f"{name} must be {wanted}, but it is {value!r}. Choose another {name}.")
    return float(value)


def check_positive(name: str, value: Any) -> float:
    return check_number(name, value, "a positive, finite number", lambda v: 0 < v < math.inf)


def check_non_negative(name: str, value: Any) -> float:
    return check_number(name, value, "a non-negative, finite number", lambda v: 0 <= v < math.inf)


def check_whole(name: str, value: Any, least: int = 1) -> int:
    wanted = "a positive integer" if least == 1 else f"an integer of at least {least}"
    check_number(name, value, wanted, lambda v: isinstance(v, Integral) and int(v) >= least)
    return int(value)


def check_choice(name: str, value: Any, *choices: str) -> str:
    """Return a parameter that must be one of some words."""
    if not (isinstance(value, str) and value in choices):
        raise ValueError(f"{name}={value!r} is unknown. Choose one of {list(choices)}.")
    return value


def _densified(X: Any) -> Any:
    if not sparse.issparse(X):
        return X
    n, d = X.shape[0], X.shape[-1]
    check_dense_size(n, d, "The dense copy of this sparse matrix", "Keep fewer features")
    return X.toarray()


def _as_table(X: Any, name: str) -> np.ndarray:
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
        _refuse_entry(A, name, *np.argwhere(~np.isfinite(A))[0])
    return A


def _refuse_entry(A: Any, name: str, i: int, j: int) -> None:
    raise ValueError(
        f"Input {name} contains {'NaN' if np.isnan(A[i, j]) else 'infinity'} in row {i}, "
        f"column {j}. Drop that row, or fill in a finite value."
    )


def as_points(X: Any, name: str = "X") -> np.ndarray:
    """The same as `as_vectors`, except that a sparse matrix of any format becomes `SparseRows`."""
    if not (sparse.issparse(X) and X.ndim == 2 and min(X.shape) and X.dtype.kind in "biuf"):
        return as_vectors(X, name)  # which also says what is wrong with any other sparse input
    if X.shape[1] >= 2**31:
        raise ValueError(f"{name} has {X.shape[1]:,} columns, and the limit is 2³¹ − 1. Use fewer.")
    check_dense_size(1, X.shape[1], f"One row of {name}, written out,", "Keep fewer features")
    A = SparseRows(X)
    try:
        A.check_format()  # since compiled loops trust the indices
    except ValueError as error:
        raise ValueError(f"{name} is not a valid sparse matrix: {error}. Build it anew.") from None
    if not (A.has_canonical_format and A.data.all()):
        A = A.copy()
        A.sum_duplicates()  # in X's own type, as X.toarray() does
        A.eliminate_zeros()
    A = A.with_values(A.data.astype(np.float64, copy=False))
    for p in np.flatnonzero(~np.isfinite(A.data))[:1]:
        _refuse_entry(A, name, A.indptr.searchsorted(p, side="right") - 1, A.indices[p])
    return A


def as_kernel_values(K: Any, name: str = "K") -> np.ndarray:
    """Return K as a finite matrix. It stays float32 if it came so, to show how rounded it is."""
    A = as_vectors(K, name)
    given = (K if sparse.issparse(K) else np.asarray(K)).dtype
    return A.astype(np.float32) if given.type is np.float32 else A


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


def column_labels(X: Any) -> list[Any]:
    """The labels of a data frame's columns, of whatever type. Other input has none."""
    return list(getattr(X, "columns", []))


def check_column_order(labels: list[Any], Z: Any) -> None:
    """Refuse a data frame that holds the columns with these labels in another order."""
    theirs = column_labels(Z)
    if labels != theirs and set(labels) == set(theirs):
        raise ValueError(
            "The old and the new table have their columns in different orders. Put them in the "
            "same order, as with new[old.columns]."
        )


def check_given(y: Any) -> None:
    """Refuse a missing y, in the words that scikit-learn expects."""
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None. Call fit(X, y).")


def check_length(name: str, values: np.ndarray, N: int) -> None:
    """Refuse an array that does not have one entry for each of N points."""
    if values.ndim == 0 or len(values) != N:
        raise ValueError(
            f"X and {name} have inconsistent numbers of samples: X has {N} rows but {name} has "
            f"shape {values.shape}. Give one entry of {name} for each row of X."
        )


def read_numbers(name: str, values: Any, N: int, columns: bool = False) -> np.ndarray:
    """One finite float for each of N points, or one row of them if `columns` are allowed."""
    try:
        with warnings.catch_warnings(action="error", category=np.exceptions.ComplexWarning):
            numbers = np.array(np.asarray(values), dtype=float)
    except (TypeError, ValueError, np.exceptions.ComplexWarning) as error:
        raise ValueError(f"{name} must hold real numbers: {error}. Convert it first.") from None
    check_length(name, numbers, N)
    if numbers.ndim > 1 + columns or numbers.size == 0:
        raise ValueError(f"{name} has shape {numbers.shape}. Give one number for each row of X.")
    if not np.isfinite(numbers).all():
        row = np.argwhere(~np.isfinite(numbers))[0, 0]
        raise ValueError(
            f"Input {name} contains NaN or infinity in row {row}. Drop that row, or fill it in."
        )
    return numbers


def read_weights(sample_weight: Any, N: int) -> np.ndarray:
    """One non-negative weight for each point, from None, one number, or N of them."""
    if sample_weight is None:
        return np.ones(N)
    if isinstance(sample_weight, Real):
        sample_weight = np.full(N, sample_weight)
    weights = read_numbers("sample_weight", sample_weight, N)
    if weights.min() < 0:
        raise ValueError(
            f"sample_weight is negative in row {weights.argmin()}. Use weights of zero or more."
        )
    if not weights.any():
        raise ValueError("Every sample_weight is zero. Give some rows a non-zero weight.")
    return weights


def read_labels(y: Any, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes of the rows that have weight, and each row's place among them, or −1."""
    check_given(y)
    if isinstance(y, list | tuple) and any(isinstance(v, float) and np.isnan(v) for v in y):
        y = np.array(y, dtype=object)  # among strings, NumPy would make "nan" a label
    y = column_or_1d(y, warn=True)
    check_length("y", y, len(weights))
    try:
        assert_all_finite(y, input_name="y")
        classes, places = np.unique(y[weights > 0], return_inverse=True)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"The labels cannot be used. {str(error).rstrip('.')}. Give every row a label, all "
            "numbers or all strings, and drop the rows that have none."
        ) from None
    if len(classes) < 2:
        raise ValueError(
            f"A classifier needs two classes, but the rows with positive weight hold only one "
            f"class, {classes.tolist()[0]!r}. Add points of another class."
        )
    if len(classes) > 2:
        check_classification_targets(classes if y.dtype.kind == "f" else y)
    labels = np.full(len(y), -1)
    labels[weights > 0] = places
    return classes, labels


def read_class_factors(
    class_weight: Any, classes: np.ndarray, labels: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The weight of each class."""
    chosen, names = {} if class_weight is None else class_weight, classes.tolist()
    if isinstance(chosen, str) and chosen == "balanced":
        kept = weights > 0
        factors = weights.sum() / (len(names) * np.bincount(labels[kept], weights[kept]))
    elif isinstance(chosen, Mapping) and (set(chosen) <= set(names) or set(chosen) >= set(names)):
        factors = [check_positive(f"class_weight[{c!r}]", chosen.get(c, 1)) for c in names]
    else:
        raise ValueError(
            f'class_weight must be None, "balanced" or a dict whose keys are the labels '
            f"{names}, but it is {chosen!r}."
        )
    return np.array(factors)


def read_class_weights(
    class_weight: Any, classes: np.ndarray, labels: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Each row's weight, multiplied by that of its class."""
    return weights * read_class_factors(class_weight, classes, labels, weights)[labels]


def read_upper_bounds(C: Any, weights: np.ndarray) -> np.ndarray:
    """Cᵢ = C · weightᵢ, which is 0 for a weight of 0 even if C is infinite."""
    C = check_number("C", C, "a positive number, or np.inf to allow no slack", lambda v: v > 0)
    if np.inf > C and C * float(weights.max()) > 1e300:
        raise ValueError("C · weight would overflow. Lower it, or use C=np.inf to allow no slack.")
    return np.where(weights > 0, C, 0.0) * weights
