"""What a certificate is, and the one walk over a tree of them."""

import importlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, cast

import msgspec

from hatsolve.check.claim import Claim
from hatsolve.model import limits
from hatsolve.model.errors import InputError, unknown_name
from hatsolve.model.features import Feature
from hatsolve.model.strategy import Strategy


class Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Certificate:
    """A kind of evidence: `class Name(Kind, Win or Refutation, frozen=True, tag=...)`, in lemmas/.

    It holds if the gate admits the claim, `premises` and `check` pass, and every premise holds.
    """

    __slots__ = ()
    allows: ClassVar[Feature]

    @property
    def kind(self) -> str:
        return str(cast(Record, self).__struct_config__.tag)

    def premises(self, claim: Claim) -> list["Premise"]:
        """Check a lemma's conditions, which must be quick, and return the smaller claims that are left."""
        return []

    def check(self, claim: Claim) -> None:
        """Check all that the premises do not cover. Telling and exporting skip this, so it may be slow."""


class Win(Certificate):
    """Evidence that its claim is true."""

    __slots__ = ()


class Refutation(Certificate):
    """Evidence that its claim is false."""

    __slots__ = ()


class Kind(Record, frozen=True, tag_field="kind"):
    """The stored form of a certificate."""

    def __post_init__(self) -> None:
        own = vars(type(self))
        if "allows" not in own or not own.keys() & {"check", "premises"}:
            raise TypeError(f"{type(self).__name__} must list what it allows, and have a check or premises")


class SolverWord(Record, frozen=True, tag_field="kind", tag="solver-word"):
    """A solver says that no strategy exists. This proves nothing, and is no certificate."""

    solver: str


Premise = tuple[Claim, Certificate]
Evidence = Strategy | Win | Refutation | SolverWord


# The kinds in each file of lemmas/. A file is loaded, and trusted, only when a result needs one of its kinds.
FAMILIES = {
    "affine": "affine",
    "cases": "cases",
    "chains": "chain fixed-pair transfer",
    "chance_bounds": "acyclic entropy sphere",
    "cliques": "clique proper-clique",
    "constructors": "built",
    "counting": "acyclic-set barrier counting hall",
    "layers": "closed-form layer-hall layers",
    "lrat": "lrat",
    "monotone": "descent lift tables unrestricted",
    "prices": "line-prices split",
    "shearer": "local-lemma polynomial",
    "slices": "slices",
    "tallies": "counts counts-chain syndrome tally-prices",
    "turns": "first-speaker last-wearer running-sum",
}
_FAMILY_OF = {name: family for family, names in FAMILIES.items() for name in names.split()}


def kind_names() -> tuple[str, ...]:
    return tuple(sorted(_FAMILY_OF))


@cache
def kind_named(name: str) -> type[Certificate]:
    if name not in _FAMILY_OF:
        raise InputError(
            f"{unknown_name('kind of certificate', name, kind_names())} (a newer hatsolve may know it)"
        )
    module = importlib.import_module(f"hatsolve.check.lemmas.{_FAMILY_OF[name]}")
    kinds = (kind for kind in vars(module).values() if isinstance(kind, type) and issubclass(kind, Kind))
    return cast(type[Certificate], next(kind for kind in kinds if kind.__struct_config__.tag == name))


@dataclass(frozen=True)
class Node:
    """A certificate in its tree: premise number `place` of its `parent`."""

    claim: Claim
    certificate: Certificate
    depth: int = 0
    parent: "Node | None" = None
    place: int = 0


def walk(claim: Claim, certificate: Certificate) -> Iterator[Node]:
    """Each certificate before its premises. It has passed the gate and `premises`, but not `check`."""
    waiting = [Node(claim, certificate)]
    while waiting:
        node = waiting.pop()
        limits.NESTING.require(node.depth, "this certificate")
        node.claim.admit(f"the certificate `{node.certificate.kind}`", node.certificate.allows)
        premises = enumerate(node.certificate.premises(node.claim))
        yield node
        waiting += reversed([Node(*premise, node.depth + 1, node, place) for place, premise in premises])
