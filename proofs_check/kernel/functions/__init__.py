"""The functions of numbers, one record each. Every pass over terms reads these, and raises on a name that has none."""

from collections.abc import Mapping

from proofs_check.kernel.functions import arctan, elementary, erf, gamma, piecewise, trigonometric
from proofs_check.kernel.functions.record import Function

FUNCTIONS: Mapping[str, Function] = {
    record.name: record
    for module in (
        elementary,
        piecewise,
        trigonometric,
        arctan,
        erf,
        gamma,
    )
    for record in module.RECORDS
}
#: The functions that have atoms of their own, and of which nothing is known but their records.
BY_LAWS = frozenset(name for name, record in FUNCTIONS.items() if record.enclosure)
LAWS = frozenset(law for record in FUNCTIONS.values() for law in record.laws)

#: How many arguments each operation on numbers takes; None means one or more.
ARITY: Mapping[str, int | None] = {
    "neg": 1,
    "+": 2,
    "-": 2,
    "*": 2,
    "/": 2,
    "^": 2,
    "if": 3,
    **{name: record.arity for name, record in FUNCTIONS.items()},
}
