"""A lemma used outside its conditions is how a wrong "proved" would get in."""

import random
from dataclasses import replace
from functools import cache

import msgspec
import networkx as nx
import pytest

import hatsolve
import oracle
from hatsolve import AtLeast, Game, Majority, Probability, Symmetry
from hatsolve.base.deadline import Deadline
from hatsolve.check import certificates as kinds
from hatsolve.check.blob import Blob
from hatsolve.check.claim import Claim, Rejected
from hatsolve.check.cnf.encoding import encode
from hatsolve.check.evidence import check_loss, check_win
from hatsolve.engines.base import all_engines
from hatsolve.portfolio.tasks import nested_context
from hatsolve.runtime.steps import finish

BOWTIE = nx.Graph([(0, 1), (0, 2), (1, 2), (0, 3), (0, 4), (3, 4)])
DIRECTED_TRIANGLE = Game(colors=2, sees=[[1], [2], [0]])


def on(graph, colors, **options):
    return hatsolve.graph_game(graph, colors=colors, **options)


def found_by(name, game):
    engine = [engine for engine in all_engines() if engine.name == name and engine.applies(Claim(game))][-1]
    return finish(engine.search(Claim(game), nested_context(engine, 0, Deadline())))


def check(claim, certificate):
    (check_win if isinstance(certificate, kinds.Win) else check_loss)(claim, certificate)


@cache
def examples():
    from hatsolve.engines.flow.layer_flow import solve_layers

    path, shape = on(nx.path_graph(3), 3), kinds.Shape.of
    pair = kinds.Lift(shape(hatsolve.suits(2)), (0, 1), kinds.Lookup([[0, 1], [1, 0]]))
    solved = {
        "polynomial": on(nx.diamond_graph(), 4),
        "sat": path,
        "symmetry": on(nx.cycle_graph(4), 4),
        "tightness": on(nx.house_graph(), 4),
        "split": on(nx.complete_bipartite_graph(2, 3), 4),
        "product": on(BOWTIE, 4),
    }
    blind = Game(colors=2, sees=[[], [0], [0, 1]])
    alone = [kinds.Component((player,), kinds.Counting()) for player in range(3)]
    triangle = on(nx.complete_graph(3), 4)
    return {name: (game, found_by(name, game)) for name, game in solved.items()} | {
        "counting": (triangle, kinds.Counting()),
        "hall": (hatsolve.winkler(3, loss=0), kinds.Hall(list(range(8)))),
        "layer-hall": (hatsolve.winkler(7, loss=1), solve_layers(hatsolve.winkler(7, loss=1))),
        "layers": (hatsolve.winkler(6, loss=1), solve_layers(hatsolve.winkler(6, loss=1))),
        "local-lemma": (on(nx.cycle_graph(4), 7), kinds.LocalLemma()),
        "clique": (on(nx.complete_graph(3), [2, 3, 6]), kinds.Clique((0, 1, 2))),
        "ring": (DIRECTED_TRIANGLE, kinds.Ring((0, 1, 2))),
        "lift": (on(nx.path_graph(3), 2), pair),
        "descent": (on(nx.path_graph(3), 4), kinds.Descent(shape(triangle), (0, 1, 2), kinds.Counting())),
        "leaves": (path, kinds.Leaves((0, 2), kinds.Counting())),
        "components": (blind, kinds.Components(tuple(alone))),
    }


NAMES = "polynomial sat symmetry tightness split product counting hall layer-hall layers local-lemma"
NAMES = [*NAMES.split(), "clique", "ring", "lift", "descent", "leaves", "components"]
pytestmark = pytest.mark.xdist_group("certificates")


def opposite_games(game, certificate):
    """Near copies of the game on which the certificate's verdict is false."""
    if isinstance(certificate, kinds.Win):
        yield game.replace(colors=[q + 3 for q in game.colors])
        yield game.replace(sees=[[]] * game.players)
        yield game.replace(goal=AtLeast(game.players))
        yield game.replace(goal=Majority(0))
        return
    yield game.replace(guesses=game.colors)
    yield game.replace(colors=1)
    yield game.replace(goal=AtLeast(0))
    yield game.replace(goal=Majority(game.players))
    yield game.replace(deals=[[0] * game.players])


@pytest.mark.parametrize("name", NAMES)
def test_a_certificate_holds_for_its_game_and_not_for_the_opposite(name):
    game, certificate = examples()[name]
    check(Claim(game), certificate)
    for other in opposite_games(game, certificate):
        with pytest.raises(Rejected):
            check(Claim(other), certificate)
    with pytest.raises(Rejected):
        check(Claim(game.replace(goal=Probability("everyone")), wins=1), certificate)


