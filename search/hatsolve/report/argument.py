"""Tells a tree of certificates as an argument."""

import importlib
import pkgutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from hatsolve.check.certificate import Certificate, SolverWord, walk
from hatsolve.check.claim import Claim
from hatsolve.report import arguments
from hatsolve.report.arguments.wording import details, introduce, sentence

PREMISES_TOLD = 4


def tell(claim: Claim, evidence: Certificate | SolverWord) -> Iterator[str]:
    if isinstance(evidence, SolverWord):
        yield f"{evidence.solver} says so. It gives no proof, so this is not certified."
        return
    for module in pkgutil.iter_modules(arguments.__path__, f"{arguments.__name__}."):
        importlib.import_module(module.name)
    # Subgames carry names, so each player keeps their number throughout.
    named = claim.game
    if type(evidence).premises is not Certificate.premises:
        named = named.replace(player_names=map(named.player_name, range(named.players)))
    indents: dict[int, str] = {}
    nodes = list(walk(replace(claim, game=named), evidence))
    premises, untold = Counter(id(node.parent) for node in nodes), set[int]()
    for node in nodes:
        indent = indents.get(node.depth - 1, "")
        # Of very many premises, the first few and the last are told.
        passed_over = range(PREMISES_TOLD, premises[id(node.parent)] - 1)
        if id(node.parent) in untold or (len(passed_over) > PREMISES_TOLD and node.place in passed_over):
            if id(node.parent) not in untold and node.place == passed_over[0]:
                yield f"{indent}Another {len(passed_over):,} parts are settled likewise."
            untold.add(id(node))
            continue
        if node.parent and (heading := introduce(node.parent.certificate, node.claim)):
            yield indent + heading
            indent += "  "
        if text := sentence(node.certificate, node.claim):
            yield indent + text
        yield from (f"{indent}  {line}" for line in details(node.certificate, node.claim))
        indents[node.depth] = indent + "  "
