"""Tells a tree of certificates as an argument."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import assert_never

from hatsolve.check import cases, chance, counting, reductions
from hatsolve.check import certificates as kinds
from hatsolve.check.certificates import Loss, SolverWord, Win
from hatsolve.check.claim import Claim
from hatsolve.check.evidence import loss_steps
from hatsolve.check.polynomial import chances, shearer_bound
from hatsolve.report.wording import counted, game_in_words, listed

Names = Sequence[str]


def names_of(claim: Claim) -> Names:
    return [claim.game.player_name(player) for player in range(claim.game.players)]


def _short(value: Fraction | None) -> str:
    if value is None or value.denominator < 10**6:
        return str(value)
    return f"about {float(value):.6g}" if float(value) else "a tiny positive number"


def _who(names: Names, players: Sequence[int]) -> str:
    return f"player{'s' * (len(players) > 1)} {listed([names[player] for player in players])}"


def _indented(lines: Iterator[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


def tell_win(claim: Claim, win: Win, names: Names) -> Iterator[str]:
    match win:
        case kinds.Lookup():
            yield f"Tables win all {counted(claim.game.deal_space, 'deal')}."
        case kinds.Layers():
            yield (
                f"Exact shares for {counted(len(win.shares), 'layer')} of views meet every deal's demand; "
                "a fractional flow gives a whole one, which is a strategy."
            )
        case kinds.Clique():
            yield f"The clique of {_who(names, win.players)} wins, since its chances add up to 1 or more."
        case kinds.Ring():
            yield f"The ring of {_who(names, win.players)} wins: one copies the next hat, the rest invert it."
        case kinds.Lift():
            [(harder, inner)] = reductions.lifted(claim, win)
            yield f"It is enough that {_who(names, win.players)} win on their own:"
            yield from _indented(tell_win(harder, inner, [names[player] for player in win.players]))
        case kinds.Product():
            yield f"Two games are glued at {_who(names, win.left.players[:1])}, whose colors multiply:"
            for factor, (side, inner) in zip(
                (win.left, win.right), reductions.factors(claim, win), strict=True
            ):
                yield f"  With {counted(factor.colors, 'color')} there, {_who(names, factor.players)} win:"
                yield from _indented(_indented(tell_win(side, inner, [names[p] for p in factor.players])))
        case _:
            assert_never(win)


def tell_loss(claim: Claim, loss: Loss | SolverWord, names: Names) -> Iterator[str]:
    if isinstance(loss, SolverWord):
        yield f"{loss.solver} says so. It gives no proof, so this is not certified."
        return
    yield _loss_headline(claim, loss, names)
    steps = loss_steps(claim, loss)
    for index, (smaller, inner) in enumerate(steps):
        if isinstance(loss, kinds.Components | kinds.Split):
            own = [names[player] for player in loss.parts[index].players]
            yield f"  The part with {_who(own, range(len(own)))} {_part_fate(smaller, own)}:"
            yield from _indented(_indented(tell_loss(smaller, inner, own)))
        elif isinstance(loss, kinds.Leaves):
            removed = set(loss.removed)
            own = [name for player, name in enumerate(names) if player not in removed]
            yield from _indented(tell_loss(smaller, inner, own))
        else:
            yield from _indented(tell_loss(smaller, inner, names_of(smaller)))


def _part_fate(part: Claim, names: Names) -> str:
    if not part.boundary or part.wins is None:
        return "loses"
    colorings = counted(part.boundary_colorings, "coloring")
    return f"wins on at most {part.wins - 1} of the {colorings} of {_who(names, part.boundary)}"


def _loss_headline(claim: Claim, loss: Loss, names: Names) -> str:
    game = claim.game
    match loss:
        case kinds.Counting():
            supplied, needed = map(_short, counting.averages(claim))
            return f"Counting: right guesses average at most {supplied} a deal, against a demand of {needed}."
        case kinds.Hall():
            demand, supply = counting.hall_totals(claim, loss)
            deals = (
                "all deals together"
                if loss.deals is None
                else f"a Hall set of {counted(len(loss.deals), 'deal')}"
            )
            return f"Counting: {deals} would need {demand:,} right guesses, but get {supply:,} at most."
        case kinds.LayerHall():
            return f"Counting: the deals in {counted(len(loss.layers), 'layer')} need more than they can get."
        case kinds.Polynomial():
            nobody = _short(shearer_bound(game.neighbors, chances(game), loss.order))
            return f"By the independence polynomial, all are wrong with a chance of at least {nobody}."
        case kinds.LocalLemma():
            return (
                "Each player's chance is so small that the local lemma gives a deal on which all are wrong."
            )
        case kinds.Lrat():
            extras = ["tightness clauses (no two neighbors are right together)"] if loss.tight else []
            extras += [f"lex-leader clauses for {len(loss.symmetries)} symmetries"] if loss.symmetries else []
            added = f", with {' and '.join(extras)}," if extras else ""
            return (
                f"The CNF formula{added} has an LRAT refutation ({loss.proof.packed_size:,} bytes, packed)."
            )
        case kinds.Descent():
            easier = game_in_words(loss.game.game(game)).partition(";")[0]
            return f"The game embeds in an easier one ({easier}), which is lost:"
        case kinds.Leaves():
            return f"Drop {_who(names, loss.removed)}, each seen by one other at most. The rest lose:"
        case kinds.Components():
            return "The players fall into parts that see only earlier parts, and each part loses:"
        case kinds.Split():
            return "Split the players. With these shares, the parts' independence polynomial is positive:"
        case kinds.Sphere():
            return (
                "Counting: right guesses bring wrong ones, which all fall on lost deals, "
                f"so the chance is at most {_short(chance.sphere_bound(game))}."
            )
        case kinds.Acyclic():
            bound = _short(chance.acyclic_bound(game, loss.players))
            order = ", none of whom sees a later one," if len(loss.players) > 1 else ""
            who = _who(names, loss.players) + order
            return f"Counting: the chance that nobody errs among {who} is {bound} at most."
        case kinds.Cases():
            return _cases_headline(loss)
    assert_never(loss)


def _cases_headline(proof: kinds.Cases) -> str:
    steps = Counter(map(type, cases.read_steps(proof)))
    closer = "an exact LP dual" if steps[cases.Dual] else "covering the deals with sets of rivals"
    if not steps[cases.Branch]:
        return f"The bound follows from {closer}."
    return f"Each of {steps[cases.Branch] + 1:,} cases, up to symmetry, is closed by {closer}."
