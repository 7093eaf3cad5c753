"""A loss by cases: a tree of cubes, each with a refutation of its own."""

from collections.abc import Iterable

from hatsolve.check.blob import Blob
from hatsolve.check.certificate import Certificate, Kind, Premise, Record, Refutation
from hatsolve.check.certificates.lrat import Lrat
from hatsolve.check.claim import Claim, require
from hatsolve.check.cnf.counts import Counters, add_counts
from hatsolve.check.cnf.formula import Clause, Formula
from hatsolve.check.cnf.refuting import check_proof
from hatsolve.check.subgames import Players


class Base(Record, frozen=True):
    """The formula that the cubes share: that of an `lrat` certificate, and counters for some players."""

    lrat: Lrat
    counted: Players = ()
    ordered: Players = ()

    def build(self, claim: Claim, literals: Clause = ()) -> tuple[Formula, Counters]:
        require(self.lrat.proof is None, "the formula that cubes share has no proof of its own")
        formula, counters = self.lrat.formula(claim), Counters()
        formula.clauses.pop()  # The unit clause of `close` must come last again.
        if self.counted or self.ordered:
            counters = add_counts(formula, claim, self.counted, self.ordered, self.lrat.symmetries)
        for literal in literals:
            require(0 < abs(literal) <= formula.variables, "a cube names a variable that the formula lacks")
            formula.add([literal])
        return formula.close(), counters


class Cube(Record, frozen=True):
    literals: Clause
    proof: Blob | None  # An outline has none.


def require_cover(cubes: Iterable[Clause], within: Clause = ()) -> None:
    """The cubes must be the leaves of a binary tree, in order. Two siblings merge into their parent."""
    merged: list[Clause] = []
    for cube in cubes:
        while merged and cube and merged[-1] == (*cube[:-1], -cube[-1]):
            cube = merged.pop()[:-1]
        merged.append(cube)
    require(merged == [within], "the cubes do not cover all cases")


class OneCube(Kind, Certificate, frozen=True, tag="one-cube"):
    """No solution of the formula lies in this cube. That is neither a win nor a loss, so no file holds it."""

    allows = Lrat.allows

    base: Base
    cube: Cube

    @property
    def proof(self) -> Blob | None:
        return self.cube.proof

    def formula(self, claim: Claim) -> Formula:
        return self.base.build(claim, self.cube.literals)[0]

    def check(self, claim: Claim) -> None:
        check_proof(self.formula(claim), self.proof)


class Cubes(Kind, Refutation, frozen=True, tag="cubes"):
    """The cubes cover all cases, and the formula is refuted in each."""

    allows = Lrat.allows

    base: Base
    cubes: tuple[Cube, ...]

    def premises(self, claim: Claim) -> list[Premise]:
        require_cover(cube.literals for cube in self.cubes)
        return [(claim, OneCube(self.base, cube)) for cube in self.cubes]
