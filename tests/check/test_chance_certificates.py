"""Corrupted bounds on the chance, and bounds moved to games that break their conditions."""

import zlib

import msgspec
import networkx as nx
import pytest
from msgspec.structs import replace

import helpers
from hatsolve import Fixed, Game, InputError, Probability, Supply, Symmetry, ebert, graph_game
from hatsolve.check.blob import Blob
from hatsolve.check.certificate import check_certificate
from hatsolve.check.claim import Claim, Rejected
from hatsolve.check.lemmas.cases import OUTCOMES, RELAXATION, Branch, Cases, Cover, Cut, Dual, outcome_rows
from hatsolve.check.lemmas.chance_bounds import Acyclic, Entropy, Sphere, clique_number
from hatsolve.check.lemmas.tallies import Counts, Syndrome
from hatsolve.check.statement import BestChance
from hatsolve.engines.cases import by_branching, by_entropy, by_tally_prices
from hatsolve.model.deals import all_deals
from hatsolve.model.game import Chances
from hatsolve.model.goals import SOMEONE, Parts
from hatsolve.support.families import levine

EVERYONE = Probability("everyone")
SQUARE = graph_game(nx.cycle_graph(4), goal=EVERYONE)
PENTAGON = Claim(graph_game(nx.cycle_graph(5), goal=EVERYONE), wins=6)
FIVE = Claim(ebert(5), wins=26)


def rejects(claim, certificate, reason):
    with pytest.raises(Rejected, match=reason):
        check_certificate(claim, certificate)


def test_sphere_bound():
    check_certificate(Claim(ebert(7), wins=113), Sphere())
    rejects(Claim(ebert(7), wins=112), Sphere(), "does not rule out")
    rejects(Claim(ebert(3).replace(goal=EVERYONE), wins=7), Sphere(), "not allow: everyone goal")
    rejects(Claim(ebert(3).replace(goal=SOMEONE)), Sphere(), "only the chance")
    rejects(Claim(ebert(3)), Sphere(), "only the chance")
    rejects(Claim(ebert(3).replace(guesses=2), wins=8), Sphere(), "risk being wrong")
    rejects(Claim(ebert(2).replace(deals="proper"), wins=2), Sphere(), "risk being wrong")
    rejects(Claim(ebert(2).replace(deals=[(0, 0), (1, 1)]), wins=2), Sphere(), "not allow: listed deals")


def test_sphere_bound_in_a_clique():
    paw = graph_game(nx.Graph([(0, 1), (1, 2), (2, 0), (2, 3), (3, 4)]), goal=Probability("ebert"))
    check_certificate(Claim(paw, wins=25), Sphere(in_clique=True))
    rejects(Claim(paw, wins=24), Sphere(in_clique=True), "does not rule out")
    rejects(Claim(paw, wins=25), Sphere(), "does not rule out")
    forgiving = paw.replace(goal=Parts(best="chance", demand=2, wrong=1))
    rejects(Claim(forgiving, wins=32), Sphere(in_clique=True), "nobody may be wrong")


def test_the_clique_number_counts_only_mutual_sight():
    for seed in range(60):
        graph = nx.gnp_random_graph(1 + seed % 12, 0.5 + seed % 5 / 10, seed, directed=True)
        largest = max(map(len, nx.find_cliques(graph.to_undirected(reciprocal=True))))
        assert clique_number(graph_game(graph)) == largest


def test_a_clique_number_past_its_limit_is_refused(monkeypatch):
    monkeypatch.setenv("HATSOLVE_MAX_CLIQUE_WORK", "1000")
    with pytest.raises(InputError, match="largest clique"):
        clique_number(graph_game(nx.complete_multipartite_graph(*[2] * 12)))


def test_sphere_bound_counts_only_the_colors_left_by_the_neighbors():
    game = ebert(2, colors=3).replace(deals="proper")
    check_certificate(Claim(game, wins=5), Sphere())
    rejects(Claim(game, wins=4), Sphere(), "does not rule out")


def test_acyclic_bound():
    claim = Claim(SQUARE, wins=5)
    check_certificate(claim, Acyclic((0, 2)))
    rejects(Claim(SQUARE, wins=4), Acyclic((0, 2)), "does not rule out")
    rejects(claim, Acyclic((0, 1)), "sees a later one")
    rejects(claim, Acyclic((0, 0)), "repeats")
    rejects(claim, Acyclic((0, -2)), "names no player")
    rejects(claim, Acyclic((0, 4)), "names no player")
    rejects(Claim(SQUARE.replace(guesses=[2, 1, 1, 1]), wins=5), Acyclic((0, 2)), "does not rule out")
    rejects(Claim(SQUARE.replace(deals="proper"), wins=2), Acyclic((0, 2)), "not allow: proper deals")
    rejects(Claim(SQUARE.replace(goal=Probability("ebert")), wins=5), Acyclic((0, 2)), "does not rule out")
    rejects(Claim(SQUARE.replace(goal=SOMEONE)), Acyclic((0, 2)), "only the chance")


