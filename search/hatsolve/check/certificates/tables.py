"""Tables inside a certificate."""

from hatsolve.base.errors import InputError, LimitError
from hatsolve.check.certificate import Kind, Win
from hatsolve.check.claim import Claim, Rejected
from hatsolve.check.strategies import check_strategy
from hatsolve.model.features import GUARANTEES
from hatsolve.model.strategy import Tables


class Lookup(Kind, Win, frozen=True, tag="tables"):
    """Tables, as a leaf of a larger certificate."""

    allows = GUARANTEES

    tables: list[list[int | tuple[int, ...] | None]]

    def check(self, claim: Claim) -> None:
        try:
            tables = Tables(claim.game, self.tables)
        except LimitError:
            raise
        except InputError as error:
            raise Rejected(f"the certificate's tables do not fit: {error}") from None
        check_strategy(claim, tables)
