"""The prices of a `slices` certificate, as the theorem `Hat.slices` takes them."""

from hatsolve.check.lemmas.slices import Profile, Slices, Slicing, first_round, later_round
from hatsolve.model.game import Game

# A fixed player, one of their aspects, and its price.
Price = tuple[int, list[tuple[list[int], int]], int]


def slice_prices(game: Game, certificate: Slices) -> list[list[Price]]:
    """For each round, the prices that are not zero. A certificate leaves their aspects implicit."""
    slicing = Slicing(game, certificate.hub, certificate.leaves)
    profiles: list[Profile] = [(state,) for state in slicing.boxes]
    rounds: list[list[Price]] = []
    for prices in certificate.rounds:
        named: list[Price] = []
        for place, player in enumerate(slicing.fixed):
            aspects = sorted(set(slicing.aspects(place, profiles)))
            for aspect, price in zip(aspects, prices[place], strict=True):
                if price:
                    named.append((player, [(list(others), own) for others, own in aspect], price))
        profiles = later_round(slicing, profiles, prices) if rounds else first_round(slicing, prices)
        rounds.append(named)
    return rounds
