"""Outlines: results with a marker, `"proof": null`, in place of each LRAT proof."""

import dataclasses
from collections.abc import Callable
from typing import Any

import msgspec

from hatsolve.check.certificates.cubes import Cubes
from hatsolve.check.certificates.lrat import Lrat
from hatsolve.check.result import Result

Refuted = Lrat | Cubes


def with_proofs_changed(result: Result, change: Callable[[Refuted], Refuted]) -> Result:
    """The result with each `lrat` and `cubes` certificate replaced, however deep it lies."""

    def changed(value: Any) -> Any:
        if isinstance(value, Refuted):
            return change(value)
        if isinstance(value, msgspec.Struct):
            parts = msgspec.structs.asdict(value)
            return msgspec.structs.replace(value, **{name: changed(part) for name, part in parts.items()})
        return type(value)(map(changed, value)) if type(value) in (tuple, list) else value

    return dataclasses.replace(result, loss=changed(result.loss))


def _without_proofs(loss: Refuted) -> Refuted:
    replace = msgspec.structs.replace
    if isinstance(loss, Lrat):
        return replace(loss, proof=None)
    return replace(loss, cubes=tuple(replace(cube, proof=None) for cube in loss.cubes))


def outline_of(result: Result) -> Result:
    outline = with_proofs_changed(result, _without_proofs)
    return dataclasses.replace(outline, certified=False, cross_checks=()) if is_outline(outline) else outline


def lacks_proofs(loss: Refuted) -> bool:
    return loss.proof is None if isinstance(loss, Lrat) else any(cube.proof is None for cube in loss.cubes)


def is_outline(result: Result) -> bool:
    found: list[Refuted] = []

    def note(loss: Refuted) -> Refuted:
        found.append(loss)
        return loss

    with_proofs_changed(result, note)
    return any(map(lacks_proofs, found))
