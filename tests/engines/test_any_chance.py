"""Chances with weights, goals from parts, hearing and answers: each engine against trying every strategy."""

import itertools
import math
import random
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from networkx.algorithms.tournament import random_tournament

import hatsolve
import helpers
from hatsolve import Game, Status, Supply
from hatsolve.check.claim import Claim, Rejected
from hatsolve.check.lemmas.chance_bounds import Acyclic, Sphere, acyclic_bound, sphere_bound
from hatsolve.check.lemmas.common import ANY_CHANCE
from hatsolve.check.lemmas.tallies import Counts, Syndrome, TallyPrices, tallies
from hatsolve.check.score import score_tables
from hatsolve.check.statement import BestChance
from hatsolve.constructions.tabulating import spell_out
from hatsolve.engines.anneal import by_annealing, by_code, by_tally_table
from hatsolve.engines.cases import by_branching, by_lp, by_tally_prices
from hatsolve.engines.counting import by_chance_bound
from hatsolve.model.deals import total_weight
from hatsolve.model.features import Feature
from hatsolve.model.game import Chances, Weighted
from hatsolve.model.goals import EBERT, EVERYONE, Parts, parts_of
from hatsolve.support.families import levine

MOST_STRATEGIES = 70_000


def weighted_deals(game):
    for number, deal in enumerate(itertools.product(*map(range, game.colors))):
        weight = 1
        if game.deals == "proper":
            weight = all(deal[p] != deal[seen] for p in range(game.players) for seen in game.sees[p])
        elif isinstance(game.deals, Supply):
            ways = math.prod(math.perm(game.deals.hats[c], count) for c, count in Counter(deal).items())
            weight = ways if game.weights == "draw" else ways > 0
        elif game.deals != "all":
            weight = deal in game.deals.deals
        if isinstance(game.weights, Chances):
            weight *= math.prod(game.weights.chances[hat] for hat in deal)
        elif isinstance(game.weights, Weighted):
            weight *= game.weights.table[number]
        if weight:
            yield deal, int(weight)


def options_of(game, player):
    """Sets of colors, with None for a pass."""
    sizes = range(1, game.guesses[player] + 1)
    sets = game.answers or [
        c for size in sizes for c in itertools.combinations(range(game.colors[player]), size)
    ]
    return [*sets] + [None] * game.goal.may_pass


