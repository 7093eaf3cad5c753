"""A loss by a refutation of the claim's CNF formula, as a whole or in each of some cubes."""

from collections.abc import Iterable

from msgspec.structs import replace

from hatsolve.check.blob import Blob
from hatsolve.check.certificate import Certificate, Kind, Premise, Record, Refutation
from hatsolve.check.claim import Claim, require
from hatsolve.check.lemmas.cnf.counts import Counters, add_counts
from hatsolve.check.lemmas.cnf.encoding import ENCODED, ENCODING, encode
from hatsolve.check.lemmas.cnf.formula import Clause, Formula
from hatsolve.check.lemmas.cnf.refuting import check_proof
from hatsolve.check.lemmas.cnf.tally_encoding import TALLY_ENCODING, tally_formula
from hatsolve.check.subgames import Players
from hatsolve.model.errors import InputError
from hatsolve.model.symmetry import Symmetry


class Cube(Record, frozen=True):
    literals: Clause
    proof: Blob | None  # An outline has none.


class Lrat(Kind, Refutation, frozen=True, tag="lrat"):
    """A refutation of the CNF formula that the verifier builds from the claim and these options."""

    allows = ENCODED

    encoding: str
    proof: Blob | None  # An outline has none, and neither has a refutation by cubes.
    symmetries: tuple[Symmetry, ...] = ()
    order: Players = ()  # The lex-leader clauses compare the players' tables in this order,
    depth: int = 0  # and stop after this many places.
    tight: bool = False
    wins_first: bool = False  # Before the tables, they compare which boundary colorings are won.
    counted: Players = ()  # Counters say how often these players name each color,
    ordered: Players = ()  # and for these, the colors are sorted by that.
    cubes: tuple[Cube, ...] = ()

    @property
    def without_evidence(self) -> "Lrat":
        """Only the options, which name the formula."""
        return replace(self, proof=None, cubes=())

    def build(self, claim: Claim, cube: Clause = ()) -> tuple[Formula, Counters]:
        """The formula with a unit clause for each literal of the cube, and the variables of its counters."""
        formula, counters = self._encoded(claim), Counters()
        formula.clauses.pop()  # The unit clause of `close` must come last again.
        if self.counted or self.ordered:
            counters = add_counts(formula, claim, self.counted, self.ordered, self.symmetries)
        for literal in cube:
            require(0 < abs(literal) <= formula.variables, "a cube names a variable that the formula lacks")
            formula.add([literal])
        return formula.close(), counters

    def _encoded(self, claim: Claim) -> Formula:
        if self.encoding == TALLY_ENCODING:
            require(
                self.without_evidence == Lrat(TALLY_ENCODING, None), "the formula on tallies has no options"
            )
            return tally_formula(claim)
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

    def formula(self, claim: Claim) -> Formula:
        return self.build(claim)[0]

    def premises(self, claim: Claim) -> list[Premise]:
        if self.cubes:
            require(self.proof is None, "the formula that cubes share has no proof of its own")
            require_cover(cube.literals for cube in self.cubes)
        return [(claim, OneCube(self.without_evidence, cube)) for cube in self.cubes]

    def check(self, claim: Claim) -> None:
        if not self.cubes:
            check_proof(self.formula(claim), self.proof)


class OneCube(Kind, Certificate, frozen=True, tag="one-cube"):
    """No solution of the formula lies in this cube. That is neither a win nor a loss, so no file holds it."""

    allows = ENCODED

    lrat: Lrat
    cube: Cube

    @property
    def proof(self) -> Blob | None:
        return self.cube.proof

    def formula(self, claim: Claim) -> Formula:
        return self.lrat.build(claim, self.cube.literals)[0]

    def check(self, claim: Claim) -> None:
        check_proof(self.formula(claim), self.proof)


def require_cover(cubes: Iterable[Clause], within: Clause = ()) -> None:
    """The cubes must be the leaves of a binary tree, in order. Two siblings merge into their parent."""
    merged: list[Clause] = []
    for cube in cubes:
        while merged and cube and merged[-1] == (*cube[:-1], -cube[-1]):
            cube = merged.pop()[:-1]
        merged.append(cube)
    require(merged == [within], "the cubes do not cover all cases")
