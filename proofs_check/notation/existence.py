"""What a claim takes for granted by writing it: that expectations, suprema and series of unknowns exist."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofs_check.kernel.analysis.orders import orders
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.existence import is_assumed, is_total, termwise_means
from proofs_check.kernel.logic.forms import Forms
from proofs_check.kernel.logic.steps import opening
from proofs_check.kernel.terms import Bind, Claim, Op, Term, children
from proofs_check.notation.forms import is_op
from proofs_check.notation.printers.unicode import to_unicode


def assumptions(claim: Claim) -> tuple[str, ...]:
    """A clause for each such term, to follow "it assumes that"."""
    forms = Forms(claim)
    statements = [term for term in (claim.conclusion, *claim.given) if forms.is_supported(term) or orders(term)]
    found = {forms.shape(inner): clause for term in statements for inner, clause in _clauses(forms, term, term)}
    return tuple(dict.fromkeys(found.values()))


def _has_terms(claim: Claim, term: Bind) -> bool:
    """Whether the hypotheses plainly give a finite maximum something to range over."""
    ends = children(term.domain)
    if term.condition is not None or is_op(term.domain, "listed"):
        return term.condition is None and bool(ends)
    return bool(opening(replace(claim, conclusion=st.TRUE)).truth(st.compare(ends[0], "<=", ends[1])))


def _termwise(forms: Forms, mean: Term) -> str:
    while (meaning := st.unfolded(mean)) is not None:
        mean = meaning
    means = children(mean)[:1] if is_op(mean, "/") else (mean,)
    return ", term by term" if any(any(termwise_means(forms, each)) for each in means) else ""


def _clauses(forms: Forms, term: Term, shown: Term) -> Iterator[tuple[Term, str]]:
    """`shown` is the same term with the author's names for the variables that are bound around it."""
    if is_total(forms, term):
        return
    spellings = dict(forms.claim.spellings)
    finite = isinstance(term, Bind) and term.kind in ("sum", "prod", "max", "min") and not st.is_series(term)
    if is_op(term, "size") or (finite and isinstance(term, Bind) and term.kind in ("sum", "prod")):
        if is_assumed(forms, size := Op("size", children(term)[:1])):
            yield (
                size,
                f"{to_unicode(children(shown)[0], spellings)} is finite"
                + ("" if isinstance(size.args[0], Op | Bind) else " and not empty"),
            )
    elif is_op(term, "entropy", "kl", "total_variation") and is_assumed(forms, term):
        yield term, f"{to_unicode(shown, spellings)} is of finite distributions, and is finite"
    elif is_op(term, "expect", "variance", "covariance"):
        if is_assumed(forms, Op("expect", (Op("listed", children(term)),))):
            yield term, f"{to_unicode(shown, spellings)} exists and is finite{_termwise(forms, term)}"
    elif finite and isinstance(term, Bind) and is_op(term.domain, "range", "listed"):
        if is_assumed(forms, term) and not _has_terms(forms.claim, term):
            yield term, f"{to_unicode(shown, spellings)} has at least one term"
    elif isinstance(term, Bind) and is_assumed(forms, term):
        yield term, f"{to_unicode(shown, spellings)} exists and is finite{_termwise(forms, term)}"
    for part, own in zip(children(forms.standard(term)), children(shown), strict=True):
        yield from _clauses(forms, part, own)
