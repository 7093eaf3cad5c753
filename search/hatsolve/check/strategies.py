"""Checks a strategy against a claim."""

from hatsolve.base.limits import show_size
from hatsolve.check.claim import Claim, Rejected, require
from hatsolve.check.cnf.plays import NEEDS_PLAYS
from hatsolve.check.elimination import cheaper_bags, score_by_elimination
from hatsolve.check.rules import Theorem, score_rule
from hatsolve.check.score import Score, score_tables
from hatsolve.model.features import CHANCE_GOALS, GUARANTEES, TABLE_RESTRICTIONS
from hatsolve.model.restrictions import RULE_RESTRICTIONS
from hatsolve.model.strategy import Strategy, Tables

PLAYED = GUARANTEES | CHANCE_GOALS | TABLE_RESTRICTIONS | RULE_RESTRICTIONS | NEEDS_PLAYS


def score(claim: Claim, strategy: Strategy, by_theorem: Theorem | None = None) -> Score:
    claim.admit("playing a strategy", PLAYED)
    if claim.game.hears or claim.game.answers:
        require(not claim.restrictions, "no restriction applies with hearing or with sets as answers")
    if isinstance(strategy, Tables):
        if bags := cheaper_bags(claim.game):
            return score_by_elimination(claim.game, strategy, bags)
        return score_tables(claim.game, strategy)
    return score_rule(claim.game, strategy, by_theorem)


def check_score(claim: Claim, strategy: Strategy, scored: Score) -> None:
    if claim.wins is not None:
        won = show_size(scored.weight_won)
        won = f"deals that weigh {won}" if scored.weights else f"{won} deals"
        require(scored.weight_won >= claim.wins, f"the strategy wins {won}, not {show_size(claim.wins)}")
    elif claim.game.is_guarantee and scored.deals_lost:
        first = ",".join(map(str, scored.losing_deal or ()))
        if scored.losing_guesses:
            said = ("pass" if guess is None else str(guess) for guess in scored.losing_guesses)
            first += f", on which the guesses are {', '.join(said)}"
        lost, deals = show_size(scored.deals_lost), show_size(scored.deals)
        raise Rejected(f"the strategy loses {lost} of {deals} deals, first {first}")
    for restriction in claim.restrictions:
        if breach := restriction.breach(claim.game, strategy):
            raise Rejected(breach)


def check_strategy(claim: Claim, strategy: Strategy) -> Score:
    scored = score(claim, strategy)
    check_score(claim, strategy, scored)
    return scored
