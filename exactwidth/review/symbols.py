"""The free names of a term, and the kinds of operator that the review asks for again and again."""

from functools import lru_cache

from proofs_check.kernel.terms import Bind, Call, Entry, Term, Var, children

#: The arbitrary points in the statements that words stand for.
POINT_NAMES = ("xi", "zeta", "upsilon", "iota")
ORDERS = ("big_o", "big_omega", "big_theta", "little_o")
AVERAGES = ("expect", "prob", "variance", "covariance")


@lru_cache(maxsize=20_000)
def names_in(term: Term) -> frozenset[str]:
    """Of variables, families and functions alike."""
    parts = [names_in(part) for part in children(term)]
    if isinstance(term, Bind):
        return parts[0] | (frozenset().union(*parts[1:]) - {term.variable})
    return frozenset([term.name] if isinstance(term, Var | Entry | Call) else ()).union(*parts)
