"""Textbook formulas that papers use without stating them. A proof that uses one says so. Proofs trust this module."""

from __future__ import annotations

import re
from collections.abc import Iterator

from exactwidth.review.arguing.instances import Known
from proofs_check.api.terms import compare, formula
from proofs_check.kernel.terms import Call, Claim, Var, subterms

_BERNOULLI = re.compile(r"Ber(?:n|noulli)?")
#: The names of a divergence, its value at two Bernoulli laws with the means x and y, and the convention in that.
_DIVERGENCES = (
    (r"(?:[Dd]_)?KL", "x*ln(x/y) + (1 - x)*ln((1 - x)/(1 - y))", "KL is the relative entropy in nats"),
    (r"(?:[Dd]_)?TV", "abs(x - y)", "TV is half the 1-norm of the difference"),
)


def standard_facts(claim: Claim) -> Iterator[Known]:
    """For the divergences and laws that the claim names."""
    called = {part.name for term in (claim.conclusion, *claim.given) for part in subterms(term) if type(part) is Call}
    for law in sorted(filter(_BERNOULLI.fullmatch, called)):
        for pattern, value, convention in _DIVERGENCES:
            for name in sorted(name for name in called if re.fullmatch(pattern, name)):
                divergence = Call(name, (Call(law, (Var("x"),)), Call(law, (Var("y"),))))
                statement = compare(divergence, "==", formula(value))
                yield Known(None, statement, frozenset("xy"), defines=True, granted=(convention,))