@pytest.mark.parametrize(
    "name",
    [
        "lift",
        "product",
        "clique",
        "ring",
        "layers",
        "descent",
        "leaves",
        "components",
        "split",
        "symmetry",
        "tightness",
    ],
)
def test_lemmas_decline_a_restricted_claim(name):
    game, certificate = examples()[name]
    with pytest.raises(Rejected):
        check(Claim(game, (hatsolve.Fixed({}),)), certificate)


def alone(*players):
    return tuple(kinds.Part((player,), 1, kinds.Counting()) for player in players)


K2 = hatsolve.suits(2)
PROPER_K2 = K2.replace(colors=3, deals="proper")
ONE_GUESS = kinds.Factor((0, 1), 2, 1, kinds.Clique((0, 1)))
OTHER_GUESS = kinds.Factor((0, 2), 2, 1, kinds.Clique((0, 1)))
STAR = on(nx.star_graph(2), [4, 2, 2])


@pytest.mark.parametrize(
    ("game", "certificate"),
    [
        (PROPER_K2, kinds.Counting()),
        (PROPER_K2, kinds.Hall()),
        (PROPER_K2, kinds.Polynomial((0, 1))),
        (PROPER_K2, kinds.Leaves((0,), kinds.Counting())),
        (PROPER_K2, kinds.Split(alone(0, 1))),
        (PROPER_K2, kinds.Descent(kinds.Shape.of(PROPER_K2), (0, 1), kinds.Counting())),
        (PROPER_K2, kinds.Hall([0, 4, 8])),
        (K2, kinds.Counting()),
        (K2, kinds.LocalLemma()),
        (K2, kinds.Hall([0, 0, 0])),
        (K2, kinds.Hall([-1, 3, 7])),
        (K2, kinds.Polynomial((0,))),
        (K2, kinds.Polynomial((0, 0))),
        (K2, kinds.Leaves((0,), kinds.Counting())),
        (K2, kinds.Split(alone(0))),
        (K2, kinds.Split(alone(0, 1))),
        (K2, kinds.Split((kinds.Part((0,), 0, kinds.Counting()), *alone(1)))),
        (K2, kinds.Split((kinds.Part((0,), -1, kinds.Counting()), *alone(1)))),
        (K2, kinds.Components((kinds.Component((0,), kinds.Counting()),))),
        (K2, kinds.Components(tuple(kinds.Component((p,), kinds.Counting()) for p in (0, 1)))),
        (K2, kinds.Descent(kinds.Shape.of(K2.replace(colors=3)), (0, 1), kinds.Counting())),
        (K2, kinds.Descent(kinds.Shape((2, 2), ((), ()), (1, 1)), (0, 1), kinds.Polynomial((0, 1)))),
        (K2, kinds.Descent(kinds.Shape((2,), ((),), (1,)), (0, 0), kinds.Counting())),
        (K2, kinds.LayerHall([(2,), (2,), (2,)])),
        (K2.replace(colors=3, guesses=[2, 1]), kinds.Leaves((1,), kinds.Counting())),
        (K2.replace(colors=3, guesses=[2, 1]), kinds.Leaves((0,), kinds.Counting())),
        (DIRECTED_TRIANGLE, kinds.Polynomial((0, 1, 2))),
        (DIRECTED_TRIANGLE, kinds.Split(alone(0, 1, 2))),
        # The product of two negative factors is positive, though the chain is not.
        (on(nx.disjoint_union(*[nx.complete_graph(3)] * 2), 2), kinds.Polynomial(tuple(range(6)))),
        (STAR, kinds.Leaves((0, 1), kinds.Counting())),
        (K2.replace(colors=3), kinds.Ring((0, 1))),
        (K2.replace(colors=3), kinds.Clique((0, 1, 1))),
        (K2.replace(colors=[2, 9], guesses=[1, 4]), kinds.Clique((0, 1))),
        (Game(colors=2, sees=[[1], []]), kinds.Clique((0, 1))),
        (Game(colors=2, sees=[[1], []]), kinds.Ring((0, 1))),
        (Game(colors=2, sees=[[]]), kinds.Ring((0,))),
        (STAR.replace(colors=[5, 2, 2]), kinds.Product(ONE_GUESS, OTHER_GUESS)),
        (K2.replace(colors=[4, 2]), kinds.Product(ONE_GUESS, ONE_GUESS)),
        (
            STAR.replace(colors=9),
            kinds.Product(*(kinds.Factor((0, p), 3, 3, kinds.Clique((0,))) for p in (1, 2))),
        ),
        (hatsolve.winkler(2, loss=0), kinds.Layers([["1", "1"]])),
        (hatsolve.winkler(2, loss=0), kinds.Layers([["2", "-1"]])),
        (hatsolve.winkler(2, loss=0), kinds.Layers([])),
        (
            on(nx.path_graph(5), 2, goal=Majority(1)),
            kinds.Lift(kinds.Shape.of(K2), (0, 1), kinds.Clique((0, 1))),
        ),
    ],
)
def test_a_false_claim_is_rejected(game, certificate):
    assert oracle.winnable(game) != isinstance(certificate, kinds.Win)
    with pytest.raises(Rejected):
        check(Claim(game), certificate)


