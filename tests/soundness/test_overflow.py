"""No whole number in the verifier overflows, at any limit that a user can set."""

import itertools

import numpy as np
import pytest

import hatsolve
from hatsolve import AtLeast, Game, LimitError
from hatsolve.check.claim import Claim, Rejected
from hatsolve.check.lemmas import counting
from hatsolve.check.score import score_tables
from hatsolve.model import deals, limits
from hatsolve.model.symmetry import Symmetry, choice_images, deal_images

LIMITS = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]


@pytest.fixture
def no_limits(monkeypatch):
    for limit in LIMITS:
        monkeypatch.setenv(limit.variable, "9" * 40)


def test_the_ceilings_leave_room_in_the_types_that_hold_them(no_limits):
    assert all(limit.value == limit.ceiling for limit in LIMITS)
    assert max(limits.PLAYERS.value, limits.COLORS.value, limits.LITERALS.value) < 2**31 - 1
    assert limits.DEALS.value + limits.CELLS.value * 4 < 2**63
    assert deals.BLOCK_SIZE * limits.PLAYERS.value < 2**63


def test_a_hall_count_passes_32_bits(monkeypatch):
    """One block, dealt as if 2**33 times, stands for a game too large to try here."""

    class Counts:
        __getattr__ = staticmethod(lambda name: getattr(np, name))

        class add:
            at = staticmethod(lambda counts, places, _: np.add.at(counts, places, np.int64(2**33)))

    monkeypatch.setattr(counting, "np", Counts())
    game = Game(colors=[1, 2], sees=[[], []], guesses=[1, 2], goal=AtLeast(2))
    assert counting.Hall().totals(Claim(game))[1] == 4 * 2**33


@pytest.mark.parametrize("colors", [127, 128, 129, 256, 32767, 32768, 32769, 65537])
def test_colors_at_the_edge_of_a_type(colors, no_limits):
    game = Game(colors=[1, colors], sees=[[1], []], goal=AtLeast(2))
    last = hatsolve.Tables(game, [[0] * colors, [colors - 1]])
    assert score_tables(game, last).deals_lost == colors - 1
    assert counting.Hall([colors - 1]).totals(Claim(game)) == (2, 2)
    with pytest.raises(Rejected):
        counting.Hall([colors - 1]).check(Claim(game))
    reverse = Symmetry((0, 1), ((0,), tuple(reversed(range(colors)))))
    assert deal_images(reverse, deals.all_deals(game).hats)[1].tolist() == list(reverse.colors[1])
    assert sorted(choice_images(game, reverse).tolist()) == list(range(2 * colors))


@pytest.mark.parametrize("players", [127, 128, 256, 300])
def test_counts_of_players_at_the_edge_of_a_type(players):
    game = Game(colors=[1] * players, sees=[[]] * players, goal=hatsolve.Majority(0))
    scored = score_tables(game, hatsolve.Tables(game, [[0]] * players))
    assert (scored.deals_lost, scored.total_right, scored.worst_loss) == (0, players, 0)
    assert counting.Hall().totals(Claim(game)) == (players, players)


def test_deals_views_and_choices_are_numbered_exactly_near_the_ceiling(no_limits):
    game = Game(colors=[2**16, 2**15 + 1, 2**14], sees="everyone")
    hats = np.array(game.colors, dtype=np.int32)[:, None] - 1
    numbers = deals.undigits(hats, game.colors)
    assert numbers.tolist() == [game.deal_space - 1]
    assert np.array_equal(deals.digits(numbers, game.colors), hats)
    block = deals.DealBlock(game, numbers, hats, deals.view_numbers(game, hats))
    assert deals.right_choices(block).ravel().tolist() == [n * game.deal_space - 1 for n in (1, 2, 3)]
    assert block.cells[-1].tolist() == [game.cell_count - 1]
    third = next(itertools.islice(deals.deal_blocks(game), 2, None))
    assert np.array_equal(deals.undigits(third.hats, game.colors), third.numbers)


@pytest.mark.parametrize("players", [49, 63, 64, 65])
def test_past_the_ceiling_a_game_is_refused(no_limits, players):
    blind, complete = (Game(colors=[2] * players, sees=sees) for sees in ([[]] * players, "everyone"))
    for refused in (
        lambda: counting.Hall([2**players - 1]).check(Claim(blind)),
        lambda: score_tables(blind, hatsolve.Tables(blind, [[0]] * players)),
        lambda: deals.undigits(np.ones((players, 1), dtype=np.int8), blind.colors),
        lambda: deals.first_choices(complete),
        lambda: blind.replace(deals=[[1] * players]),
    ):
        with pytest.raises(LimitError, match="cannot go so high"):
            refused()


@pytest.mark.parametrize("huge", [2**31, 2**32 + 1, 2**63, 2**64 + 1, 10**30])
def test_a_huge_number_in_a_game_does_not_wrap(huge):
    for changes in (
        {"guesses": huge},
        {"goal": hatsolve.Majority(huge)},
        {"deals": hatsolve.Supply([huge, 0, 0])},
    ):
        game = Game(colors=[3, 3], sees="everyone").replace(**changes)
        demand, supply = counting.Hall().totals(Claim(game))
        assert 0 <= demand <= supply
    for goal in (AtLeast(huge), hatsolve.Demand([huge] * 4)):
        with pytest.raises(hatsolve.InputError):
            hatsolve.suits(2).replace(goal=goal)
