"""Checks any piece of evidence against a claim, raising `Rejected` if it proves nothing."""

from importlib.util import find_spec
from typing import assert_never

from hatsolve.base import limits
from hatsolve.base.errors import InputError, LimitError
from hatsolve.check import cases, chance, counting, layers, polynomial, reductions
from hatsolve.check import certificates as kinds
from hatsolve.check.certificates import Loss, Win
from hatsolve.check.claim import Claim, Rejected, require
from hatsolve.check.cnf import lrat
from hatsolve.check.cnf.encoding import ENCODING, encode
from hatsolve.check.cnf.formula import Formula
from hatsolve.check.restricted import check_restrictions
from hatsolve.check.rules import score_rule
from hatsolve.check.score import Score, score_tables
from hatsolve.model.strategy import Strategy, Tables

# Below this packed size, the plain checker is done before the compiled one has loaded.
COMPILE_ABOVE_BYTES = 4_000_000


def score(claim: Claim, strategy: Strategy) -> Score:
    if isinstance(strategy, Tables):
        return score_tables(claim.game, strategy)
    return score_rule(claim.game, strategy)


def check_score(claim: Claim, strategy: Strategy, scored: Score) -> None:
    require(claim.boundary is None, "a strategy is no evidence about a boundary")
    if claim.wins is not None:
        won = scored.deals - scored.deals_lost
        require(won >= claim.wins, f"the strategy wins {won:,} deals, not {claim.wins:,}")
    elif claim.game.is_guarantee and scored.deals_lost:
        first = ",".join(map(str, scored.losing_deal or ()))
        raise Rejected(f"the strategy loses {scored.deals_lost:,} of {scored.deals:,} deals, first {first}")
    check_restrictions(claim, strategy)


def check_strategy(claim: Claim, strategy: Strategy) -> Score:
    scored = score(claim, strategy)
    check_score(claim, strategy, scored)
    return scored


def check_win(claim: Claim, win: Win, depth: int = 0) -> None:
    limits.NESTING.require(depth, "this certificate")
    require(claim.is_plain, "only a strategy proves a win under a restriction or a probability goal")
    smaller: list[tuple[Claim, Win]] = []
    match win:
        case kinds.Lookup():
            try:
                check_strategy(claim, Tables(claim.game, win.tables))
            except LimitError:
                raise
            except InputError as error:
                raise Rejected(f"the certificate's tables do not fit: {error}") from None
        case kinds.Layers():
            layers.check_layers(claim, win)
        case kinds.Clique():
            reductions.check_clique(claim, win)
        case kinds.Ring():
            reductions.check_ring(claim, win)
        case kinds.Lift():
            smaller = reductions.lifted(claim, win)
        case kinds.Product():
            smaller = reductions.factors(claim, win)
        case _:
            assert_never(win)
    for smaller_claim, smaller_win in smaller:
        check_win(smaller_claim, smaller_win, depth + 1)


def check_loss(claim: Claim, loss: Loss, depth: int = 0, *, plain: bool = False) -> None:
    limits.NESTING.require(depth, "this certificate")
    for smaller_claim, smaller_loss in loss_steps(claim, loss):
        check_loss(smaller_claim, smaller_loss, depth + 1, plain=plain)
    match loss:
        case kinds.Counting():
            counting.check_counting(claim)
        case kinds.Hall():
            counting.check_hall(claim, loss)
        case kinds.LayerHall():
            layers.check_layer_hall(claim, loss)
        case kinds.Polynomial():
            polynomial.check_polynomial(claim, loss)
        case kinds.LocalLemma():
            polynomial.check_local_lemma(claim)
        case kinds.Lrat():
            _check_lrat(claim, loss, plain=plain)
        case kinds.Sphere():
            chance.check_sphere(claim)
        case kinds.Acyclic():
            chance.check_acyclic(claim, loss)
        case kinds.Cases():
            cases.check_cases(claim, loss)
        case kinds.Descent() | kinds.Leaves() | kinds.Components() | kinds.Split():
            pass  # `loss_steps` has checked the lemma's conditions.
        case _:
            assert_never(loss)


def loss_steps(claim: Claim, loss: Loss) -> list[tuple[Claim, Loss]]:
    """The smaller claims that a loss rests on, with their evidence."""
    match loss:
        case kinds.Descent():
            return reductions.descended(claim, loss)
        case kinds.Leaves():
            return reductions.without_leaves(claim, loss)
        case kinds.Components():
            return reductions.components(claim, loss)
        case kinds.Split():
            return reductions.split_parts(claim, loss)
    return []


def refuted_formula(claim: Claim, proof: kinds.Lrat) -> Formula:
    if proof.encoding != ENCODING:
        raise InputError(f"the proof uses the encoding {proof.encoding!r:.40}; a newer hatsolve may know it")
    return encode(
        claim,
        symmetries=proof.symmetries,
        order=proof.order,
        depth=proof.depth,
        tight=proof.tight,
        wins_first=proof.wins_first,
    )


def _check_lrat(claim: Claim, proof: kinds.Lrat, *, plain: bool) -> None:
    formula = refuted_formula(claim, proof)
    if plain or proof.proof.packed_size <= COMPILE_ABOVE_BYTES or find_spec("numba") is None:
        lrat.check_refutation(formula.clauses, proof.proof.whole_lines())
    else:
        from hatsolve.check.cnf import lrat_compiled

        lrat_compiled.check_refutation(formula.clauses, proof.proof.whole_lines())
