"""Outlines: results with a marker, `"proof": null`, in place of each LRAT proof."""

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from hatsolve.check.certificate import Node, Refutation, walk
from hatsolve.check.lemmas.cnf.encoding import ENCODING
from hatsolve.check.lemmas.lrat import Lrat
from hatsolve.result import Result


def nodes_of_loss(result: Result) -> Iterator[Node]:
    refuted = result.refuted
    return walk(refuted, result.loss) if refuted and isinstance(result.loss, Refutation) else iter(())


def with_proofs_changed(result: Result, change: Callable[[Lrat], Lrat]) -> Result:
    """The result with each `lrat` certificate replaced, however deep it lies."""

    def changed(value: Any) -> Any:
        if isinstance(value, Lrat):
            return change(value)
        if isinstance(value, msgspec.Struct):
            parts = msgspec.structs.asdict(value)
            return msgspec.structs.replace(value, **{name: changed(part) for name, part in parts.items()})
        return type(value)(map(changed, value)) if type(value) in (tuple, list) else value

    return dataclasses.replace(result, loss=changed(result.loss))


def _without_proofs(loss: Lrat) -> Lrat:
    if loss.encoding != ENCODING:  # Only proofs on the players' choices are found again.
        return loss
    replace = msgspec.structs.replace
    return replace(loss, proof=None, cubes=tuple(replace(cube, proof=None) for cube in loss.cubes))


def outline_of(result: Result) -> Result:
    outline = with_proofs_changed(result, _without_proofs)
    return dataclasses.replace(outline, certified=False, cross_checks=()) if is_outline(outline) else outline


def lacks_proofs(loss: Lrat) -> bool:
    return loss.encoding == ENCODING and not all([cube.proof for cube in loss.cubes] or [loss.proof])


def is_outline(result: Result) -> bool:
    found: list[Lrat] = []

    def note(loss: Lrat) -> Lrat:
        found.append(loss)
        return loss

    with_proofs_changed(result, note)
    return any(map(lacks_proofs, found))
