"""The best replies to given words, and the lookup table of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from hatsolve.base.decimals import decimal_text, exact_repr
from hatsolve.base.errors import InputError
from hatsolve.base.files import PathLike, write_text
from hatsolve.penney import limits
from hatsolve.penney.alphabet import Bias, Coin, read_length, require_path
from hatsolve.penney.checks import MARKOV_CHAIN, Check, check_chance, require_agreement, sample
from hatsolve.penney.matchups import Matchups
from hatsolve.penney.players import nested_words, reading_notices
from hatsolve.penney.reply_search import by_bounded_search, by_full_search
from hatsolve.penney.tables import MOST_CHECKED

FULL_SEARCH = "full search"
MOST_SEARCHED_IN_FULL = 2**16


@dataclass(frozen=True)
class Reply:
    words: tuple[str, ...]
    replies: tuple[str, ...]
    odds: Fraction  # The replier's chance to win alone.
    rule_of_thumb: str | None  # What the rule answers, where it applies.
    notices: tuple[str, ...] = ()
    cross_checks: tuple[Check, ...] = ()

    __repr__ = exact_repr


@dataclass(frozen=True)
class ReplyTable:
    rows: dict[str, Reply]
    cross_checks: tuple[Check, ...]

    def write_csv(self, path: PathLike) -> None:
        """Write one line for each word, with its best replies separated by spaces."""
        require_path(path)
        lines = (
            f"{word},{' '.join(row.replies)},{row.odds},{decimal_text(row.odds)}\n"
            for word, row in self.rows.items()
        )
        write_text(path, "word,replies,odds,decimal\n" + "".join(lines))


def _rule_of_thumb(word: str, coin: Coin) -> str | None:
    """To 123, answer with the opposite of 2, then 1, then 2."""
    if len(word) != 3 or len(coin.letters) != 2:
        return None
    return coin.letters.replace(word[1], "") + word[:2]


def best_reply(word: str, coin: Coin) -> Reply:
    """Not yet cross-checked."""
    chance, replies = by_bounded_search(word, coin)
    return Reply((word,), tuple(replies), chance, _rule_of_thumb(word, coin))


def _check_chances(answers: Sequence[Reply], coin: Coin) -> Check:
    cases = [(answer, reply) for answer in answers for reply in answer.replies]
    # Long words get a smaller sample, so that the check stays quick.
    letters = len(cases[0][1]) + sum(map(len, answers[0].words))
    chosen = sample(cases, max(2, min(MOST_CHECKED, 20_000 // letters)))
    for answer, reply in chosen:
        check_chance(answer.odds, [reply, *answer.words], coin)
    return Check(MARKOV_CHAIN, len(chosen), len(cases))


def check_replies(answers: Sequence[Reply], matchups: Matchups) -> tuple[Check, Check]:
    """Check the chances by the Markov chain, and that no other reply does as well by trying them all."""
    chosen = sample(answers, matchups.rows_to_check)
    for answer in chosen:
        index = matchups.index(answer.words[0])
        least, replies = matchups.row(index).worst(skip=index)
        found = 1 - least, tuple(map(matchups.word, replies))
        require_agreement((answer.odds, answer.replies), found, FULL_SEARCH, answer.words)
    return _check_chances(answers, matchups.coin), Check(FULL_SEARCH, len(chosen), len(answers))


def reply(*words: str, length: int | None = None, bias: Bias = None) -> Reply:
    """Every word with the best chance to win alone against these. By default it is as long as the longest.

    >>> reply("HHT").replies
    ('THH',)
    """
    coin = Coin.read(bias)
    typed, words = words, coin.read_words(words)
    if not words:
        raise InputError("there is no word to reply to")
    length = max(map(len, words)) if length is None else read_length(length)
    candidates = coin.count_words(length)
    coin.require_digits(length + sum(map(len, words)))
    if candidates == sum(len(word) == length for word in words):
        raise InputError(f"there is no reply: every word of length {length} is taken")

    duel = len(words) == 1 and len(words[0]) == length
    if duel and coin.can_spell(coin.letters):
        chance, replies = by_bounded_search(words[0], coin)
    else:
        chance, replies = by_full_search(words, length, coin)
    rule = _rule_of_thumb(words[0], coin) if duel else None
    notices = *nested_words([(word,) for word in words]), *reading_notices(typed, words, coin)
    answer = Reply(words, tuple(replies), chance, rule, notices)
    if duel and coin.can_spell(coin.letters) and candidates <= MOST_SEARCHED_IN_FULL:
        return replace(answer, cross_checks=check_replies([answer], Matchups(coin, length)))
    return replace(answer, cross_checks=(_check_chances([answer], coin),))


def reply_table(length: int, *, bias: Bias = None) -> ReplyTable:
    """The best replies to every word of one length."""
    coin = Coin.read(bias)
    length = read_length(length)
    coin.require_all_matchups(length, limits.LOOKUP)
    rows = {word: best_reply(word, coin) for word in coin.all_words(length)}
    return ReplyTable(rows, check_replies(list(rows.values()), Matchups(coin, length)))