def best_weight(game):
    """Play all strategies at once, as the digits of their numbers. None if they are too many."""
    options, places, strategies = [options_of(game, p) for p in range(game.players)], [], 1
    for player, own in enumerate(options):
        radices = [game.colors[seen] for seen in game.sees[player]]
        radices += [len(options[heard]) for heard in game.heard_by(player)]
        if strategies * len(own) ** math.prod(radices) > MOST_STRATEGIES:
            return None
        places.append((strategies * len(own) ** np.arange(math.prod(radices))).reshape(radices))
        strategies *= len(own) ** math.prod(radices)
    goal, numbers, won = parts_of(game.goal, game.players), np.arange(strategies), 0
    for deal, weight in weighted_deals(game):
        said, right, wrong = [], 0, 0
        for player, own in enumerate(options):
            view = (*(deal[seen] for seen in game.sees[player]), *(said[h] for h in game.heard_by(player)))
            said.append(numbers // places[player][view] % len(own))
            right += np.array([o is not None and deal[player] in o for o in own])[said[-1]]
            wrong += np.array([o is not None and deal[player] not in o for o in own])[said[-1]]
        enough = np.isin(right, goal.right) if goal.right else right >= goal.demand
        won += weight * (enough & (wrong <= (game.players if goal.wrong is None else goal.wrong)))
    return int(won.max())


def random_goal(rng, players):
    wrong = rng.choice([None, None, 0, rng.randint(0, players)])
    demand = Parts(demand=rng.randint(0, players) or rng.randint(0, 1), wrong=wrong, best="chance")
    right = Parts(right=rng.sample(range(players + 1), rng.randint(1, 2)), wrong=wrong, best="chance")
    return rng.choice([EBERT, EVERYONE, demand, demand, right, right])


def random_game(seed):
    rng = random.Random(seed)
    players, density = rng.choice([1, 2, 2, 3, 3, 3, 4]), rng.choice([0.3, 0.6, 1])
    palette = rng.choice([[2], [2], [3], [4], [2, 3], [1, 2, 3]])
    colors = [rng.choice(palette) for _ in range(players)]
    most, extra = max(colors), rng.choice(["", "", "hears", "hears", "answers", "answers", "both", "guesses"])
    answers = [rng.sample(range(most), rng.randint(1, most)) for _ in range(rng.randint(1, 3))]
    if rng.random() < 0.5:
        answers = list(itertools.combinations(range(most), max(1, most - 1)))
    hears = [[other for other in range(p) if rng.random() < 0.6] for p in range(players)]
    box = Supply([rng.randint(1, players) for _ in range(most)])
    deals = rng.choice(["all"] * 5 + ["proper", box, box, lambda _: rng.random() < 0.7])
    chances = Chances([rng.randint(1, 4), *(rng.randint(0, 3) for _ in range(most - 1))])
    weights = rng.choice([None, None, chances, chances, lambda deal: rng.randint(not any(deal), 3)])
    return Game(
        colors=colors,
        sees=[[s for s in range(players) if s != p and rng.random() < density] for p in range(players)],
        guesses=[rng.randint(1, 2) for _ in colors] if extra == "guesses" else 1,
        hears=rng.choice([hears, "earlier"]) if extra in ("hears", "both") else None,
        answers=answers if extra in ("answers", "both") else None,
        deals=deals,
        weights="draw" if deals is box and rng.random() < 0.7 else weights,
        goal=random_goal(rng, players),
    )


@pytest.fixture(scope="module")
def solved():
    games = [game for game in map(random_game, range(240)) if any(weighted_deals(game))]
    found = [(game, best) for game in games if (best := best_weight(game)) is not None]
    for feature in ANY_CHANCE:
        assert sum(feature in game.features for game, _ in found) >= 10, feature
    return found


def assert_refutes_exactly(game, level, proof):
    assert not helpers.check(Claim(game, wins=level), proof)
    with pytest.raises(Rejected):
        helpers.check(Claim(game, wins=level - 1), proof)


@pytest.mark.parametrize(
    ("engine", "often"),
    [(by_chance_bound, 25), (by_lp, 40), (by_tally_prices, 8)],
    ids=["counting", "lp", "prices"],
)
def test_no_bound_falls_below_the_optimum(solved, engine, often):
    tight = 0
    for game, best in solved:
        if engine.applies(Claim(game, wins=best)):
            for level, proof in helpers.climb(engine, BestChance(game)):
                assert level > best, game
                assert_refutes_exactly(game, level, proof)
                tight += level == best + 1
    assert tight > often


def test_no_acyclic_set_falls_below_the_optimum(solved):
    bounds = 0
    for game, best in solved:
        for size in range(1, game.players + 1) if game.features in Acyclic.allows else ():
            for players in itertools.permutations(range(game.players), size):
                try:
                    bound = acyclic_bound(game, players)
                except Rejected:
                    continue
                assert bound * total_weight(game) >= best, game
                bounds += bound < 1
    assert bounds > 80


def test_no_bound_by_cliques_falls_below_the_optimum():
    stronger = tight = 0
    for seed in range(500):
        goal = Parts(demand=2, wrong=0, best="chance") if seed % 4 == 0 else EBERT
        game = random_game(seed)
        if game.players < 2 or (game := game.replace(goal=goal, hears=None)).features not in Sphere.allows:
            continue
        try:
            bound = sphere_bound(game, in_clique=True)
        except Rejected:
            continue
        if bound < sphere_bound(game) and (best := best_weight(game)) is not None:
            assert bound * total_weight(game) >= best, game
            stronger, tight = stronger + 1, tight + (bound * total_weight(game) == best)
    assert stronger > 30 and tight > 10


@pytest.mark.parametrize(("players", "colors"), [(5, 2), (9, 2), (60, 2), (4, 3)])
def test_a_tournament_does_no_better_than_one_player(players, colors):
    game = hatsolve.graph_game(random_tournament(players, seed=players), colors=colors, goal=EBERT)
    result = hatsolve.solve(game)
    assert (result.value, result.certified) == (Fraction(1, colors), True)


def test_branching_finds_the_optimum_and_proves_it(solved):
    for game, best in solved:
        if Feature.HEARING not in game.features:
            assert helpers.check(Claim(game, wins=best), helpers.run(by_branching, Claim(game, wins=best))), (
                game
            )
            assert_refutes_exactly(game, best + 1, helpers.run(by_branching, Claim(game, wins=best + 1)))


def test_annealing_reaches_the_optimum(solved):
    for game, best in solved:
        if best:
            level, tables = next(
                f for f in helpers.climb(by_annealing, BestChance(game), 500) if f[0] >= best
            )
            assert score_tables(game, tables).weight_won == level == best, game


def equal_players(seed):
    rng = random.Random(seed)
    players, colors = rng.choice([(1, 3), (2, 2), (2, 3), (3, 2), (3, 3), (4, 2), (5, 2)])
    weights = rng.choice(
        [None, Chances([1 + rng.randrange(4), *(rng.randrange(4) for _ in range(colors - 1))])]
    )
    return Game(colors=[colors] * players, sees="everyone", goal=random_goal(rng, players), weights=weights)


def test_a_table_of_tallies_wins_what_it_says_and_no_prices_deny_it():
    for seed in range(60):
        game, rng = equal_players(seed), random.Random(seed)
        options = [*range(game.colors[0])] + [None] * game.goal.may_pass
        drawn = Counts(([rng.choice(options) for _ in tallies(game.players - 1, game.colors[0])],))
        for win in (drawn, *(win for _, win in helpers.climb(by_tally_table, BestChance(game), 4))):
            won = score_tables(game, spell_out(game, win)).weight_won
            assert helpers.check(Claim(game, wins=won), win)
            with pytest.raises(Rejected, match="do not win enough"):
                helpers.check(Claim(game, wins=won + 1), win)
            prices = [(rng.randint(-2, 2), rng.randint(-2, 2)) for _ in tallies(game.players, game.colors[0])]
            assert TallyPrices(8, prices).bound(game) * total_weight(game) >= won
        assert all(level > won for level, _ in helpers.climb(by_tally_prices, BestChance(game)))


def test_a_syndrome_wins_what_it_says():
    played, rng = 0, random.Random(0)
    for players, wrong, bits, paired in itertools.product(range(1, 8), (None, 0, 1, 3), (1, 2, 3), (0, 1)):
        for demand in range(players + 1) if (wrong or 0) <= players else ():
            game = hatsolve.ebert(players).replace(goal=Parts(demand=demand, wrong=wrong, best="chance"))
            game = game.replace(weights=rng.choice([None, Chances([3, 1]), Chances([2, 5]), Chances([0, 1])]))
            if game.features not in Syndrome.allows:
                continue
            try:
                chance = (win := Syndrome(bits, bool(paired), rng.randrange(2**bits))).chance(game)
            except Rejected:
                continue
            if chance:
                scored = score_tables(game, spell_out(game, win)).chance
                assert scored == chance if wrong == 0 else scored >= chance, (game, win)
                played += 1
    assert played > 200


def test_covering_codes_follow_the_weights():
    game = hatsolve.ebert(5).replace(weights=Chances([9, 1]))
    level, tables = next(f for f in helpers.climb(by_code, BestChance(game), 5000) if f[0] >= 91801)
    assert score_tables(game, tables).weight_won == level == 91801


def clique(players, colors=2, **parts):
    return Game(colors=[colors] * players, sees="everyone", goal=Parts(**parts, best="chance"))


def biased(players, *chances):
    return hatsolve.ebert(players).replace(weights=Chances(chances))


OPTIMA = [
    (biased(3, 9, 1), "91/100"),
    (biased(5, 9, 1), "91801/100000"),
    (biased(4, 3, 2), "19/25"),
    (biased(3, 10**30 - 1, 1), 1 - Fraction(10**30 - 1, 10**60)),
    (hatsolve.ebert(3).replace(deals=Supply([3, 3]), weights="draw"), "9/10"),
    (clique(4, demand=2, wrong=0), "9/16"),
    (clique(5, demand=2, wrong=0), "11/16"),
    (clique(3, 3, right=[0]), "2/3"),
    (levine(2, stack=4), "89/256"),
    (clique(30, demand=16), "15/16"),
]


@pytest.mark.parametrize(("game", "value"), OPTIMA)
def test_known_optima_are_certified(game, value):
    result = hatsolve.solve(game, workers=1, time_limit=120)
    assert (result.status, result.value, result.certified) == (Status.OPTIMAL, Fraction(value), True)


def test_many_players_get_a_strategy_and_a_bound(cli):
    ran = cli(
        "solve", "K40", "--demand", 21, "--best", "chance", "--time-limit", 3, "--json", "-o", "40.json"
    )
    assert Fraction(ran.json["lower"]) == Fraction(15, 16)
    assert Fraction(ran.json["upper"]) == Fraction(20 * 2**40 // 21, 2**40)
    assert cli("play", "40.json", "--deal", ",".join("1" + "0" * 39), "--json").json["won"]
