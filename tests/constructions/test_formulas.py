import itertools
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hatsolve
from hatsolve import InputError
from hatsolve.algebra import Formula, group, group_names, strategy_from_winners, winner_array
from hatsolve.constructions import formula_rule, group_rule, sum_rule, xor_rule
from hatsolve.theorems import rule_from_data


def random_formula(order, random):
    """A formula's text and tables, and a plain function that computes it."""
    tables = {}

    def term(players):
        if len(players) == 1 and random.integers(3):
            return f"p{players[0]}", lambda deal: deal[players[0]]
        arity = int(random.integers(min(2, len(players)), min(3, len(players)) + 1))
        cuts = np.sort(random.choice(np.arange(1, len(players)), arity - 1, replace=False))
        texts, parts = zip(*map(term, np.split(players, cuts)), strict=True)
        name = str(random.choice(group_names(order)))
        array = np.arange(order)
        for _ in range(arity - 1):
            array = group(name).table[array]
        if random.integers(2):
            name = f"T{len(tables)}"
            shuffles = np.ix_(*(random.permutation(order) for _ in range(arity)))
            array = tables[name] = random.permutation(order)[array[shuffles]]
        return f"{name}({', '.join(texts)})", lambda deal: array[tuple(part(deal) for part in parts)]

    text, function = term(random.permutation(order))
    return text, tables, function


@given(st.sampled_from([2, 3, 4, 6, 8, 12, 16]), st.integers(0, 10_000))
def test_the_one_winner_is_the_value_of_the_formula(order, seed):
    random = np.random.default_rng(seed)
    text, tables, function = random_formula(order, random)
    rule = rule_from_data(formula_rule(text, tables=tables).to_data())
    for deal in random.integers(order, size=(3, order)).tolist():
        said = [rule.guess(p, deal[:p] + deal[p + 1 :]) for p in range(order)]
        assert rule.play(deal) == said
        assert [p for p in range(order) if said[p] == deal[p]] == [function(deal)] == [rule.formula(deal)]
        assert all(function([*deal[:p], said[p], *deal[p + 1 :]]) == p for p in range(order))


@pytest.mark.parametrize("name", ["S3", "Q8", "SL23", "G32_26", "Z3xS3", "cube", "icosahedron", "Dic30"])
def test_groups_multiply_from_left_to_right(name):
    rule, table = group_rule(name), group(name).table
    deal = np.random.default_rng(0).integers(rule.players, size=rule.players).tolist()
    product = 0
    for hat in deal:
        product = table[product, hat]
    said = [rule.guess(p, deal[:p] + deal[p + 1 :]) for p in range(rule.players)]
    assert said == rule.play(deal)
    assert [p for p, hat in enumerate(deal) if said[p] == hat] == [product]
    assert hatsolve.verify(pickle.loads(pickle.dumps(rule)), game=hatsolve.suits(rule.players)).valid


def test_the_sum_with_numberings():
    rule = sum_rule(3, player_numbers=[2, 0, 1], suit_numbers={1: [1, 2, 0]})
    for deal in itertools.product(range(3), repeat=3):
        total = (deal[0] + [1, 2, 0][deal[1]] + deal[2]) % 3
        assert [p for p, said in enumerate(rule.play(deal)) if said == deal[p]] == [[2, 0, 1].index(total)]


def test_the_winner_array_of_a_formula():
    rule = formula_rule("Z4(V4(a,b),Z4(c,d))")
    winners = winner_array(rule)
    assert winners.ravel().tolist() == rule.formula(np.indices(winners.shape).reshape(4, -1)).tolist()
    assert strategy_from_winners(winners).guess(2, [3, 1, 2]) == rule.guess(2, [3, 1, 2])


def test_xor():
    assert xor_rule(8).guess(2, [1, 7, 3, 0, 0, 4, 4]) == 2 ^ 1 ^ 7 ^ 3
    assert xor_rule(1).play([0]) == [0]
    with pytest.raises(InputError, match="power of 2, not 6: 4 XOR 3 is 7"):
        xor_rule(6)


def test_a_table_hides_a_group():
    assert Formula("Z2(a,b)", tables={"Z2": [[1, 0], [0, 1]]})([0, 0]) == 1


@pytest.mark.parametrize(
    ("text", "tables", "cause"),
    [
        ("Z4(a,b,c)", {}, "misses player d"),
        ("Z4(a,b,c,d,a)", {}, "repeats player a"),
        ("Z2(a,p1,b)", {}, "repeats player b"),
        ("Z4(a,b,c,e)", {}, "uses player e"),
        ("Z4(Z3(a,b),c,d)", {}, "mixes orders: Z4 has order 4, but Z3 has order 3"),
        ("Z1(" * 5000 + "a" + ")" * 5000, {}, "nesting"),
        ("Z2(a,b", {}, "ends where"),
        ("Z2(a,b))", {}, "character 8"),
        ("Z2()", {}, "character 4"),
        ("Z2(a,B)", {}, "no player"),
        ("__import__('os')", {}, "character 1"),
        ("Sqare(a,b)", {"Square": [[0, 1], [1, 0]]}, "did you mean 'Square'"),
        ("S(a,b)", {"S": [[0, 1], [0, 1]]}, r"S\(\*,0\) repeats the symbol 0"),
        ("S(a,b)", {"S": [[0, 0], [1, 1]]}, r"S\(0,\*\) repeats the symbol 0"),
        ("S(a,b)", {"S": [[0, 1], [1]]}, "different lengths"),
        ("S(a,b)", {"S": [[0, 1, 2], [1, 2, 0]]}, "2 by 3"),
        ("S(a,b)", {"S": [[1, 2], [2, 1]]}, "holds 2"),
        ("S(a,b)", {"S": [[0, -1], [-1, 0]]}, "holds -1"),
        ("S(a,b)", {"S": [[0, 1.5], [1, 0]]}, "whole numbers"),
        ("S(a,b)", {"S": []}, "whole numbers"),
        ("S(a,b)", {"S": [1, 0]}, "takes 1 argument,"),
        ("Z2(a,b)", {"no name": [0]}, "cannot name a table"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_formulas(text, tables, cause):
    with pytest.raises(InputError, match=cause):
        Formula(text, tables=tables)