def test_an_acyclic_set_may_see_earlier_players():
    claim = Claim(Game(colors=2, sees=[[], [0]], goal=EVERYONE), wins=2)
    check_certificate(claim, Acyclic((0, 1)))
    rejects(claim, Acyclic((1, 0)), "sees a later one")


def written(steps, rows=RELAXATION):
    return Cases(rows, Blob.of(msgspec.json.Encoder().encode_lines(steps)))


def steps_for(claim):
    proof = helpers.run(by_branching, claim)
    steps = list(proof.read_steps())
    check_certificate(claim, written(steps))
    return steps


def changed(claim, kind, **changes):
    """The proof, with its first step of this kind changed."""
    steps = steps_for(claim)
    index = next(index for index, step in enumerate(steps) if isinstance(step, kind))
    steps[index] = replace(steps[index], **changes)
    return written(steps)


@pytest.mark.parametrize("claim", [FIVE, PENTAGON])
def test_every_case_must_be_closed_once(claim):
    steps = steps_for(claim)
    rejects(claim, written([]), "leaves a case open")
    rejects(claim, written(steps[:-1]), "leaves a case open")
    rejects(claim, written(steps + steps[-1:]), "after its last case")
    rejects(Claim(claim.game, wins=claim.wins - 1), written(steps), "does not close|too many")


SWAP_FIRST_HAT = Symmetry((0, 1, 2, 3, 4), ((1, 0),) + ((0, 1),) * 4)
SWAP_TWO_PLAYERS = Symmetry((1, 0, 2, 3, 4), ((0, 1),) * 5)


@pytest.mark.parametrize(
    ("claim", "kind", "changes", "reason"),
    [
        (FIVE, Dual, {"weights": []}, "does not close"),
        (FIVE, Dual, {"weights": [], "scale": 0}, "does not close"),
        (FIVE, Dual, {"scale": -1}, "negative scale"),
        (FIVE, Dual, {"weights": [(0, -1000)]}, "negative weight"),
        (FIVE, Dual, {"weights": [(-1, 1)]}, "names no row"),
        (FIVE, Cut, {"weights": [(10**6, 1)]}, "names no row"),
        (FIVE, Cut, {"divisor": 0}, "positive divisor"),
        (FIVE, Cut, {"divisor": -1}, "positive divisor"),
        (FIVE, Branch, {"deal": 32}, "names no deal"),
        (FIVE, Branch, {"deal": -1}, "names no deal"),
        (FIVE, Branch, {"symmetries": ()}, "does not close"),
        (PENTAGON, Branch, {"symmetries": (SWAP_TWO_PLAYERS,)}, "does not preserve the game"),
        (PENTAGON, Cover, {"cliques": []}, "misses a deal"),
        (PENTAGON, Cover, {"cliques": [list(range(32))]}, "can both be won"),
        (PENTAGON, Cover, {"cliques": [[32]]}, "names no deal"),
        (PENTAGON, Cover, {"cliques": [[deal] for deal in range(32)]}, "too many"),
    ],
)
def test_a_corrupted_step_is_rejected(claim, kind, changes, reason):
    rejects(claim, changed(claim, kind, **changes), reason)


@pytest.mark.parametrize("won", [True, False])
def test_a_symmetry_must_keep_the_case(won):
    rejects(FIVE, written([Branch(0, won), Branch(1, won, (SWAP_FIRST_HAT,))]), "moves its case")
    rejects(FIVE, written([Branch(0, won), Branch(0, not won)]), "fate is known")


def test_a_proof_does_not_move_to_another_game():
    covers, duals, game = written(steps_for(PENTAGON)), written(steps_for(FIVE)), PENTAGON.game
    rejects(Claim(game.replace(goal=Probability("ebert")), wins=6), covers, "needs the goal `everyone`")
    rejects(Claim(game.replace(guesses=2), wins=6), covers, "can both be won|misses a deal")
    rejects(Claim(game.replace(sees="everyone"), wins=6), covers, "can both be won|misses a deal")
    rejects(Claim(game.replace(deals=lambda deal: sum(deal) != 1), wins=6), covers, "does not preserve")
    rejects(Claim(game.replace(goal=SOMEONE)), covers, "only the chance")
    rejects(Claim(game.replace(goal=SOMEONE), wins=6, boundary=(0, 1, 2)), covers, "not allow: boundary")
    rejects(Claim(game, (Fixed({(0, (0, 0)): 0}),), wins=6), covers, "not allow: fixed cells")
    rejects(Claim(FIVE.game.replace(guesses=2), wins=26), duals, "does not close")


