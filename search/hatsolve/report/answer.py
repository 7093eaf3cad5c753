"""Results and verdicts for a person, with the verdict first."""

from collections.abc import Iterable, Iterator, Sequence

from hatsolve.base.limits import show_size
from hatsolve.base.numbers import exact_text
from hatsolve.check.result import CrossCheck, Result
from hatsolve.check.rules import has_weaker_rule, rule_loss_of
from hatsolve.check.score import Score
from hatsolve.check.statement import Statement, Status
from hatsolve.check.verifier import Verdict
from hatsolve.formats.exports.text import one_line
from hatsolve.model.features import Feature
from hatsolve.model.goals import Question
from hatsolve.model.strategy import Tables
from hatsolve.report.argument import tell
from hatsolve.report.claim_text import QUANTITY, claim_lines, game_line, order_lines
from hatsolve.report.wording import counted, deal_in_words, guesses_in_words, number

AT_VALUE = {
    Question.LEAST_LOSS: "A loss of {}",
    Question.BEST_CHANCE: "A chance of {}",
    Question.BEST_DEMAND: "A demand of {}",
    Question.MOST_COLORS: "A win with {} color(s)",
    Question.MOST_LOPSIDED: "At most {} Latin line(s)",
}


def headline(statement: Statement) -> str:
    """What the statement asserts, in a sentence."""
    game, status = statement.game, statement.status
    within = f" under the restriction `{statement.restriction}`" if statement.restriction else ""
    if status is Status.LOSS:
        caveat = " This says nothing about other strategies." if within else ""
        return f"Loss{within}: no {'such ' * bool(within)}strategy wins.{caveat}"
    if statement.question is Question.DECIDE:
        if status is Status.UNKNOWN:
            return f"Unknown{within}: neither a strategy nor a proof was found."
        if game.is_guarantee:
            return f"Win{within}: a strategy meets the goal."
        if statement.value is None:
            return f"A strategy{within}, whose chance is not stated."
        return f"A strategy{within} wins with a chance of {number(statement.value)}."
    quantity = QUANTITY[statement.question]
    if status is not Status.OPTIMAL:
        bounds = f"at least {number(statement.lower)}, at most {number(statement.upper)}"
        return f"Unknown{within}: {quantity} is {bounds}.{_of_rule(statement, 'the upper bound')}"
    winkler = game.complete_sight and game.features == Feature.MAJORITY_GOAL and set(game.colors) == {2}
    if statement.question is Question.LEAST_LOSS and winkler and not within:
        return f"Optimal: f({game.players}) = {statement.value}.{_of_rule(statement, f'f({game.players})')}"
    return f"Optimal{within}: {quantity} is {number(statement.value)}.{_of_rule(statement, 'the optimum')}"


def _of_rule(statement: Statement, optimum: str) -> str:
    if (loss := rule_loss_of(statement)) is None:
        return ""
    more = " + 1" if has_weaker_rule(statement) else ""
    return f" The rule that comes with it loses at most {loss}, which is {optimum}{more}."


def _at(statement: Statement, level: int) -> str:
    value = statement.ladder.value(level)
    return AT_VALUE[statement.question].format(exact_text(value)).replace("(s)", "" if value == 1 else "s")


def _share_won(score: Score) -> str:
    if not score.deals_lost:
        return "all"
    won = show_size(score.deals - score.deals_lost)
    # Counts that are rounded can come out alike.
    return f"all but {show_size(score.deals_lost)} of" if won == show_size(score.deals) else f"{won} of"


