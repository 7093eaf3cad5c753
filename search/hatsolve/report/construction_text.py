"""Built strategies and lists of groups, for a person."""

from collections.abc import Sequence
from pathlib import Path

from hatsolve.algebra.group_catalog import COMPLETE_UP_TO, abelian_names, other_names
from hatsolve.algebra.group_recipes import EXTENSIONS, METACYCLIC
from hatsolve.check.result import Result
from hatsolve.constructions.base import Construction
from hatsolve.constructions.suits import FormulaRule
from hatsolve.constructions.winkler import WinklerRule
from hatsolve.formats.exports.text import one_line
from hatsolve.report.columns import columns
from hatsolve.report.wording import counted, game_in_words, number

LONGEST_FORMULA = 100


def describe_built(name: str, rule: Construction, result: Result, output: Path | None) -> str:
    if isinstance(rule, WinklerRule):
        lines = [f"Built {name}: it loses at most {rule.loss:,} on every deal."]
    elif isinstance(rule, FormulaRule):
        text = rule.formula.text
        shown = text
        if len(text) > LONGEST_FORMULA:
            shown = f"{text[:60].rpartition(',')[0]},...,{text[-20:].partition(',')[2]}"
        lines = [f"Built {name}: exactly one player is right on every deal.", f"The winner is {shown}."]
    else:
        lines = [f"Built {name}: it wins with a chance of {number(result.value)}."]
    lines.append(f"Game: {game_in_words(result.game)}.")
    if result.score:
        lines.append(f"Certified: {result.score.method}.")
    if result.cross_checks:
        lines.append(f"Cross-checks passed: {', '.join(check.name for check in result.cross_checks)}.")
    lines.append(f"Saved to {output}." if output else "Add -o FILE to save it.")
    return "\n".join(map(one_line, lines))


def describe_groups(order: int, names: Sequence[str]) -> str:
    extent = (
        "That is all." if order <= COMPLETE_UP_TO else "All abelian ones are here; others may be missing."
    )
    abelian = set(abelian_names(order))
    rows = [(name, "abelian" if name in abelian else "non-abelian", _remark(name)) for name in names]
    return "\n".join([f"{counted(len(names), 'group')} of order {order:,}. {extent}", *columns(rows)])


def _remark(name: str) -> str:
    if name in METACYCLIC:
        return "semidirect product of Z{} by Z{}".format(*METACYCLIC[name])
    if name in EXTENSIONS:
        base, index, _, power = EXTENSIONS[name]
        return f"{'extension' if power else 'semidirect product'} of {base} by Z{index}"
    others = other_names(name)
    return f"also {', '.join(others)}" if others else ""
