"""Optional compilation of hot loops. Import this only from modules that are loaded on first use."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba

P = ParamSpec("P")
T = TypeVar("T")


def compiled(function: Callable[P, T]) -> Callable[P, T]:
    """Compile with numba, caching the machine code where some folder is writable."""
    try:
        return cast(Callable[P, T], numba.njit(cache=True, nogil=True)(function))
    except RuntimeError:
        return cast(Callable[P, T], numba.njit(nogil=True)(function))
