"""A loss from bounds on the parts of a graph."""

from collections.abc import Sequence
from fractions import Fraction

from hatsolve.check.certificate import Kind, Premise, Record, Refutation
from hatsolve.check.claim import Claim, require
from hatsolve.check.shearer import shearer_bound
from hatsolve.check.subgames import Players, require_partition
from hatsolve.model.features import SIGHT_AND_GUESSES
from hatsolve.model.game import Game


class Part(Record, frozen=True):
    """Playing alone, these players win on at most `most` colorings of their boundary."""

    players: Players
    most: int
    loss: Refutation


def part_claim(game: Game, players: Players, most: int) -> Claim:
    """The claim that a part, playing alone, wins on more than `most` colorings of its boundary."""
    boundary = tuple(place for place, p in enumerate(players) if not game.seen_by[p].issubset(players))
    return Claim(game.induced(players), wins=most + 1, boundary=boundary)


def part_neighbors(game: Game, parts: Sequence[Players]) -> list[set[int]]:
    home = {player: index for index, part in enumerate(parts) for player in part}
    return [{home[n] for p in part for n in game.neighbors[p]} - {index} for index, part in enumerate(parts)]


class Split(Kind, Refutation, frozen=True, tag="split"):
    """The polynomial bound on the graph of these parts, added in this order."""

    allows = SIGHT_AND_GUESSES

    parts: tuple[Part, ...]

    def premises(self, claim: Claim) -> list[Premise]:
        game, parts = claim.game, [part.players for part in self.parts]
        require_partition(game, parts)
        require(all(part.most >= 0 for part in self.parts), "a part's bound is negative")
        claims = [part_claim(game, part.players, part.most) for part in self.parts]
        shares = [
            Fraction(part.most, c.boundary_colorings) for part, c in zip(self.parts, claims, strict=True)
        ]
        nobody = shearer_bound(part_neighbors(game, parts), shares, range(len(parts)))
        require(nobody is not None and nobody > 0, "the parts' shares do not rule out a win")
        return list(zip(claims, (part.loss for part in self.parts), strict=True))
