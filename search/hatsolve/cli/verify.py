"""hatsolve verify"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from hatsolve.cli.naming import NO_OPTIONS, GameOptions, named_game
from hatsolve.cli.options import Json, TimeLimit
from hatsolve.cli.output import Exit, notice, print_json, progress_line
from hatsolve.cli.subjects import needing_a_result, subject_named
from hatsolve.model.errors import InputError
from hatsolve.runtime.deadline import Deadline
from hatsolve.writing.document import one_line

if TYPE_CHECKING:
    from hatsolve.check.verifier import Verdict
    from hatsolve.result import Result

# Python's json module refuses to read longer numbers.
LARGEST_JSON_NUMBER = 10**4000


def command(
    file: Annotated[
        str, Parameter(allow_leading_hyphen=True, help="A result, a strategy, a folder, or module:function.")
    ],
    /,
    *,
    game: Annotated[str | None, Parameter(help="Check the file's strategy against this game.")] = None,
    options: GameOptions = NO_OPTIONS,
    plain: Annotated[bool, Parameter(help="Check even long proofs with the plain Python checker.")] = False,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Exit:
    """Check a result, a strategy or a folder of results, with no solver.

    Example: hatsolve verify f12.json
    """
    deadline = Deadline.after(time_limit)
    if game is None:
        options.allow_only(set(), "verify without --game")
    if Path(file).is_dir():
        if game is not None:
            raise InputError("--game does not apply to a folder")
        return _verify_folder(Path(file), plain, deadline, json)
    from hatsolve.formats.strategy_csv import UnseenHat
    from hatsolve.verifying import verify_subject

    subject, named = subject_named(file), None if game is None else named_game(game, options)
    try:
        with progress_line(f"checking {file}"), needing_a_result(file):
            statement, verdict = verify_subject(subject, named, deadline, plain=plain)
    except UnseenHat as error:
        rejection = {"valid": False, "certified": False, "cross_checks": [], "reason": str(error)}
        print_json(rejection) if json else print(one_line(f"Rejected: {error}."))
        return Exit.REJECTED
    return answer_verdict(statement, verdict, json)


def answer_verdict(statement: "Result", verdict: "Verdict", json: bool, **more: object) -> Exit:
    """Print the verdict, with any `more` keys in its JSON, and give its exit code."""
    from hatsolve.report.answer import describe_verdict

    if json:
        print_json(_verdict_fields(statement, verdict) | more)
    else:
        print(describe_verdict(statement, verdict))
    return Exit.ANSWERED if verdict.valid else Exit.REJECTED if verdict.rejected else Exit.UNDECIDED


def _verdict_fields(statement: "Result", verdict: "Verdict") -> dict[str, Any]:
    from hatsolve.check.reading import game_to_data, restrictions_to_data
    from hatsolve.check.strategies import has_weaker_rule, rule_loss_field
    from hatsolve.report.claims import claim_digest

    fields: dict[str, Any] = {
        "valid": verdict.valid,
        "certified": verdict.certified,
        "cross_checks": [vars(check) for check in verdict.cross_checks],
        "reason": verdict.reason or None,
        "status": statement.status,
        "restriction": statement.restriction,
        "restrictions": restrictions_to_data(statement.restrictions),
        "question": statement.question,
        "lower": statement.lower,
        "upper": statement.upper,
        "value": verdict.value,
        **rule_loss_field(statement),
        "game": game_to_data(statement.game),
        "digest": claim_digest(statement),
        "lemmas": verdict.lemmas,
    }
    if score := verdict.score:
        # A weaker rule was played for its own loss, so nobody has counted the deals that it loses in `game`.
        has_count = score.deals_lost < LARGEST_JSON_NUMBER and not has_weaker_rule(statement)
        fields |= {
            "deals": score.deals if score.deals < LARGEST_JSON_NUMBER else None,
            "deals_lost": score.deals_lost if has_count else None,
            "losing_deal": score.losing_deal,
            "losing_guesses": score.losing_guesses,
            "method": score.method,
        }
    return fields


def _verify_folder(folder: Path, plain: bool, deadline: Deadline, json: bool) -> Exit:
    from hatsolve.studies.audit import audit_folder

    with progress_line(f"checking {folder}") as progress:
        audit = audit_folder(folder, plain=plain, deadline=deadline, progress=progress)
    problems = audit.malformed + audit.rejected + audit.unproved
    for problem in problems:
        notice(problem)
    if json:
        fields = {"valid": not problems, "files": audit.files, "rows_without_file": audit.rows_without_file}
        if audit.undecided_lists:
            fields["undecided_lists"] = audit.undecided_lists
        print_json(fields)
    else:
        verdict = "Not valid" if audit.malformed or audit.rejected else "Not proved" if problems else "Valid"
        print(f"{verdict}: {audit.files} files, {len(problems)} problems.")
        if audit.rows_without_file:
            print(f"Rows not checked, for want of a stored certificate: {audit.rows_without_file}.")
        if audit.undecided_lists:
            print(f"Lists of colors that a frontier leaves undecided: {audit.undecided_lists}.")
    if audit.malformed:
        return Exit.BAD_INPUT
    return Exit.REJECTED if audit.rejected else Exit.UNDECIDED if audit.unproved else Exit.ANSWERED
