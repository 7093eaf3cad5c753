"""Rebuilds a stored rule, and certifies it by its theorem. docs/certificates.md links to the proofs.

Seeded deals test that the code does what the theorem says. They can refute a claim, but never prove one.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec
import numpy as np

from hatsolve.check.claim import Rejected, Unproved
from hatsolve.check.lemmas.layers import LAYERED
from hatsolve.check.score import Score
from hatsolve.constructions.base import Construction
from hatsolve.constructions.blocks import Doerr, Partial
from hatsolve.constructions.codes import Hamming
from hatsolve.constructions.intervals import Interval
from hatsolve.constructions.quotas import Quota
from hatsolve.constructions.suits import FormulaRule, formula_rule
from hatsolve.constructions.winkler import MajorityVote, Pairing, WinklerRule, majority_counts
from hatsolve.model.deals import Ints
from hatsolve.model.errors import InputError, InternalError, unknown_name
from hatsolve.model.features import Feature, refusal
from hatsolve.model.game import Game
from hatsolve.model.goals import EBERT, Majority
from hatsolve.model.strategy import NO_COLOR, Rule

SAMPLES = 16
# Each deal of a very large game takes a tenth of a second.
MOST_PLAYERS_FOR_ALL_SAMPLES, FEWEST_SAMPLES = 200_000, 4
SEED = 0
MOST_HATS_SHOWN = 200
# A subclass could guess otherwise, so a theorem covers exactly these types.
PROVED = (Pairing, MajorityVote, Partial, Doerr, Quota, Interval, FormulaRule, Hamming)
ALLOWS = LAYERED | Feature.EBERT_GOAL


def score_by_theorem(game: Game, rule: Rule) -> Score | None:
    """None if no theorem speaks of this rule with these deals and this kind of goal."""
    fits = game.complete_sight and rule.colors == game.colors and not refusal(game.features, ALLOWS)
    if not fits or type(rule) not in PROVED:
        return None
    if isinstance(rule, Hamming):
        return _hamming(game, rule) if game.goal == EBERT else None
    if isinstance(rule, WinklerRule):
        demands = _demands(game, majority_counts(game.players))
        return None if demands is None else _winkler(game, rule, demands)
    if isinstance(rule, FormulaRule):
        demands = _demands(game, np.array([game.players]))
        return None if demands is None else _formula(game, rule, int(demands[0]))
    return None


def _demands(game: Game, commonest_counts: Ints) -> Ints | None:
    if not game.is_guarantee:
        return None
    most = game.goal.demand_by_count(game.players, game.players)
    if isinstance(game.goal, Majority):
        return np.maximum(commonest_counts - game.players + most, 0)
    return None if game.goal.demand_varies else np.full(len(commonest_counts), most)


def _winkler(game: Game, rule: WinklerRule, demands: Ints) -> Score:
    promised = rule.promised_right()
    samples = SAMPLES if rule.players <= MOST_PLAYERS_FOR_ALL_SAMPLES else FEWEST_SAMPLES
    deals: Iterator[Ints] = islice(_critical_deals(rule), samples)
    if isinstance(rule, Interval) and (promised < demands).any():
        deals = iter([rule.worst_deal(int((demands - promised).argmax()))])
    for deal, right, _ in _trials(rule, deals):
        reds = int(deal.sum())
        _confirm(rule, right >= promised[reds])
        if right < demands[reds]:
            raise _lost(deal, f"with {reds:,} red hats", right, int(demands[reds]))
    if (promised < demands).any():
        reds = int((demands - promised).argmax())
        raise Unproved(
            f"the theorem for {rule.name} promises {promised[reds]:,} right guesses with {reds:,} red hats, "
            f"but the goal needs {demands[reds]:,}; there are too many deals to try, and none of "
            f"{samples} seeded ones is lost"
        )
    return Score(
        game.deal_space,
        0,
        f"by the theorem for {rule.name}, and tried on {samples} seeded deals",
        theorem=rule.name,
    )


def _critical_deals(rule: WinklerRule) -> Iterator[Ints]:
    random = np.random.default_rng(SEED)
    yield from (np.full(rule.players, color, dtype=np.int8) for color in (0, 1))
    yield from (rule.critical_deal(random) for _ in range(SAMPLES - 2))


def _formula(game: Game, rule: FormulaRule, highest_demand: int) -> Score:
    """A `Formula` exists only if its tables are Latin and each player occurs once."""
    random, players = np.random.default_rng(SEED), game.players
    one_suit = np.zeros(players, dtype=np.int64)
    deals = [one_suit, *(random.integers(players, size=players) for _ in range(SAMPLES - 1))]
    for _, right, _ in _trials(rule, iter(deals)):
        _confirm(rule, right == 1)
    if highest_demand > 1:
        raise _lost(one_suit, "in which all hats are alike", 1, highest_demand)
    return Score(
        game.deal_space,
        0,
        f"by the structure of its formula, and tried on {SAMPLES} seeded deals",
        theorem=rule.name,
    )


def _hamming(game: Game, rule: Hamming) -> Score:
    for deal, right, wrong in _trials(rule, _deals_near_code(rule)):
        _confirm(rule, (right, wrong) == ((1, 0) if rule.syndrome(deal) else (0, rule.length)))
    return Score(
        deals=game.deal_space,
        deals_lost=game.deal_space // (rule.length + 1),
        method=f"by the theorem for hamming, and tried on {SAMPLES} seeded deals",
        losing_deal=(0,) * game.players,
        theorem=rule.name,
    )


def _deals_near_code(rule: Hamming) -> Iterator[Ints]:
    random = np.random.default_rng(SEED)
    for index in range(SAMPLES):
        deal = random.integers(2, size=rule.players, dtype=np.int8)
        if index % 2 and (label := rule.syndrome(deal)):
            deal[label - 1] ^= 1
        yield deal


def _trials(rule: Construction, deals: Iterator[Ints]) -> Iterator[tuple[Ints, int, int]]:
    """Each deal with its right and wrong guesses. Two players guess again, from their views alone."""
    random = np.random.default_rng(SEED)
    for deal in deals:
        said = rule.guesses_on(deal)
        right = said == deal
        for player in (int(right.argmax()), int(random.integers(rule.players))):
            _confirm(rule, rule.guesses(player, np.delete(deal, player)[:, None])[0] == said[player])
        yield deal, int(right.sum()), int((~right & (said != NO_COLOR)).sum())


def _confirm(rule: Construction, as_proved: object) -> None:
    if not as_proved:
        raise InternalError(f"the rule {rule.name} does not play as its theorem says")


def _lost(deal: Ints, kind: str, right: int, demand: int) -> Rejected:
    hats = f": {','.join(map(str, deal.tolist()))}" if len(deal) <= MOST_HATS_SHOWN else ""
    return Rejected(f"the rule gets {right:,} right, but needs {demand:,}, on a deal {kind}{hats}")


class _Sized(msgspec.Struct, forbid_unknown_fields=True):
    players: int


class _Partial(_Sized):
    a: int
    b: int
    block: list[int] | None = None


class _Doerr(_Sized):
    k: int | None = None


class _Quota(_Sized):
    loss: int | None = None


class _Interval(_Sized):
    loss: int | None = None
    shares: list[int] | None = None


class _Formula(msgspec.Struct, forbid_unknown_fields=True):
    formula: str
    tables: dict[str, list[Any]] = {}


_RULES: dict[str, tuple[type[msgspec.Struct], Any]] = {
    "pairing": (_Sized, Pairing),
    "majority": (_Sized, MajorityVote),
    "partial": (_Partial, Partial),
    "doerr": (_Doerr, Doerr),
    "quota": (_Quota, Quota),
    "interval": (_Interval, Interval),
    "formula": (_Formula, formula_rule),
    "hamming": (_Sized, Hamming),
}


def rule_from_data(data: dict[str, Any]) -> Rule:
    """The inverse of `Rule.to_data`."""
    parameters = dict(data)
    name = parameters.pop("name", None)
    if not isinstance(name, str):
        raise InputError('strategy: a rule needs a "name"')
    if name not in _RULES:
        raise unknown_name("rule", name, _RULES)
    record, make = _RULES[name]
    try:
        checked = msgspec.convert(parameters, record)
    except msgspec.ValidationError as error:
        raise InputError(f"the rule {name}: {error}") from None
    rule: Rule = make(**msgspec.structs.asdict(checked))
    return rule