@pytest.mark.parametrize(
    ("game", "symmetry"),
    [
        (K2.replace(colors=[2, 3]), Symmetry((1, 0), ((0, 1), (0, 1, 2)))),
        (K2.replace(guesses=[1, 2]), Symmetry((1, 0), ((0, 1), (0, 1)))),
        (Game(colors=2, sees=[[1], []]), Symmetry((1, 0), ((0, 1), (0, 1)))),
        (K2, Symmetry((0, 0), ((0, 1), (0, 1)))),
        (K2, Symmetry((0, 1), ((0, 0), (0, 1)))),
        (K2.replace(deals="proper"), Symmetry((0, 1), ((1, 0), (0, 1)))),
        (hatsolve.winkler(2, loss=1), Symmetry((0, 1), ((1, 0), (0, 1)))),
    ],
)
def test_a_false_symmetry_is_rejected(game, symmetry):
    with pytest.raises(Rejected, match="does not preserve"):
        encode(Claim(game), symmetries=[symmetry], order=(0, 1), depth=9)


def test_added_clauses_need_their_conditions():
    trade = Symmetry((1, 0), ((0, 1), (0, 1)))
    with pytest.raises(Rejected, match="moves the boundary"):
        encode(Claim(K2, wins=1, boundary=(0,)), symmetries=[trade], order=(0, 1), depth=9)
    with pytest.raises(Rejected, match="each player once"):
        encode(Claim(K2), symmetries=[trade], order=(0, 0), depth=9)
    with pytest.raises(Rejected, match="boundary"):
        encode(Claim(K2), wins_first=True)
    loose = [
        on(nx.path_graph(3), 2),
        on(nx.disjoint_union(*[nx.path_graph(2)] * 2), 2),
        K2.replace(deals="proper"),
    ]
    for claim in [*map(Claim, loose), Claim(K2, wins=1, boundary=(0,))]:
        with pytest.raises(Rejected, match="tightness"):
            encode(claim, tight=True)


def mutated(value, rng):
    """Change one leaf of a certificate."""
    if isinstance(value, msgspec.Struct):
        if not value.__struct_fields__:
            return value
        name = rng.choice(value.__struct_fields__)
        return msgspec.structs.replace(value, **{name: mutated(getattr(value, name), rng)})
    if isinstance(value, list | tuple) and value:
        items, place = list(value), rng.randrange(len(value))
        items[place : place + 1] = rng.choice([[], [items[place]] * 2, *[[mutated(items[place], rng)]] * 4])
        return type(value)(items)
    if isinstance(value, Blob):
        lines = b"".join(value.chunks()).splitlines(keepends=True)
        return Blob.of(b"".join(lines[rng.randrange(len(lines)) :]))
    if isinstance(value, bool):
        return not value
    return value + rng.choice([-2, -1, 1, 2]) if isinstance(value, int) else value


@pytest.mark.parametrize("name", NAMES)
def test_no_changed_certificate_proves_a_false_claim(name):
    game, certificate = examples()[name]
    rng, wins = random.Random(name), isinstance(certificate, kinds.Win)
    nearest = game.replace(colors=[q + 1 if wins else max(1, min(q - 1, 3)) for q in game.colors])
    if name == "components":
        nearest = game.replace(sees="everyone")
    for other in [nearest, *opposite_games(game, certificate)]:
        for _ in range(4 if name in ("tightness", "split") else 15):
            with pytest.raises((Rejected, hatsolve.InputError)):
                check(Claim(other), mutated(certificate, rng))


def test_a_solver_word_is_not_proved_and_fits_in_no_certificate():
    word = hatsolve.Result(game=K2.replace(colors=3), status=hatsolve.Status.LOSS, loss=kinds.SolverWord("x"))
    verdict = hatsolve.verify(replace(word, certified=True))
    assert (verdict.valid, verdict.rejected) == (False, False)
    nested = {"kind": "leaves", "removed": [0], "loss": {"kind": "solver-word", "solver": "x"}}
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(nested, kinds.Loss)
