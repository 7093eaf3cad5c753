"""A loss of each strongly connected part."""

from hatsolve.check.certificate import Kind, Premise, Record, Refutation
from hatsolve.check.claim import Claim, require
from hatsolve.check.subgames import Players, require_partition
from hatsolve.model.features import SIGHT_AND_GUESSES


class Component(Record, frozen=True):
    players: Players
    loss: Refutation


class Components(Kind, Refutation, frozen=True, tag="components"):
    """Nobody sees into a later part, and each part loses alone."""

    allows = SIGHT_AND_GUESSES

    parts: tuple[Component, ...]

    def premises(self, claim: Claim) -> list[Premise]:
        game = claim.game
        require_partition(game, [part.players for part in self.parts])
        so_far: set[int] = set()
        for part in self.parts:
            so_far.update(part.players)
            require(
                all(so_far.issuperset(game.sees[p]) for p in part.players), "a part sees into a later one"
            )
        return [(Claim(game.induced(part.players)), part.loss) for part in self.parts]
