from collections import Counter
from itertools import permutations

from hypothesis import given, settings
from hypothesis import strategies as st

from hatsolve import penney


def lead(order, word, opponent):
    table, ahead = "", 0
    for card in order:
        table += card
        if table.endswith((word, opponent)):
            ahead += table.endswith(word) - table.endswith(opponent)
            table = ""
    return ahead


@settings(max_examples=200)
@given(
    st.data(),
    st.sampled_from([{"R": 4, "B": 3}, {"R": 1, "B": 5}, {"R": 3, "B": 0}, {"R": 2, "B": 2, "G": 2}]),
)
def test_cards_agree_with_playing_every_order(data, deck):
    words = data.draw(
        st.lists(st.text(list(deck), min_size=1, max_size=4), min_size=2, max_size=2, unique=True)
    )
    orders = set(permutations("".join(color * count for color, count in deck.items())))
    answer = penney.cards(*words, deck=deck)
    assert answer.leads == Counter(lead(order, *words) for order in orders)
    assert sum(answer.odds.values()) + answer.ties == 1


def test_a_full_deck():
    answer = penney.cards("bbb", "100")
    assert list(answer.odds) == ["BBB", "RBB"]
    assert (answer.wins, answer.losses, answer.draws) == (
        558_598_018_462,
        493_365_241_103_100,
        1_994_693_826_542,
    )
