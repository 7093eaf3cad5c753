"""Slow, obvious answers for tiny games, written without the package's own deal arrays or encodings."""

import itertools
import random
from collections import Counter

from pysat.card import CardEnc, EncType
from pysat.formula import IDPool
from pysat.solvers import Glucose4

from hatsolve.model.game import Game, Listed, Supply
from hatsolve.model.goals import AtLeast, Demand, Majority, Probability


def deals_of(game):
    """Each deal that occurs, with its number in lexicographic order."""
    for number, deal in enumerate(itertools.product(*map(range, game.colors))):
        if game.deals == "proper":
            occurs = all(deal[p] != deal[seen] for p in range(game.players) for seen in game.sees[p])
        elif isinstance(game.deals, Supply):
            occurs = all(count <= game.deals.hats[color] for color, count in Counter(deal).items())
        else:
            occurs = not isinstance(game.deals, Listed) or deal in game.deals.deals
        if occurs:
            yield number, deal


def demand_of(game, number, deal):
    if isinstance(game.goal, AtLeast):
        return game.goal.correct
    if isinstance(game.goal, Majority):
        return max(Counter(deal).values()) - game.goal.loss
    return game.goal.demands[number]


def cell_of(game, player, deal):
    return player, tuple(deal[seen] for seen in game.sees[player])


def deals_won(game, named):
    """`named(player, view)` is the set of colors that a player says."""
    won = 0
    for number, deal in deals_of(game):
        said = [named(*cell_of(game, player, deal)) for player in range(game.players)]
        right = sum(hat in colors for hat, colors in zip(deal, said, strict=True))
        if game.goal == Probability("ebert"):
            won += 0 < right == sum(map(bool, said))
        elif game.goal == Probability("everyone"):
            won += right == game.players
        else:
            won += right >= demand_of(game, number, deal)
    return won


def colors_named(strategy):
    def named(player, view):
        guess = strategy.guess(player, view)
        return set() if guess is None else {guess} if isinstance(guess, int) else set(guess)

    return named


def most_deals_won(game):
    """Try every strategy."""
    cells = sorted({cell_of(game, p, deal) for _, deal in deals_of(game) for p in range(game.players)})

    def options(player):
        most = min(game.guesses[player], game.colors[player])
        sizes = range(most + 1) if game.goal == Probability("ebert") else [most]
        return [set(c) for size in sizes for c in itertools.combinations(range(game.colors[player]), size)]

    tables = (
        dict(zip(cells, row, strict=True)) for row in itertools.product(*(options(p) for p, _ in cells))
    )
    return max(deals_won(game, lambda *cell, table=table: table[cell]) for table in tables)


def winnable(game, conflicts=20_000):
    """Decide a guarantee with another solver and pysat's encodings; None if that takes too long."""
    pool, cells = IDPool(), set()
    with Glucose4() as solver:
        for number, deal in deals_of(game):
            own = [cell_of(game, player, deal) for player in range(game.players)]
            cells.update(own)
            if (demand := demand_of(game, number, deal)) > 0:
                right = [pool.id((cell, hat)) for cell, hat in zip(own, deal, strict=True)]
                solver.append_formula(CardEnc.atleast(right, demand, vpool=pool, encoding=EncType.seqcounter))
        for cell in sorted(cells):
            named = [pool.id((cell, color)) for color in range(game.colors[cell[0]])]
            if (most := game.guesses[cell[0]]) < len(named):
                solver.append_formula(CardEnc.atmost(named, most, vpool=pool, encoding=EncType.seqcounter))
        solver.conf_budget(conflicts)
        return solver.solve_limited()


def tiny_game(seed, *, classic=False, most_deals=64):
    """A seeded guarantee: directed or not, with unequal colors, several guesses, and any deals and goal."""
    rng = random.Random(seed)
    while True:
        players = rng.choice([1, 2, 3, 3, 3, 4, 4, 4, 5, 5])
        density, directed = rng.choice([0.4, 0.6, 0.8, 1]), rng.random() < 0.4
        arcs = {arc for arc in itertools.permutations(range(players), 2) if rng.random() < density}
        if not directed:
            arcs = {arc for a, b in arcs if a < b for arc in ((a, b), (b, a))}
        sees = [[seen for who, seen in sorted(arcs) if who == player] for player in range(players)]
        for row in sees if rng.random() < 0.2 else []:
            rng.shuffle(row)
        palette = rng.choice([[2], [3], [4], [2, 3], [2, 3, 4], [2, 2, 4, 5, 6], [1, 2, 3, 3, 3]])
        colors = [rng.choice(palette) for _ in range(players)]
        guesses = [rng.choice([1, 1, 2]) if q > 2 and seed % 3 == 0 else 1 for q in colors]
        game = Game(colors=colors, sees=sees, guesses=guesses)
        if game.deal_space > most_deals:
            continue
        if not classic:
            supply = Supply([rng.randint(1, players) for _ in range(max(colors))])
            demand = Demand(lambda deal: rng.choice([0, 0, 1, 1, min(2, len(deal))]))
            goals = [AtLeast(1)] * 3 + [AtLeast(min(2, players)), Majority(rng.randint(0, 2)), demand]
            deals = ["all", "all", "all", "proper", "proper", supply, lambda deal: rng.random() < 0.7]
            game = game.replace(goal=rng.choice(goals), deals=rng.choice(deals))
        if next(deals_of(game), None):
            return game
