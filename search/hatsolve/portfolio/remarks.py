"""Remarks that help a user read a result."""

from itertools import islice

from hatsolve import tuning
from hatsolve.base.deadline import Deadline
from hatsolve.check.certificates.affine import Affine
from hatsolve.check.certificates.clique import Clique
from hatsolve.check.certificates.counts import Counts
from hatsolve.check.certificates.syndrome import Syndrome
from hatsolve.check.result import Result
from hatsolve.check.statement import Status
from hatsolve.model.goals import EBERT
from hatsolve.model.strategy import Tables, tabulate
from hatsolve.model.winners import winner_array

RULE_NOTE_PLAYERS = 20_000
RULE_NOTE_LINES = 10


def remarks(result: Result, deadline: Deadline) -> dict[str, str]:
    """A pointer to hearing, a rule, or the kind of an N-suit table. A lopsided one is told at any size."""
    if result.status is Status.LOSS and not result.game.mutual_sight and not result.game.hears:
        return {"hearing": 'if they guess in turn and aloud, add --hears earlier, or hears = "earlier".'}
    if rule := _textbook_rule(result):
        return {"rule": rule}
    if not result.game.is_suit_game or not isinstance(result.strategy, Tables):
        return {}
    if result.game.players > tuning.CLASSIFIED_PLAYERS and (
        deadline.passed or result.restriction != "lopsided"
    ):
        return {}
    from hatsolve.algebra.classification import classify_winners

    return {"kind": str(classify_winners(winner_array(result.strategy)))}


def _textbook_rule(result: Result) -> str | None:
    """The rule that the strategy was made from, if it is short enough to stand beside the answer."""
    game, win = result.game, result.win
    if game.players > RULE_NOTE_PLAYERS:
        return None
    if win is None and _is_hamming(result):
        bits = (game.players + 1).bit_length() - 1
        win = Syndrome(bits, players=tuple(range(2**bits - 1)))
    if not (isinstance(win, Affine | Clique | Counts) or (isinstance(win, Syndrome) and win.players)):
        return None
    from hatsolve.explaining.rule_text import Naming, certificate_words
    from hatsolve.writing.document import text_lines

    lines = list(islice(text_lines(certificate_words(win, game, Naming(game))), RULE_NOTE_LINES + 1))
    short = len(lines) <= RULE_NOTE_LINES and sum(map(len, lines)) <= 200 * RULE_NOTE_LINES
    return (
        "\n".join(lines) if short else f"{lines[0][:100].rstrip(':')} ... (hatsolve explain tells all of it)"
    )


def _is_hamming(result: Result) -> bool:
    game, strategy = result.game, result.strategy
    if game.features != EBERT.features or not game.complete_sight or set(game.colors) != {2} or not strategy:
        return False
    from hatsolve.constructions.codes import Hamming

    rule = Hamming(game.players)
    return strategy == (tabulate(game, rule) if isinstance(strategy, Tables) else rule)
