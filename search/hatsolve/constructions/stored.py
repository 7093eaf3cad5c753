"""Rules from the data that a result file holds."""

from typing import Any

import msgspec

from hatsolve.base.errors import InputError, unknown_name
from hatsolve.constructions.blocks import Doerr, Partial
from hatsolve.constructions.codes import Hamming
from hatsolve.constructions.quotas import Quota
from hatsolve.constructions.suits import formula_rule
from hatsolve.constructions.winkler import MajorityVote, Pairing
from hatsolve.model.strategy import Rule


class _Sized(msgspec.Struct, forbid_unknown_fields=True):
    players: int


class _Partial(_Sized):
    a: int
    b: int
    block: list[int] | None = None


class _Doerr(_Sized):
    k: int | None = None


class _Quota(_Sized):
    loss: int | None = None


class _Formula(msgspec.Struct, forbid_unknown_fields=True):
    formula: str
    tables: dict[str, list[Any]] = {}


_RULES: dict[str, tuple[type[msgspec.Struct], Any]] = {
    "pairing": (_Sized, Pairing),
    "majority": (_Sized, MajorityVote),
    "partial": (_Partial, Partial),
    "doerr": (_Doerr, Doerr),
    "quota": (_Quota, Quota),
    "formula": (_Formula, formula_rule),
    "hamming": (_Sized, Hamming),
}


def rule_from_data(data: dict[str, Any]) -> Rule:
    """The inverse of `Rule.to_data`."""
    parameters = dict(data)
    name = parameters.pop("name", None)
    if not isinstance(name, str):
        raise InputError('strategy: a rule needs a "name"')
    if name not in _RULES:
        raise unknown_name("rule", name, _RULES)
    record, make = _RULES[name]
    try:
        checked = msgspec.convert(parameters, record)
    except msgspec.ValidationError as error:
        raise InputError(f"the rule {name}: {error}") from None
    rule: Rule = make(**msgspec.structs.asdict(checked))
    return rule
