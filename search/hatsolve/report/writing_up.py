"""Puts a checked result into the words of a document: its statement, its argument and its rule."""

from collections.abc import Iterator
from dataclasses import replace

from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import InputError
from hatsolve.base.numbers import exact_text
from hatsolve.check.certificate import Win
from hatsolve.check.statement import Statement, Status
from hatsolve.explaining.certified import is_told_in_full
from hatsolve.explaining.explanation import Explanation, explanation
from hatsolve.explaining.style import Style
from hatsolve.formats.exports.palette import color_words
from hatsolve.formats.exports.text import one_line
from hatsolve.formats.exports.writeup import WriteUp
from hatsolve.model.goals import Question
from hatsolve.model.strategy import Tables
from hatsolve.report.answer import lost_deal, reasons
from hatsolve.report.assessment import Assessment, parts_within
from hatsolve.report.claim_text import QUANTITY, claim_lines

RULE_SECONDS = 3.0
FORMULAS = ("construction", "affine", "counts")
MOST_ARGUMENT_LINES = 600
TITLES = {
    Status.WIN: "A hat guessing strategy",
    Status.LOSS: "A hat guessing game that is lost",
    Status.OPTIMAL: "The optimum of a hat guessing game",
    Status.UNKNOWN: "Bounds for a hat guessing game",
}


def in_color_words(assessment: Assessment) -> Assessment:
    """Two nameless colors are painted blue and red, so the words beside the paint must call them that."""
    game = assessment.statement.game
    if game.color_names or max(game.colors) != 2:
        return assessment
    named = game.replace(color_names=color_words(game))
    return replace(assessment, statement=replace(assessment.statement, game=named))


def rule_of(statement: Statement, deadline: Deadline) -> Explanation | str:
    """The rule of the strategy, or else why there is none to tell, if the reader would ask."""
    if statement.strategy is None and statement.win is None:
        return ""
    try:
        return explanation(statement, deadline.within(RULE_SECONDS))
    except InputError as error:
        return f"No rule is given, since {one_line(str(error))}."


def is_formula(rule: Explanation, statement: Statement) -> bool:
    """Whether the words are short, and enough to play by. Those of some certificates only name them."""
    wins = [part for part in parts_within((statement.win,)) if isinstance(part, Win)]
    only_named = any(win.kind == rule.name for win in wins) and not all(map(is_told_in_full, wins))
    return rule.form in FORMULAS and not only_named


def write_up(
    assessment: Assessment, rule: Explanation | str, tables: Tables | None, remark: str = ""
) -> WriteUp:
    statement, lines = assessment.statement, assessment.lines()
    if isinstance(rule, str):
        remark = remark or rule
        rule = Explanation("table", "")
    told = rule.form != "table"
    numbering = Style(statement.game).numbering() if rule.form == "construction" else []
    score = assessment.verdict.score if assessment.verdict and assessment.proved else None
    by_red = score.fewest_right_by_red if score and score.worst_loss is not None else None
    if assessment.proved:
        argument = list(_proof(assessment))
    else:
        faults = lost_deal(statement, assessment.verdict) if assessment.verdict else ()
        argument = [*faults, *assessment.outline()]
    if len(argument) > MOST_ARGUMENT_LINES:
        argument[MOST_ARGUMENT_LINES:] = ["The argument goes on: `hatsolve verify` tells the rest."]
    return WriteUp(
        game=statement.game,
        title=_title(assessment),
        proved=assessment.proved,
        verdict=lines[0],
        setting=list(map(one_line, claim_lines(statement))),
        statement=one_line(_statement(assessment)),
        argument=list(map(one_line, argument)),
        fewest_right=by_red or {},
        rule=[*rule.rule.splitlines(), *numbering] if told else (),
        rule_latex=rule.latex if told else "",
        tables=tables,
        remark=remark,
    )


def _claims_nothing(statement: Statement) -> bool:
    return statement.status is Status.UNKNOWN and statement.lower is statement.upper is None


def _title(assessment: Assessment) -> str:
    statement = assessment.statement
    if _claims_nothing(statement):
        return "An undecided hat guessing game"
    if not assessment.proved:
        return "An unproved claim about a hat guessing game"
    return TITLES[statement.status] + " under a restriction" * bool(statement.restrictions)


def _statement(assessment: Assessment) -> str:
    statement = assessment.statement
    if _claims_nothing(statement):
        return ""
    within = f"Under the restriction `{statement.restriction}`, " if statement.restriction else ""
    if statement.status is Status.LOSS:
        text = "no strategy wins this game."
    elif statement.question is not Question.DECIDE:
        text = f"{QUANTITY[statement.question]} is {_value(statement)}"
    elif statement.game.is_guarantee:
        text = "the players have a strategy that meets the goal on every deal."
    elif assessment.verdict and assessment.proved and assessment.verdict.value is not None:
        text = f"the strategy below wins with a chance of {exact_text(assessment.verdict.value)}."
    elif statement.value is not None:
        text = f"a strategy wins with a chance of {exact_text(statement.value)}."
    else:
        text = "the players have a strategy, whose chance is not stated."
    if not within:
        return text[0].upper() + text[1:]
    return within + text + " This says nothing about other strategies." * (statement.status is not Status.WIN)


def _value(statement: Statement) -> str:
    """With no decimals, since a rounded bound may be false."""
    if statement.status is Status.OPTIMAL and statement.value is not None:
        return f"{exact_text(statement.value)}."
    ends = {"at least": statement.lower, "at most": statement.upper}
    bounds = " and ".join(f"{side} {exact_text(end)}" for side, end in ends.items() if end is not None)
    return f"{bounds or 'unknown'}. Its exact value is not settled here."


def _proof(assessment: Assessment) -> Iterator[str]:
    statement, verdict = assessment.statement, assessment.verdict
    score = verdict and verdict.score and replace(verdict.score, fewest_right_by_red=None)
    lines = list(reasons(statement, score or None))
    yield from (line.removeprefix("  ") for line in lines[1:]) if lines[:1] == ["Why:"] else lines
    if statement.reached is not None and statement.strategy is None and statement.win is None:
        yield f"To reach {exact_text(statement.reached)} takes no particular strategy."
    if statement.limit is not None and not statement.refuted:
        limit = exact_text(statement.limit)
        yield f"By its definition, {QUANTITY[statement.question]} cannot go past {limit}."
