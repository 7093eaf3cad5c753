"""Who holds which words, and which flips have come."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from hatsolve.model.errors import InputError
from hatsolve.penney import limits
from hatsolve.penney.alphabet import Bias, Coin, digit_notices, require_flag, require_text, shorten, spell

Words = tuple[str, ...]


def nested_words(held: Sequence[Words]) -> Iterator[str]:
    """Describe each word that has another inside it, once. `held` has the words of each player."""
    owner = {word: player for player, words in enumerate(held) for word in words}
    found: dict[str, str] = {}
    for outer, inner in permutations(owner, 2):
        inside = f"{shorten(inner)} is inside {shorten(outer)}"
        if inner in outer[:-1]:
            found[outer] = f"{inside}, which therefore never wins"
        elif inner in outer:
            effect = "adds nothing" if owner[inner] == owner[outer] else "can at best tie"
            found.setdefault(outer, f"{inside}, at its end, so the longer word {effect}")
    yield from found.values()


def reading_notices(typed: Sequence[str], words: Sequence[str], coin: Coin) -> tuple[str, ...]:
    impossible = (word for word in dict.fromkeys(words) if not coin.can_spell(word))
    return (
        *coin.notices,
        *digit_notices(typed, coin.letters, "for a die, add --bias 1,2,3,4,5,6"),
        *(f"{shorten(word)} needs a letter with chance 0, so it never appears" for word in impossible),
    )


@dataclass(frozen=True)
class Watch:
    """The words that wait on one coin, and the flips of it that have come."""

    words: Words
    past: str

    def require_running(self) -> None:
        found = [(self.past.find(word) + len(word), word) for word in self.words if word in self.past]
        if found:
            flip, word = min(found)
            raise InputError(
                f"the game is already over: {shorten(word)} appeared on flip {flip} of {shorten(self.past)}; "
                "give --after only flips in which no word has appeared"
            )


@dataclass(frozen=True)
class Players:
    coin: Coin
    held: dict[str, Words]  # Each player's words, by the name that answers give the player.
    watches: tuple[Watch, ...]  # One for all, or with separate coins one for each player.
    notices: tuple[str, ...]

    @classmethod
    def read(
        cls, typed: Sequence[str], bias: Bias, *, after: str | None = None, separate: bool = False
    ) -> "Players":
        require_flag(separate, "separate")
        coin = Coin.read(bias)
        split = [_split(text) for text in typed]
        every = [word for words in split for word in words]
        limits.WORDS.require(len(every), "this game")
        if separate:
            held = watched = [coin.read_words(words) for words in split]
        else:
            watched = [coin.read_words(every)]
            spelled = iter(watched[0])
            held = [tuple(next(spelled) for _ in words) for words in split]
        names = [words[0] for words in held] if len(every) == len(typed) else list(typed)
        # With separate coins, two players may hold the same word.
        names = [
            f"{name} ({names[:place].count(name) + 1})" if name in names[:place] else name
            for place, name in enumerate(names)
        ]
        pasts = _read_pasts(after, coin, len(watched))
        return cls(
            coin,
            dict(zip(names, held, strict=True)),
            tuple(map(Watch, watched, pasts)),
            reading_notices([*every, after or ""], [word for words in held for word in words], coin),
        )

    def require_race(self) -> None:
        """Require that no word has appeared yet, and that some word can."""
        self.coin.require_end([word for watch in self.watches for word in watch.words])
        for watch in self.watches:
            watch.require_running()

    def owners(self, words: frozenset[str]) -> tuple[str, ...]:
        return tuple(name for name, held in self.held.items() if not words.isdisjoint(held))


def _split(text: str) -> list[str]:
    require_text(text)
    words = text.split(",")
    if len(words) > 1 and not all(map(str.strip, words)):
        raise InputError(
            f"{shorten(text)!r} has a comma with no word beside it: commas join the words of one player, "
            "and spaces separate players, as in HH,TT HT"
        )
    return words


def _read_pasts(after: str | None, coin: Coin, coins: int) -> list[str]:
    if after is None:
        return [""] * coins
    if not isinstance(after, str):
        raise InputError(
            f"give the flips that have come as a string like 'HT', not as {type(after).__name__}"
        )
    typed = after.split(",")
    if len(typed) != coins:
        raise InputError(
            "--after takes one run of flips with no commas, like HTT"
            if coins == 1
            else f"with --separate, --after takes the flips of each of the {coins} coins, with commas between"
        )
    pasts = [spell(text, coin.letters) for text in typed]
    for past in pasts:
        if not coin.can_spell(past):
            raise InputError(f"the flips {shorten(past)} cannot have come: they need a letter with chance 0")
    return pasts
