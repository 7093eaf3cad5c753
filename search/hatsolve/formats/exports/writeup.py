"""What a document says about a result. `report/writing_up.py` fills it in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables


@dataclass(frozen=True, kw_only=True)
class WriteUp:
    """All is plain text but `rule_latex`. A line is indented by two spaces for each level.

    Unless `proved`, the `statement` is only a claim, and `argument` only lists the evidence offered.
    """

    game: Game
    title: str
    proved: bool
    verdict: str
    setting: Sequence[str]
    statement: str
    argument: Sequence[str]
    fewest_right: Mapping[int, int] = field(default_factory=dict)  # By the number of hats of color 1.
    rule: Sequence[str] = ()
    rule_latex: str = ""
    tables: Tables | None = None
    remark: str = ""  # Why there is no rule, or there are no tables.
