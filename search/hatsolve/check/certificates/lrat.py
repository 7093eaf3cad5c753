"""A loss by a refutation of the claim's CNF formula."""

from hatsolve.base.errors import InputError
from hatsolve.check.blob import Blob
from hatsolve.check.certificate import Kind, Refutation
from hatsolve.check.claim import Claim
from hatsolve.check.cnf.encoding import ENCODED, ENCODING, encode
from hatsolve.check.cnf.formula import Formula
from hatsolve.check.cnf.refuting import check_proof
from hatsolve.check.subgames import Players
from hatsolve.model.symmetry import Symmetry


class Lrat(Kind, Refutation, frozen=True, tag="lrat"):
    """A refutation of the CNF formula that the verifier builds from the claim and these options."""

    allows = ENCODED

    encoding: str
    proof: Blob | None  # An outline has none.
    symmetries: tuple[Symmetry, ...] = ()
    order: Players = ()  # The lex-leader clauses compare the players' tables in this order,
    depth: int = 0  # and stop after this many places.
    tight: bool = False
    wins_first: bool = False  # Before the tables, they compare which boundary colorings are won.

    def formula(self, claim: Claim) -> Formula:
        if self.encoding != ENCODING:
            raise InputError(
                f"the proof uses the encoding {self.encoding!r:.40}; a newer hatsolve may know it"
            )
        return encode(
            claim,
            symmetries=self.symmetries,
            order=self.order,
            depth=self.depth,
            tight=self.tight,
            wins_first=self.wins_first,
        )

    def check(self, claim: Claim) -> None:
        check_proof(self.formula(claim), self.proof)