def test_unreadable_proofs():
    rejects(FIVE, Cases(RELAXATION, Blob.of(b'["dual", [[0, 0.5]], 1]\n')), "malformed")
    rejects(FIVE, Cases(RELAXATION, Blob.of(b"\xff\n")), "malformed")
    rejects(FIVE, Cases(RELAXATION, Blob.of(b'["\xff"]\n')), "malformed")
    with pytest.raises(InputError, match="newer hatsolve"):
        check_certificate(FIVE, Cases("deals/2", Blob()))


def test_entropy_bound():
    game = PENTAGON.game.replace(colors=4)
    [(wins, proof)] = helpers.climb(by_entropy, BestChance(game))
    assert wins == 33
    claim = Claim(game, wins=33)
    check_certificate(claim, proof)
    rejects(Claim(game, wins=32), proof, "does not rule out")
    rejects(Claim(game.replace(colors=5), wins=33), proof, "does not rule out")
    rejects(Claim(game.replace(guesses=2), wins=33), proof, "do not cancel|does not rule out")
    rejects(Claim(game.replace(goal=Probability("ebert")), wins=33), proof, "not allow: ebert goal")
    rejects(Claim(game.replace(goal=SOMEONE)), proof, "only the chance")
    rejects(claim, replace(proof, sizes=proof.sizes[1:]), "do not cancel")
    rejects(claim, Entropy([], [(1, (0, 1, 2)), (-1, (0,))]), "negative weight")
    rejects(claim, Entropy([], [(1, (-1, 0, 2))]), "names no player")
    rejects(claim, Entropy([], []), "does not rule out")
    with pytest.raises(InputError, match="ENTROPY_BITS"):
        check_certificate(claim, Entropy([], [(10**9, (0, 1, 3))]))


def wanting(players, colors=2, **parts):
    return Game(colors=[colors] * players, sees="everyone", goal=Parts(**parts, best="chance"))


def test_sphere_bound_for_other_goals_and_hats():
    game = wanting(6, demand=2, wrong=0)
    check_certificate(Claim(game, wins=49), Sphere())
    rejects(Claim(game, wins=48), Sphere(), "does not rule out")
    rejects(Claim(wanting(6, demand=2, wrong=1), wins=49), Sphere(), "does not rule out")
    rejects(Claim(wanting(6, demand=2), wins=64), Sphere(), "does not rule out")
    rejects(Claim(game.replace(hears="earlier"), wins=49), Sphere(), "not allow: hearing")
    rejects(Claim(game.replace(answers=[[0, 1]]), wins=49), Sphere(), "risk being wrong")
    rejects(Claim(game.replace(weights=lambda deal: sum(deal) % 2), wins=32), Sphere(), "independently")
    rejects(Claim(ebert(2).replace(weights=Chances([9, 1])), wins=90), Sphere(), "does not rule out")
    for unfair in ({"weights": Chances([9, 1, 1])}, {"answers": [[0, 1], [1, 2], [0, 2]]}):
        rejects(Claim(ebert(2, colors=3).replace(deals="proper", **unfair), wins=5), Sphere(), "plain hats")


def test_an_acyclic_set_counts_what_is_heard_and_how_hats_are_drawn():
    game = Game(colors=2, sees=[[1], []], goal=EVERYONE)
    check_certificate(Claim(game, wins=2), Acyclic((1, 0)))
    check_certificate(Claim(game.replace(hears="earlier"), wins=3), Acyclic((0,)))
    rejects(Claim(game.replace(hears="earlier"), wins=2), Acyclic((1, 0)), "sees a later one")
    rejects(Claim(game.replace(weights=lambda deal: deal[0] == deal[1]), wins=1), Acyclic((1, 0)), "independ")
    rejects(Claim(game.replace(weights=Chances([2, 1])), wins=4), Acyclic((1, 0)), "does not rule out")


