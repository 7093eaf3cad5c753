"""Proofs by cases that no strategy wins so many deals. docs/chance.md states the rules and proves them.

A case is a set of deals that are won and a set that are lost, each kept as the bits of an integer. Deals are
numbered in lexicographic order, counting only those that occur. With the rows `outcomes/1` the choices follow
them, and a choice that is made counts as won.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import msgspec

from hatsolve.base.errors import InputError
from hatsolve.base.limits import Limit
from hatsolve.check import relaxation
from hatsolve.check.blob import Blob
from hatsolve.check.certificate import Kind, Record, Refutation
from hatsolve.check.chances import ANY_CHANCE, deals_to_win
from hatsolve.check.claim import Claim, Rejected, require
from hatsolve.check.outcomes import OUTCOMES, outcome_rows
from hatsolve.model.deals import DealBlock, all_deals, first_choices
from hatsolve.model.features import SIGHT_AND_GUESSES, SOME_DEALS, Feature
from hatsolve.model.goals import EVERYONE
from hatsolve.model.symmetry import Symmetry, choice_images, deal_permutation, flaw

CASE_DEALS = Limit("CASE_DEALS", 2**14, "deals")
ROWS = {relaxation.RELAXATION: relaxation.base_rows, OUTCOMES: outcome_rows}
COVERED = SIGHT_AND_GUESSES | SOME_DEALS | Feature.EVERYONE_GOAL


class Cut(Record, frozen=True, tag="cut", array_like=True):
    """Adds a row: a weighted sum of earlier rows, divided and rounded down."""

    weights: list[tuple[int, int]]
    divisor: int


class Branch(Record, frozen=True, tag="branch", array_like=True):
    """Splits a case: first the deal has this fate, then its whole orbit has the other."""

    deal: int
    won: bool
    symmetries: tuple[Symmetry, ...] = ()


class Dual(Record, frozen=True, tag="dual", array_like=True):
    """Closes a case with a solution of the dual LP: the weights over the scale."""

    weights: list[tuple[int, int]]
    scale: int


class Cover(Record, frozen=True, tag="cover", array_like=True):
    """Closes a case with sets of deals, of each of which one at most is won."""

    cliques: list[list[int]]


Step = Cut | Branch | Dual | Cover


def bits(deals: Iterable[int]) -> int:
    return sum(1 << deal for deal in set(deals))


def members(deals: int) -> list[int]:
    found = []
    while deals:
        found.append(deals.bit_length() - 1)
        deals ^= 1 << found[-1]
    return found


def rivals(block: DealBlock) -> list[int]:
    """For each deal, those in which some player with one guess has the same view and another hat."""
    found = [0] * len(block)
    for guesses, views, hats in zip(
        block.game.guesses, block.views.tolist(), block.hats.tolist(), strict=True
    ):
        if guesses > 1:
            continue
        alike: dict[int, int] = defaultdict(int)
        same: dict[tuple[int, int], int] = defaultdict(int)
        for deal, (view, hat) in enumerate(zip(views, hats, strict=True)):
            alike[view] |= 1 << deal
            same[view, hat] |= 1 << deal
        for deal, (view, hat) in enumerate(zip(views, hats, strict=True)):
            found[deal] |= alike[view] ^ same[view, hat]
    return found


class Cases(Kind, Refutation, frozen=True, tag="cases"):
    """A tree of cases, one step a line, each closed by an exact LP dual or by a cover with cliques."""

    allows = ANY_CHANCE

    relaxation: str
    steps: Blob

    def read_steps(self) -> Iterator[Step]:
        decoder: msgspec.json.Decoder[Step] = msgspec.json.Decoder(Step)
        for lines in self.steps.whole_lines():
            try:
                yield from decoder.decode_lines(lines)
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                raise Rejected(f"a step of the proof by cases is malformed: {error}") from None

    def check(self, claim: Claim) -> None:
        if self.relaxation not in ROWS:
            raise InputError(
                f"the proof uses the rows {self.relaxation!r:.40}; a newer hatsolve may know them"
            )
        checker = _Checker(claim, self.relaxation)
        cases = [(0, 0)]
        for step in self.read_steps():
            require(cases, "the proof goes on after its last case")
            match step:
                case Cut():
                    row = relaxation.combined(checker.rows, step.weights)
                    checker.rows.append(relaxation.rounded(row, step.divisor))
                case Branch():
                    cases += reversed(checker.split(step, *cases.pop()))
                case Dual():
                    checker.check_dual(step, *cases.pop())
                case Cover():
                    checker.check_cover(step, *cases.pop())
        require(not cases, "the proof leaves a case open")


class _Checker:
    def __init__(self, claim: Claim, rows_name: str) -> None:
        self.game, self.wins, self.rows_name = claim.game, deals_to_win(claim), rows_name
        CASE_DEALS.require(self.game.deal_space, "a proof by cases for this game")
        self.block = all_deals(self.game)
        self.deals, self.worths = len(self.block), self.block.weights.tolist()
        self.choices = (
            int(first_choices(self.game)[-1]) if rows_name == OUTCOMES and not self.game.hears else 0
        )

    @cached_property
    def rows(self) -> list[relaxation.Inequality]:
        return list(ROWS[self.rows_name](self.block))

    @cached_property
    def rivals(self) -> list[int]:
        return rivals(self.block)

    def split(self, branch: Branch, won: int, lost: int) -> list[tuple[int, int]]:
        require(0 <= branch.deal < self.deals + self.choices, "a branch names no deal")
        deal = 1 << branch.deal
        require(not deal & (won | lost), "a branch is on a deal whose fate is known")
        images = [self._permutation(symmetry, won, lost) for symmetry in branch.symmetries]
        orbit = fresh = {branch.deal}
        while fresh := {image[member] for image in images for member in fresh} - orbit:
            orbit = orbit | fresh
        if branch.won:
            return [(won | deal, lost), (won, lost | bits(orbit))]
        return [(won, lost | deal), (won | bits(orbit), lost)]

    def _permutation(self, symmetry: Symmetry, won: int, lost: int) -> Sequence[int]:
        if reason := flaw(self.game, symmetry):
            raise Rejected(f"a branch's symmetry does not preserve the game: {reason}")
        image: list[int] = deal_permutation(self.block, symmetry).tolist()
        if self.choices:
            image += (self.deals + choice_images(self.game, symmetry)).tolist()
        for known in (won, lost):
            require(
                bits(image[deal] for deal in members(known)) == known, "a branch's symmetry moves its case"
            )
        return image

    def check_dual(self, dual: Dual, won: int, lost: int) -> None:
        row = relaxation.combined(self.rows, dual.weights)
        bound = relaxation.dual_bound(row, dual.scale, self.worths, won, lost)
        require(bound < dual.scale * self.wins, "an LP dual does not close its case")

    def check_cover(self, cover: Cover, won: int, lost: int) -> None:
        require(self.game.goal == EVERYONE, "a cover by cliques needs the goal `everyone`")
        require(self.game.features in COVERED and not self.choices, "a cover by cliques needs plain deals")
        require(won.bit_count() + len(cover.cliques) < self.wins, "a cover has too many cliques")
        covered = won | lost
        for deal in members(won):
            covered |= self.rivals[deal]
        for clique in cover.cliques:
            earlier = 0
            for deal in clique:
                require(0 <= deal < self.deals, "a clique names no deal")
                require(earlier & self.rivals[deal] == earlier, "two deals of a clique can both be won")
                earlier |= 1 << deal
            covered |= earlier
        require(covered.bit_count() == self.deals, "a cover misses a deal")
