"""The wording of the certificates for small games."""

import math
from collections import Counter

from hatsolve.check.certificates import cases
from hatsolve.check.certificates.acyclic import Acyclic, acyclic_bound
from hatsolve.check.certificates.cases import Cases
from hatsolve.check.certificates.clique import Clique
from hatsolve.check.certificates.counting import Counting, averages
from hatsolve.check.certificates.descent import Descent
from hatsolve.check.certificates.hall import Hall
from hatsolve.check.certificates.layer_hall import LayerHall
from hatsolve.check.certificates.layers import Layers
from hatsolve.check.certificates.lift import Lift
from hatsolve.check.certificates.local_lemma import LocalLemma
from hatsolve.check.certificates.lrat import Lrat, OneCube
from hatsolve.check.certificates.polynomial import Polynomial
from hatsolve.check.certificates.sphere import Sphere, sphere_bound
from hatsolve.check.certificates.split import Split
from hatsolve.check.chances import Aim, chances
from hatsolve.check.claim import Claim
from hatsolve.check.cnf.tally_encoding import TALLY_ENCODING
from hatsolve.check.shearer import shearer_bound
from hatsolve.model.goals import EVERYONE, Majority
from hatsolve.report.arguments.wording import hats_in_words, introduce, sentence, short_fraction, who
from hatsolve.report.wording import counted, game_in_words, listed


@sentence.register
def _(win: Layers, claim: Claim) -> str:
    return (
        f"Exact shares for {counted(len(win.shares), 'layer')} of views meet every deal's demand; "
        "a fractional flow gives a whole one, which is a strategy."
    )


@sentence.register
def _(win: Clique, claim: Claim) -> str:
    return f"The clique of {who(claim.game, win.players)} wins, since its chances add up to 1 or more."


@sentence.register
def _(win: Lift, claim: Claim) -> str:
    game, harder = claim.game, win.game
    hats = [(game.colors[player], game.guesses[player]) for player in win.players]
    is_same = hats == list(zip(harder.colors, harder.guesses, strict=True))
    terms = "" if is_same else f", with {hats_in_words(harder.colors, harder.guesses)}"
    return f"It is enough that {who(game, win.players)} win on their own{terms}:"


@sentence.register
def _(loss: Counting, claim: Claim) -> str:
    game, (supplied, needed) = claim.game, averages(claim)
    supply, demand = short_fraction(supplied), short_fraction(needed)
    if supply == demand:  # They are rounded.
        demand = f"{short_fraction(needed - supplied)} more than that"
    elif isinstance(game.goal, Majority) and (game.goal.loss or 0) > math.ceil(game.players / game.colors[0]):
        demand += " or more"  # The average counts a demand below 0, where the goal has 0.
    # With a boundary, only some of the deals are to be won, and the guesses on the others do not count.
    guesses = "right guesses" if claim.boundary is None else "the right guesses on the deals to be won"
    spread = "a deal" if claim.boundary is None else "over all deals"
    return f"Counting: {guesses} average at most {supply} {spread}, against a demand of {demand}."


@sentence.register
def _(loss: Hall, claim: Claim) -> str:
    demand, supply = loss.totals(claim)
    deals = (
        "all deals together" if loss.deals is None else f"a Hall set of {counted(len(loss.deals), 'deal')}"
    )
    return f"Counting: {deals} would need {demand:,} right guesses, but get {supply:,} at most."


@sentence.register
def _(loss: LayerHall, claim: Claim) -> str:
    return f"Counting: the deals in {counted(len(set(loss.layers)), 'layer')} need more than they can get."


@sentence.register
def _(loss: Polynomial, claim: Claim) -> str:
    nobody = short_fraction(shearer_bound(claim.game.neighbors, chances(claim.game), loss.order))
    return f"By the independence polynomial, all are wrong with a chance of at least {nobody}."


@sentence.register
def _(loss: LocalLemma, claim: Claim) -> str:
    return "Each player's chance is so small that the local lemma gives a deal on which all are wrong."


@sentence.register
def _(loss: Lrat, claim: Claim) -> str:
    extras = ["tightness clauses (no two neighbors are right together)"] if loss.tight else []
    extras += [f"lex-leader clauses for {len(loss.symmetries)} symmetries"] if loss.symmetries else []
    if loss.ordered:
        extras.append(f"the colors of {who(claim.game, loss.ordered)} sorted by how often they are named")
    added = f", with {' and '.join(extras)}," if extras else ""
    if loss.encoding == TALLY_ENCODING:
        added = " of one table of counts"
    proofs = [cube.proof for cube in loss.cubes] or [loss.proof]
    size = f"{sum(proof.packed_size for proof in proofs if proof):,} bytes, packed"
    size = size if all(proofs) else "left out of this outline"
    cases = f"is split into {len(loss.cubes):,} cubes, each with" if len(loss.cubes) > 1 else "has"
    return f"The CNF formula{added} {cases} an LRAT refutation ({size})."


@sentence.register
def _(loss: OneCube, claim: Claim) -> str:
    return ""


@sentence.register
def _(loss: Descent, claim: Claim) -> str:
    easier = game_in_words(loss.game.game(claim.game)).partition(";")[0]
    lost = "which is lost"
    if loss.players != tuple(range(claim.game.players)):
        lost = f"as its players {listed(loss.players)}. That game is lost"
    return f"The game embeds in an easier one ({easier}), {lost}:"


@sentence.register
def _(loss: Split, claim: Claim) -> str:
    return "Split the players. With these shares, the parts' independence polynomial is positive:"


@sentence.register
def _(loss: Sphere, claim: Claim) -> str:
    most = Aim.of(claim.game).most_wrong
    wrong = f"of which a won deal holds at most {most:,}" if most else "which all fall on lost deals"
    return (
        f"Counting: right guesses bring wrong ones, {wrong}, "
        f"so the chance is at most {short_fraction(sphere_bound(claim.game))}."
    )


@sentence.register
def _(loss: Acyclic, claim: Claim) -> str:
    bound = short_fraction(acyclic_bound(claim.game, loss.players))
    players = who(claim.game, loss.players) + ", none of whom sees a later one," * (len(loss.players) > 1)
    event = "nobody errs" if claim.game.goal == EVERYONE else "enough are right"
    return f"Counting: the chance that {event} among {players} is {bound} at most."


@sentence.register
def _(loss: Cases, claim: Claim) -> str:
    steps = Counter(map(type, loss.read_steps()))
    closers = {cases.Dual: "an exact LP dual", cases.Cover: "covering the deals with sets of rivals"}
    closer = " or by ".join(words for kind, words in closers.items() if steps[kind])
    if not steps[cases.Branch]:
        return f"The bound follows from {closer}."
    return f"Each of {steps[cases.Branch] + 1:,} cases, up to symmetry, is closed by {closer}."


@introduce.register
def _(parent: Split, premise: Claim) -> str:
    if not premise.boundary or premise.wins is None:
        return f"The part with {who(premise.game)} loses:"
    colorings = f"{counted(premise.boundary_colorings, 'coloring')} of {who(premise.game, premise.boundary)}"
    return f"The part with {who(premise.game)} wins on at most {premise.wins - 1} of the {colorings}:"
