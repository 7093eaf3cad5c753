"""The card version of Humble and Nishiyama: each appearance of a word takes a trick, and most tricks win."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpz_poly

from hatsolve.model.errors import InputError
from hatsolve.model.numbers import exact_repr
from hatsolve.penney import limits
from hatsolve.penney.alphabet import digit_notices, read_assignments, read_letters, read_words, shorten
from hatsolve.penney.chain import Automaton
from hatsolve.penney.checks import Check, require_agreement
from hatsolve.penney.overlaps import Pattern, contenders
from hatsolve.penney.players import nested_words

STANDARD_DECK = "R=26,B=26"
OVERLAP_COUNT = "count by overlaps"


@dataclass(frozen=True)
class Cards:
    odds: dict[str, Fraction]  # Each word's chance to take more tricks.
    ties: Fraction
    decks: int  # The orders of the deck, where cards of one color are alike.
    wins: int  # This and the counts below are the first word's.
    losses: int
    draws: int
    leads: dict[int, int]  # The orders in which the first word ends so many tricks ahead.
    notices: tuple[str, ...]
    cross_checks: tuple[Check, ...]

    __repr__ = exact_repr


def _read_deck(deck: str | Mapping[str, int]) -> dict[str, int]:
    if isinstance(deck, Mapping):
        pairs = [(color, str(count)) for color, count in deck.items()]
    else:
        pairs = read_assignments(str(deck), "deck", STANDARD_DECK)
    colors = read_letters((color for color, _ in pairs), "deck")
    for color, count in pairs:
        if not count.isdecimal() or len(count) > 18:
            raise InputError(
                f"the deck cannot have {shorten(count)!r} cards of {color}: give a count, like 26"
            )
    counts = [int(count) for _, count in pairs]
    if not any(counts):
        raise InputError("the deck has no cards")
    return dict(zip(colors, counts, strict=True))


def cards(word: str, opponent: str, *, deck: str | Mapping[str, int] = STANDARD_DECK) -> Cards:
    """Deal a shuffled deck once. A word that appears takes the cards on the table, and play starts afresh."""
    counts = _read_deck(deck)
    words = read_words([word, opponent], "".join(counts))
    size = sum(counts.values())
    hands = math.prod(count + 1 for count in counts.values())
    # A step is one count of one lead. Even a short polynomial costs about fifty of them.
    limits.CARDS.require(hands * sum(map(len, words)) * len(counts) * (50 + size), "this deck")

    leads = count_by_automaton(words, counts)
    require_agreement(leads, count_by_overlaps(words, counts), OVERLAP_COUNT, words)
    decks = math.factorial(size) // math.prod(map(math.factorial, counts.values()))
    require_agreement(sum(leads.values()), decks, "number of decks", words)
    wins = sum(count for lead, count in leads.items() if lead > 0)
    losses = sum(count for lead, count in leads.items() if lead < 0)
    draws = leads.get(0, 0)
    too_long = (word for word in words if any(word.count(color) > counts[color] for color in counts))
    return Cards(
        odds={words[0]: Fraction(wins, decks), words[1]: Fraction(losses, decks)},
        ties=Fraction(draws, decks),
        decks=decks,
        wins=wins,
        losses=losses,
        draws=draws,
        leads=leads,
        notices=(
            *nested_words([(word,) for word in words]),
            *digit_notices([word, opponent], "".join(counts), "--deck names other cards"),
            *(f"the deck has too few cards for {shorten(w)}" for w in too_long),
        ),
        cross_checks=(Check(OVERLAP_COUNT), Check("number of decks")),
    )


# Two ways to count the orders of a deck by the first word's lead in tricks.
#
# Both deal one card at a time, and keep a polynomial for each hand (how many cards of each color are dealt):
# its coefficient of x**(offset + lead) counts the orders of that hand with that lead.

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
