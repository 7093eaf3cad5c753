"""The independence polynomial Z(-p): Shearer's lower bound on the chance that nobody is right."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction

from hatsolve.base.limits import Limit
from hatsolve.check.certificates import Polynomial
from hatsolve.check.claim import Claim, require
from hatsolve.check.counting import share_to_win
from hatsolve.model.game import Game

POLYNOMIAL_WORK = Limit("POLYNOMIAL_WORK", 2_000_000, "steps")


def chances(game: Game) -> list[Fraction]:
    return [Fraction(min(g, q), q) for g, q in zip(game.guesses, game.colors, strict=True)]


def scaled_chain(
    neighbors: Sequence[Collection[int]], weights: Sequence[Fraction], order: Sequence[int]
) -> Iterator[tuple[int, int, int]]:
    """Z for each prefix of the order, as a numerator and a positive denominator, and the steps so far."""
    later = set(order)
    # Independent sets are grouped by the later vertices that they rule out.
    sums: dict[frozenset[int], int] = {frozenset(): 1}
    scale, work = 1, 0
    for vertex in order:
        later.remove(vertex)
        numerator, denominator = weights[vertex].as_integer_ratio()
        blocks = later.intersection(neighbors[vertex])
        extended: dict[frozenset[int], int] = defaultdict(int)
        for blocked, total in sums.items():
            extended[blocked - {vertex}] += total * denominator
            if vertex not in blocked:
                extended[blocked | blocks] -= total * numerator
        sums, scale = extended, scale * denominator
        work += len(sums) * (1 + scale.bit_length() // 4096)
        POLYNOMIAL_WORK.require(work, "the independence polynomial of this graph")
        yield sum(sums.values()), scale, work


def shearer_bound(
    neighbors: Sequence[Collection[int]], weights: Sequence[Fraction], order: Sequence[int]
) -> Fraction | None:
    """Z for the vertices in `order`, or None if it fails to be positive for some shorter prefix."""
    numerator = denominator = 1
    for prefix in scaled_chain(neighbors, weights, order):
        if numerator <= 0:
            return None
        numerator, denominator, _ = prefix
    return Fraction(numerator, denominator)


def check_polynomial(claim: Claim, certificate: Polynomial) -> None:
    game = claim.game
    require(game.is_classic, "the polynomial bound needs all deals and the goal `someone`")
    require(sorted(certificate.order) == list(range(game.players)), "the order must list each player once")
    nobody = shearer_bound(game.neighbors, chances(game), certificate.order)
    enough = nobody is not None and nobody > 0 and 1 - nobody < share_to_win(claim)
    require(enough, "the independence polynomial does not rule out a win")


def check_local_lemma(claim: Claim) -> None:
    require(claim.is_classic, "the local lemma needs all deals and the goal `someone`")
    degree = max(1, *map(len, claim.game.neighbors))
    allowed = Fraction(degree, degree + 1) ** degree / (degree + 1)
    require(max(chances(claim.game)) <= allowed, "a player's chance is too large for the local lemma")


def is_tight(claim: Claim) -> bool:
    """Whether Z is zero for all the players and positive for every smaller set of them."""
    if not claim.is_classic:
        return False
    game, weights, everyone = claim.game, chances(claim.game), range(claim.game.players)
    orders = ([*everyone[:last], *everyone[last + 1 :], last] for last in everyone)
    return all(shearer_bound(game.neighbors, weights, order) == 0 for order in orders)