def reasons(statement: Statement, score: Score | None) -> Iterator[str]:
    """Why the statement holds. Its evidence must have passed the verifier."""
    ladder, decided = statement.ladder, statement.question is Question.DECIDE
    won = ladder.claim(ladder.easiest if statement.reached is None else ladder.level(statement.reached))
    if statement.strategy is not None or statement.win is not None:
        yield (
            "Why:"
            if statement.reached is None
            else f"{_at(statement, ladder.level(statement.reached))} is reached:"
        )
    weaker_rule = has_weaker_rule(statement)
    if statement.strategy is not None and score and not weaker_rule:
        form = "The tables win" if isinstance(statement.strategy, Tables) else "The rule wins"
        yield f"  {form} {_share_won(score)} {counted(score.deals, 'deal')} ({score.method})."
    if statement.win is not None:
        yield from (f"  {line}" for line in tell(won, statement.win))
    if weaker_rule and score:
        yield f"The rule is sure only of a loss of {rule_loss_of(statement)} ({score.method})."
    if statement.loss is not None and (refuted := statement.refuted):
        yield (
            "Why:"
            if decided or statement.limit is None
            else f"{_at(statement, ladder.level(statement.limit) + 1)} is impossible:"
        )
        yield from (f"  {line}" for line in tell(refuted, statement.loss))
    if score and score.fewest_right_by_red and score.worst_loss is not None:
        fewest = score.fewest_right_by_red
        color = statement.game.color_names[1] if statement.game.color_names else "red"
        labels = f"{color} hats", "fewest right"
        for label, row in zip(labels, (list(fewest), list(fewest.values())), strict=True):
            yield label.ljust(max(map(len, labels))) + "".join(f"{cell:3}" for cell in row)


def _text(lines: Iterable[str]) -> str:
    """Names come from files, and must not move the cursor or start a line of their own."""
    return "\n".join(map(one_line, lines))


def _cross_checks(checks: Sequence[CrossCheck]) -> list[str]:
    return [f"Cross-checks passed: {', '.join(check.name for check in checks)}."] if checks else []


def describe_result(result: Result) -> str:
    """A result that has just been found and checked."""
    certified = "bounds certified" if result.status is Status.UNKNOWN else "certified"
    proof = certified if result.certified else "NOT certified"
    return _text(
        [
            headline(result)
            + ("" if result.certified or result.status is Status.UNKNOWN else " Not proved."),
            game_line(result),
            *order_lines(result),
            *([f"Reason: {result.reason}."] if result.reason else []),
            *reasons(result, result.score),
            *(
                line
                for topic, note in result.notes.items()
                for line in f"{topic.capitalize()}: {note}".split("\n")
            ),
            *_cross_checks(result.cross_checks),
            f"Engine {result.engine}, {result.seconds or 0:.2f} s, {proof}.",
        ]
    )


def describe_verdict(statement: Statement, verdict: Verdict) -> str:
    if not verdict.valid:
        refusal = f"{'Rejected' if verdict.rejected else 'Not proved'}: {verdict.reason}."
        return _text(
            [refusal, *claim_lines(statement), *lost_deal(statement, verdict), *only_claimed(statement)]
        )
    claim = headline(statement)
    if statement.question is Question.DECIDE and verdict.value is not None:
        within = f", which keeps the restriction `{statement.restriction}`," if statement.restriction else ""
        claim = f"The strategy{within} wins with a chance of {number(verdict.value)}."
    lines = [f"Valid. {claim}", *claim_lines(statement), *reasons(statement, verdict.score)]
    return _text(lines + _cross_checks(verdict.cross_checks))


def lost_deal(statement: Statement, verdict: Verdict) -> Iterator[str]:
    """A deal that a rejected strategy loses, and what is said on it."""
    game, score = statement.game, verdict.score
    if score and score.losing_deal and game.is_guarantee:
        yield f"First losing deal: {deal_in_words(game, score.losing_deal)}"
        if score.losing_guesses:
            yield f"On it, {guesses_in_words(game, score.losing_guesses)}."


def only_claimed(statement: Statement) -> list[str]:
    """What a statement that is not proved asserts, if anything."""
    if statement.status is Status.UNKNOWN and statement.question is Question.DECIDE:
        return []
    return [f'It only claims: "{headline(statement)}"']
