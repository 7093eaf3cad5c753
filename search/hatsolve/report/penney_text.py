"""Answers about Penney's game, as lines for a person."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import chain

from hatsolve.base.decimals import decimal_text
from hatsolve.penney.alphabet import shorten
from hatsolve.penney.checks import Check
from hatsolve.penney.deck import Cards
from hatsolve.penney.exact import Odds, Wait
from hatsolve.penney.mixing import Mix
from hatsolve.penney.nontransitive import Cycles
from hatsolve.penney.opening import First
from hatsolve.penney.replies import Reply, ReplyTable
from hatsolve.penney.scoring import Points
from hatsolve.penney.simulation import Simulation
from hatsolve.penney.tables import Table, rows

MOST_IN_GRID = 32
MOST_ROWS = 256
MOST_LISTED = 24


def exact(value: Fraction) -> str:
    return str(value) if value.denominator == 1 and value < 10**15 else f"{value} ({decimal_text(value)})"


def percent(level: float) -> str:
    return f"{Decimal(str(level)).scaleb(2):f}%"


def _some(items: Sequence[str]) -> str:
    more = f", and {len(items) - MOST_LISTED:,} more (--json lists all)" if len(items) > MOST_LISTED else ""
    return ", ".join(items[:MOST_LISTED]) + more or "none"


def _columns(lines: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        yield ("  " + "  ".join(map(str.ljust, line, widths))).rstrip()


def checks(done: Sequence[Check]) -> Iterator[str]:
    def extent(check: Check) -> str:
        if check.checked < check.total:
            return f" (a seeded sample, {check.checked:,} of {check.total:,} cases)"
        return f" (all {check.total:,} cases)" if check.total > 1 else ""

    if done:
        yield f"Checked by: {'; '.join(check.name + extent(check) for check in done)}."


def _chances(odds: dict[str, Fraction], ties: Fraction, tie_name: str) -> Iterator[str]:
    best = max(odds.values())
    favorites = [shorten(word) for word, chance in odds.items() if chance == best]
    if len(favorites) == len(odds):
        yield "The game is fair."
    else:
        verdict = "is the favorite" if len(favorites) == 1 else "are the favorites"
        yield f"{' and '.join(favorites)} {verdict}."
    lines = [[shorten(word), exact(chance)] for word, chance in odds.items()]
    yield from _columns([*lines, [tie_name, exact(ties)]] if ties else lines)


def _more(after: str | None) -> str:
    return f" after {shorten(after)}" if after else ""


def odds(answer: Odds, *, separate: bool, after: str | None) -> Iterator[str]:
    yield from _chances(answer.odds, answer.ties, "a tie")
    yield f"Expected flips{' of each coin' if separate else ''}{_more(after)}: {exact(answer.length)}"


def wait(answer: Wait, *, after: str | None) -> Iterator[str]:
    word = shorten(answer.word.replace(",", " or "))
    if answer.chance is not None:
        yield f"Chance of {word} within {_flips(answer.within or 0)}{_more(after)}: {exact(answer.chance)}"
    yield f"Expected flips{_more(after)} until {word}: {exact(answer.wait)}"
    yield f"Variance: {exact(answer.variance)}"


def _flips(count: int) -> str:
    return "1 flip" if count == 1 else f"{count:,} flips"


def points(answer: Points, *, separate: bool, after: str | None) -> Iterator[str]:
    yield from _chances(answer.odds, answer.ties, "a tie")
    counted = f"{_flips(answer.flips)}{' of each coin' if separate else ''}"
    past = f"{shorten(after)} and then " if after else ""
    yield f"Most appearances win, overlaps counted, in {past}{counted}."


def table(answer: Table, *, grid: bool) -> Iterator[str]:
    count = len(answer.words)
    yield f"{count * (count - 1):,} matchups between {count:,} words."
    if grid and count > MOST_IN_GRID:
        yield "That is too wide for a terminal: -o FILE writes them as CSV, and --plot FILE draws them."
    elif grid:
        yield "The chance that the row's word appears before the column's:"
        lines = [["", *answer.words]]
        for index, (word, row) in enumerate(rows(answer)):
            fractions = row.lowest_terms()
            decimals = [decimal_text(row.chance(other), places=3) for other in range(count)]
            fractions[index], decimals[index] = "-", ""
            lines += [[word, *fractions], ["", *decimals]]
        yield from _columns(lines)
    yield f"Fair pairs: {_some([f'{one} v {other}' for one, other in answer.fair_pairs])}"
    yield f"Words that beat nothing: {_some(answer.beat_nothing)}"


def reply(answer: Reply) -> Iterator[str]:
    noun = "reply" if len(answer.replies) == 1 else "replies"
    yield f"Best {noun} to {', '.join(map(shorten, answer.words))}: {_some(answer.replies)}"
    yield f"Chance to win: {exact(answer.odds)}"
    if answer.rule_of_thumb:
        verdict = "holds" if answer.rule_of_thumb in answer.replies else "fails with this bias"
        yield f"The rule of thumb (opposite of 2, then 1, then 2) gives {answer.rule_of_thumb}: it {verdict}."


def reply_table(answer: ReplyTable, *, grid: bool) -> Iterator[str]:
    yield f"Best replies to {len(answer.rows):,} words."
    if grid and len(answer.rows) > MOST_ROWS:
        yield "That is too long for a terminal: -o FILE writes them as CSV."
    elif grid:
        lines = [[word, " ".join(row.replies), exact(row.odds)] for word, row in answer.rows.items()]
        yield from _columns([["word", "reply", "reply's chance"], *lines])
    if all(row.rule_of_thumb for row in answer.rows.values()):
        misses = [word for word, row in answer.rows.items() if row.rule_of_thumb not in row.replies]
        verdict = f"fails for {_some(misses)}" if misses else "holds for every word"
        yield f"The rule of thumb (opposite of 2, then 1, then 2) {verdict}."


def first(answer: First) -> Iterator[str]:
    yield f"The first player's best chance: {exact(answer.value)}"
    yield f"Words that reach it ({len(answer.words):,}): {_some(answer.words)}"


def mix(answer: Mix) -> Iterator[str]:
    yield f"This mix wins at least {exact(answer.value)} against every word, and no mix does better:"
    short = all(weight.denominator < 10**30 for weight in answer.mix.values())
    yield from _columns(
        [[word, (exact if short else decimal_text)(weight)] for word, weight in answer.mix.items()]
    )
    if not short:
        yield "The exact weights are long: --json gives them."


def cycles(answer: Cycles, *, any_advantage: bool) -> Iterator[str]:
    count = len(answer.cycles)
    kind = "cycle" if count == 1 else "cycles"
    if not any_advantage:
        kind += " of best replies"
    if not count:
        yield f"There are no nontransitive {kind}."
        return
    yield f"{count:,} nontransitive {kind}. Each word loses to the next, which wins with the chance shown."
    for cycle, chances in zip(answer.cycles, answer.chances, strict=True):
        arrows = (f"{word} -({chance})-> " for word, chance in zip(cycle, chances, strict=True))
        yield "".join(chain("  ", arrows, cycle[:1]))
    if not answer.complete:
        yield "There are more, none shorter than these: --most lists them."


def simulation(answer: Simulation) -> Iterator[str]:
    yield f"{answer.games:,} games with seed {answer.seed}:"
    lines = [["word", "wins", "share", f"{percent(answer.confidence)} interval", "exact", ""]]
    for word, wins in answer.wins.items():
        (low, high), chance = answer.intervals[word], answer.exact.odds[word]
        share = decimal_text(Fraction(wins, answer.games), places=6)
        bounds = " to ".join(decimal_text(Fraction(end), places=6) for end in (low, high))
        missed = "" if low <= chance <= high else "outside the interval"
        lines.append([shorten(word), f"{wins:,}", share, bounds, exact(chance), missed])
    yield from _columns(lines)
    if answer.exact.ties:
        yield f"Ties: {answer.tied_games:,}; exact chance {exact(answer.exact.ties)}"
    yield f"Mean flips: {answer.mean_length:.6g}; exact {exact(answer.exact.length)}"


def tell_apart(one: Fraction, other: Fraction, games: int, confidence: float, power: float) -> str:
    return (
        f"Telling {exact(one)} from {exact(other)} takes about {games:,} games of each "
        f"({percent(confidence)} confidence, {percent(power)} power)."
    )


def cards(answer: Cards) -> Iterator[str]:
    yield from _chances(answer.odds, answer.ties, "a draw")
    yield (
        f"Of {answer.decks:,} orders of the deck, {shorten(next(iter(answer.odds)))} wins {answer.wins:,}, "
        f"loses {answer.losses:,} and draws {answer.draws:,}."
    )
