"""Rules from the data that a result file holds."""

from typing import Any

from hatsolve.errors import InputError
from hatsolve.strategy import Rule


def rule_from_data(data: dict[str, Any]) -> Rule:
    raise InputError(f"unknown rule {data.get('name')!r:.40}")
