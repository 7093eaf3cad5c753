"""Two ways to count the orders of a deck by the first word's lead in tricks.

Both deal one card at a time, and keep a polynomial for each hand (how many cards of each color are dealt):
its coefficient of x**(offset + lead) counts the orders of that hand with that lead.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from flint import fmpz_poly

from hatsolve.penney.chain import Automaton
from hatsolve.penney.overlaps import Pattern, contenders

Hand = tuple[int, ...]
Deck = Mapping[str, int]


def _larger_hands(hand: Hand, deck: Deck) -> Iterator[tuple[int, Hand]]:
    """Each color that is left, and the hand with one more card of it."""
    for color, most in enumerate(deck.values()):
        if hand[color] < most:
            yield color, (*hand[:color], hand[color] + 1, *hand[color + 1 :])


def _start(words: Sequence[str], deck: Deck) -> tuple[int, fmpz_poly]:
    offset = sum(deck.values()) // len(words[1])
    return offset, fmpz_poly([0] * offset + [1])


def _after_trick(orders: fmpz_poly, winners: frozenset[str], words: Sequence[str]) -> fmpz_poly:
    if len(winners) > 1:
        return orders
    shifted: fmpz_poly = orders.left_shift(1) if words[0] in winners else orders.right_shift(1)
    return shifted


def _by_lead(orders: fmpz_poly, offset: int) -> dict[int, int]:
    return {power - offset: int(count) for power, count in enumerate(orders.coeffs()) if count}


def count_by_automaton(words: Sequence[str], deck: Deck) -> dict[int, int]:
    """Follow the prefix automaton, and go back to its start after each trick."""
    automaton = Automaton(words, deck)
    offset, start = _start(words, deck)
    layer = {((0,) * len(deck), 0): start}
    for _ in range(sum(deck.values())):
        following: dict[tuple[Hand, int], fmpz_poly] = defaultdict(fmpz_poly)
        for (hand, state), orders in layer.items():
            for color, larger in _larger_hands(hand, deck):
                target = automaton.moves[state][color]
                if winners := automaton.winners[target]:
                    following[larger, 0] += _after_trick(orders, winners, words)
                else:
                    following[larger, target] += orders
        layer = following
    return _by_lead(sum(layer.values(), fmpz_poly()), offset)


def count_by_overlaps(words: Sequence[str], deck: Deck) -> dict[int, int]:
    """Use the equations of Guibas and Odlyzko, with no automaton.

    Deal a whole word on top of any order. Either it takes a trick with its last card, or some word that
    overlaps its start took one sooner. Subtracting those leaves the orders that end with its trick.
    """
    # Longest first, since a word that ends with the other accounts for some of the other's tricks.
    live = sorted(contenders(words), key=len, reverse=True)
    winners = {word: frozenset(filter(word.endswith, live)) for word in live}

    def cards(text: str) -> Hand:
        return tuple(map(text.count, deck))

    def without(hand: Hand, removed: Hand) -> Hand:
        return tuple(held - gone for held, gone in zip(hand, removed, strict=True))

    sooner = {
        word: [(other, cards(word[size:])) for other in live for size in Pattern(word).overlaps(other)]
        for word in live
    }
    offset, start = _start(words, deck)
    zero, empty = fmpz_poly(), (0,) * len(deck)
    layers = [[empty]]
    orders = {empty: start}
    tricks: dict[str, dict[Hand, fmpz_poly]] = {word: {} for word in live}
    for _ in range(sum(deck.values())):
        dealt: dict[Hand, fmpz_poly] = defaultdict(fmpz_poly)
        for hand in layers[-1]:
            for _color, larger in _larger_hands(hand, deck):
                dealt[larger] += orders[hand]
        for hand, total in dealt.items():
            for word in live:
                ending = orders.get(without(hand, cards(word)), zero)
                # The word's full overlap with itself is the unknown, which is not stored yet.
                for other, rest in sooner[word]:
                    ending = ending - tricks[other].get(without(hand, rest), zero)
                tricks[word][hand] = ending
                total = total - ending + _after_trick(ending, winners[word], words)
            orders[hand] = total
        layers.append(list(dealt))
        if len(layers) > len(live[0]):
            for hand in layers.pop(0):
                for known in (orders, *tricks.values()):
                    known.pop(hand, None)
    return _by_lead(orders[tuple(deck.values())], offset)