def test_a_proof_on_choices():
    claim = Claim(levine(2, stack=4), wins=90)
    steps = list(helpers.run(by_branching, claim).read_steps())
    check_certificate(claim, proof := written(steps, OUTCOMES))
    rejects(Claim(claim.game, wins=89), proof, "does not close")
    rejects(claim, written(steps), "names no deal")
    rejects(claim, written([Dual([], 1)]), "no hearing or answers")
    rejects(claim, written([Branch(256 + 128, True)], OUTCOMES), "names no deal")
    rejects(Claim(claim.game.replace(hears="earlier"), wins=90), proof, "names no deal")
    rejects(Claim(claim.game.replace(answers=[range(16)] * 4), wins=90), proof, "preserve|does not close")
    unfair = claim.game.replace(weights=Chances([1, 2] * 8))
    rejects(Claim(unfair, wins=90), proof, "does not preserve|does not close")
    swap = Symmetry((1, 0), (tuple(range(16)),) * 2)
    rejects(claim, written([Branch(256, True), Branch(260, True, (swap,))], OUTCOMES), "moves its case")


@pytest.mark.parametrize(
    "change", [{"weights": Chances([2, 1])}, {"hears": "earlier"}, {"answers": [[0, 1]]}], ids=str
)
def test_a_cover_needs_plain_deals(change):
    steps = [Cover([[0, 1], [2, 3]])]
    game = Game(colors=2, sees=[[], []], goal=EVERYONE)
    check_certificate(Claim(game, wins=3), written(steps))
    rejects(Claim(game.replace(**change), wins=3), written(steps), "plain deals")
    rejects(Claim(game, wins=3), written(steps, OUTCOMES), "plain deals")


def test_syndrome():
    game, win = wanting(14, demand=8), Syndrome(3, paired=True)
    check_certificate(Claim(game, wins=7 * 2**11), win)
    rejects(Claim(game, wins=7 * 2**11 + 1), win, "falls short")
    rejects(Claim(game), Syndrome(3), "too few players")
    rejects(Claim(game), Syndrome(0), "impossible number of bits")
    rejects(Claim(game), Syndrome(10**12), "impossible number of bits")
    rejects(Claim(wanting(14, demand=9)), win, "too few players")
    rejects(Claim(wanting(14, demand=8, wrong=5)), win, "too many wrong")
    rejects(Claim(wanting(14, 3, demand=8)), win, "2 colors")
    rejects(Claim(game.replace(sees=[[]] * 14)), win, "complete sight")
    rejects(Claim(game), Syndrome(3, True, 8), "too many bits")
    rejects(Claim(game.replace(weights=Chances([1, 0])), wins=1), win, "falls short")
    rejects(Claim(game.replace(weights=lambda deal: 1 + deal[0])), win, "independent hats")
    rejects(Claim(wanting(14, right=[9])), win, "not allow: right guesses that hurt")
    rejects(Claim(game.replace(goal=Parts(demand=8))), win, "only the chance")


def test_tallies():
    game = wanting(3, demand=2).replace(weights=Chances([3, 1]))
    win, (level, loss) = (
        Counts(([0, 0, 0],)),
        next(helpers.climb(by_tally_prices, BestChance(game.replace(goal=EVERYONE)))),
    )
    check_certificate(Claim(game, wins=54), win)
    rejects(Claim(game, wins=55), win, "do not win enough")
    rejects(Claim(game), Counts(([0, 0],)), "a guess for each")
    for guess in (-1, 2):
        rejects(Claim(game), Counts(([0, 0, guess],)), "no color")
    claim = Claim(game.replace(goal=EVERYONE), wins=level)
    check_certificate(claim, loss)
    rejects(Claim(claim.game, wins=level - 1), loss, "does not rule out")
    rejects(claim, replace(loss, scale=0), "positive scale")
    rejects(claim, replace(loss, prices=loss.prices[1:]), "one pair of prices")
    for change, reason in [
        ({"sees": [[]] * 3}, "complete sight"),
        ({"colors": [2, 2, 1]}, "equal colors"),
        ({"weights": lambda deal: 1 + deal[0]}, "independent hats"),
        ({"guesses": 2}, "not allow: several guesses"),
        ({"hears": "earlier"}, "not allow: hearing"),
        ({"deals": Supply([2, 2])}, "not allow: supply"),
        ({"goal": SOMEONE}, "only the chance|not allow"),
    ]:
        for certificate in (win, loss):
            rejects(Claim(claim.game.replace(**change), wins=level), certificate, reason)


def test_the_rows_for_any_goal_are_frozen():
    """Stored proofs name rows by number."""
    games = [
        wanting(3, right=[0, 2], wrong=1),
        wanting(3, 3, demand=2).replace(guesses=[2, 1, 1], deals=Supply([1, 2, 2])),
        wanting(3, demand=2, wrong=0).replace(sees=[[1], [2], []], hears="earlier"),
        levine(2, stack=2),
    ]
    rows = [(sorted(row.terms.items()), row.most) for game in games for row in outcome_rows(all_deals(game))]
    assert (len(rows), zlib.crc32(repr(rows).encode())) == (582, 2620410699)
