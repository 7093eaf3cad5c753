"""Checks the collections and flags that users pass, so that none is read as something else."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

from hatsolve.model.errors import InputError, located, unknown_name
from hatsolve.model.numbers import whole_number


def in_order(given: Any, what: str) -> tuple[Any, ...]:
    """The items of a list, or of anything else that has them in an order."""
    if isinstance(given, str | bytes | Mapping | Set) or not is_collection(given):
        raise InputError(f"{what} must be a list, not {given!r:.60}")
    return tuple(given)


def in_any_order(given: Any, what: str) -> tuple[Any, ...]:
    return tuple(given) if isinstance(given, Set) else in_order(given, what)


def is_collection(given: object) -> bool:
    # A numpy array with no axis claims to be iterable.
    return isinstance(given, Iterable) and getattr(given, "ndim", 1) > 0


def flag(given: Any, name: str) -> bool:
    try:
        return bool(given)
    except (TypeError, ValueError):  # An array has no truth value.
        raise InputError(f"{name} must be True or False, not {given!r:.60}") from None


def number_of(key: Any, names: Sequence[str] | None, count: int, kind: str) -> int:
    """A player or a color, given by its number or its name."""
    if isinstance(key, str) and names:
        if key not in names:
            raise unknown_name(kind, key, names)
        return names.index(key)
    if (number := whole_number(key, f"a {kind}")) >= count:
        raise InputError(f"there is no {kind} {number}: the {kind}s are 0..{count - 1}")
    return number


def one_each(
    given: Any, what: str, count: int, names: Sequence[str] | None, kind: str = "player", default: Any = None
) -> tuple[Any, ...]:
    """A list as it is, or a mapping by player or color put in their order."""
    if not isinstance(given, Mapping):
        return in_order(given, what)
    with located(what):
        values = {number_of(key, names, count, kind): value for key, value in given.items()}
        if len(values) < len(given):
            raise InputError(f"a {kind} is given twice, by name and by number")
        if default is None and len(values) < count:
            missing = min(set(range(count)) - values.keys())
            raise InputError(f"there is no entry for the {kind} {names[missing] if names else missing}")
    return tuple(values.get(number, default) for number in range(count))
