"""Brute force for games with weights, hearing, sets as answers and goals from parts. It uses no hatsolve."""

import itertools
import math
import random
from dataclasses import dataclass
from fractions import Fraction


@dataclass
class Puzzle:
    colors: list
    sees: list
    hears: list
    weights: dict
    answers: list | None = None
    guesses: int = 1
    demand: int | None = None
    right: list | None = None
    wrong: int | None = None
    best: str | None = None

    def sayings(self, player):
        """All that a player may say: a tuple of answers, which is empty for a pass."""
        answers = range(len(self.answers) if self.answers else self.colors[player])
        sizes = range(0 if self.wrong is not None else 1, self.guesses + 1)
        return [said for size in sizes for said in itertools.combinations(answers, size)]

    def counts(self, deal, said):
        holds = [{c for a in one for c in (self.answers[a] if self.answers else [a])} for one in said]
        right = sum(hat in held for hat, held in zip(deal, holds, strict=True))
        return right, sum(map(bool, said)) - right

    def is_won(self, right, wrong, demand):
        if demand is None:
            demand = 1 if self.right is None else 0
        listed = self.right is None or right in self.right
        if self.wrong is None:
            return right >= demand and listed and (right + wrong == len(self.colors) or not self.can_hurt())
        return right >= demand and listed and wrong <= self.wrong

    def can_hurt(self):
        wins = [count for count in self.right or () if count >= (self.demand or 0)]
        return any(count + 1 not in wins for count in wins if count < len(self.colors))

    def value_of(self, strategy):
        """`strategy(player, hats seen, sayings heard)` gives a chance, a sure demand or whether it wins."""
        outcomes = []
        for deal, weight in self.weights.items():
            said = []
            for player in range(len(deal)):
                hats = tuple(deal[other] for other in self.sees[player])
                said.append(strategy(player, hats, tuple(said[other] for other in self.hears[player])))
            outcomes.append((weight, *self.counts(deal, said)))
        if self.best == "demand":
            return min(right if self.is_won(right, wrong, 0) else -1 for _, right, wrong in outcomes)
        won = sum(weight for weight, right, wrong in outcomes if self.is_won(right, wrong, self.demand))
        chance = Fraction(won) / sum(self.weights.values())
        return chance if self.best else chance == 1

    def cells(self):
        return [
            (player, hats, heard)
            for player, seen in enumerate(self.sees)
            for hats in sorted({tuple(deal[other] for other in seen) for deal in self.weights})
            for heard in itertools.product(*map(self.sayings, self.hears[player]))
        ]

    def strategies(self):
        return math.prod(len(self.sayings(player)) for player, _, _ in self.cells())

    def best_value(self):
        cells = self.cells()
        tables = itertools.product(*(self.sayings(player) for player, _, _ in cells))
        lookups = (dict(zip(cells, table, strict=True)) for table in tables)
        return max(self.value_of(lambda *cell, lookup=lookup: lookup[cell]) for lookup in lookups)


def random_puzzle(seed, most_strategies=1500):
    """A tiny puzzle, and the keywords that describe its deals to a game."""
    rng = random.Random(seed)
    while True:
        players = rng.choice([2, 2, 3, 3, 4])
        colors = [rng.choice([2, 2, 3]) for _ in range(players)]
        sees = [
            rng.sample([o for o in range(players) if o != p], rng.randrange(players)) for p in range(players)
        ]
        hearing = rng.random() < 0.6
        hears = [rng.sample(range(p), rng.randint(0, p) if hearing else 0) for p in range(players)]
        weights, described = _random_weights(rng, colors)
        puzzle = Puzzle(colors, sees, hears, weights, best=rng.choice([None, "chance", "chance", "demand"]))
        if rng.random() < 0.3:
            puzzle.answers = [
                rng.sample(range(max(colors)), rng.randint(0, 2)) for _ in range(rng.randint(1, 3))
            ]
        elif not any(hears) and rng.random() < 0.3:
            puzzle.guesses = 2
        if rng.random() < 0.4:
            puzzle.wrong = rng.randrange(players)
        if puzzle.best != "demand" and rng.random() < 0.4:
            puzzle.right = rng.sample(range(players + 1), rng.randint(1, 2))
        if puzzle.best != "demand" and rng.random() < 0.5:
            puzzle.demand = rng.randint(0, max(puzzle.right or [players]))
        if weights and puzzle.strategies() <= most_strategies:
            return puzzle, described


def _random_weights(rng, colors):
    deals = list(itertools.product(*map(range, colors)))
    kind = rng.choice(["even", "even", "chances", "box", "draw", "table"])
    numbers = [rng.choice([0, 1, 1, 2, 3, 7]) for _ in range(max(colors))]
    if kind == "chances":
        weights = {deal: math.prod(numbers[hat] for hat in deal) for deal in deals}
    elif kind in ("box", "draw"):
        hats = [color for color, count in enumerate(numbers) for _ in range(count)]
        drawn = (
            [deal for deal in itertools.permutations(hats, len(colors)) if deal in deals]
            if len(hats) < 9
            else []
        )
        weights = {deal: drawn.count(deal) if kind == "draw" else 1 for deal in set(drawn)}
    else:
        weights = {
            deal: 1 if kind == "even" else Fraction(rng.randrange(9), rng.randint(1, 4)) for deal in deals
        }
    return {deal: weight for deal, weight in weights.items() if weight}, (kind, numbers)
