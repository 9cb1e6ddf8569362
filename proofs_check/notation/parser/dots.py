r"""Finds the pattern of `x_1 + \dots + x_n` and `a_1 a_2 \cdots a_n`: one place that counts up or down in ones."""

from collections.abc import Sequence
from fractions import Fraction

from proofs_check.kernel.terms import Bind, Num, Op, Term, Var, children, map_children
from proofs_check.notation.forms import INFINITY, ONE, fresh, is_op, mentioned, unnamed

DOTS = Op("?dots")
#: A name, or none, and a whole number that is added to it.
Count = tuple[Term | None, Fraction]


def folded(kind: str, terms: Sequence[Term]) -> list[Term] | None:
    """The terms, of which one is DOTS, with the run around it as one sum or product. None if no pattern is evident."""
    at = terms.index(DOTS)
    before, after = [_plain(each) for each in terms[:at]], [_plain(each) for each in terms[at + 1 :]]
    if DOTS in after or len(before) < (1 if after else 2):
        return None
    index = fresh("i", *terms)
    pairs: set[tuple[Term, Term]] = set()
    one, other = (before[-1], after[0]) if after else before[-2:]
    first_power = is_op(other, "^") and children(other)[0] == one
    pattern = _generalised(Op("^", (one, ONE)) if first_power else one, other, index, pairs)
    if len(pairs) != 1 or None in (counts := [_count(each) for each in pairs.pop()]):
        return None
    low, high = (count for count in counts if count)
    shown = [_count_in(pattern, index, each) for each in before]
    falling = (bool(after) and (
        (low[0] is not None and high[0] is None) or (low[0] == high[0] and high[1] < low[1])
    )) or shown[-2:-1] == [(low[0], low[1] + 1)]  # fmt: skip
    step = -1 if falling else 1
    first = _run(shown[::-1], -step)
    last = _run([_count_in(pattern, index, each) for each in after], step)
    if first is None or last is None or (not after and (falling or first < 2)):
        return None
    if falling and kind == "prod" and any(name[0].isupper() for name in mentioned(pattern)):
        return None  # Matrices do not commute.
    start = shown[-first]
    assert start is not None
    ends = [_term(start), _term((high[0], high[1] + step * (last - 1))) if after else INFINITY]
    whole = Bind(kind, index.name, Op("range", tuple(ends[::step])), pattern)
    # An earlier term that fits no index, as the 1 of `1 + x + x^2 + ... + x^n`, stays as it is.
    return [*terms[: at - first], whole, *terms[at + 1 + last :]]


def _plain(form: Term) -> Term:
    return map_children(unnamed(form), _plain)


def _generalised(one: Term, other: Term, index: Var, pairs: set[tuple[Term, Term]]) -> Term:
    """What the two share, with the index wherever they differ. `pairs` gets those differences."""
    if one == other:
        return one
    alike = isinstance(one, Op) and isinstance(other, Op) and (one.name, len(one.args)) == (other.name, len(other.args))
    if alike and not (_count(one) and _count(other)):
        parts = zip(children(one), children(other), strict=True)
        return Op(getattr(one, "name", ""), tuple(_generalised(*pair, index, pairs) for pair in parts))
    pairs.add((one, other))
    return index


def _count(form: Term) -> Count | None:
    if isinstance(form, Num):
        return (None, form.value) if form.value.denominator == 1 else None
    if is_op(form, "+", "-") and isinstance(base := children(form)[0], Var):
        added = _count(children(form)[1])
        return (base, added[1] * (1 if is_op(form, "+") else -1)) if added and added[0] is None else None
    return (form, Fraction(0)) if isinstance(form, Var) and form.name[0] in "ijklmnpqrstdhHKLMNT" else None


def _term(count: Count) -> Term:
    base, added = count
    if base is None:
        return Num(added) if added >= 0 else Op("neg", (Num(-added),))
    return Op("+" if added > 0 else "-", (base, Num(abs(added)))) if added else base


def _count_in(pattern: Term, index: Var, term: Term) -> Count | None:
    """The value of the index at which the pattern is this term."""
    pairs: set[tuple[Term, Term]] = set()
    _generalised(pattern, term, index, pairs)
    if len(pairs) == 1 and (pair := pairs.pop())[0] == index:
        return _count(pair[1])
    return _count(ONE) if is_op(pattern, "^") and children(pattern) == (term, index) else None


def _run(counts: Sequence[Count | None], step: int) -> int | None:
    """How many of the counts, from the first, go in these steps. None if one that fits the pattern leaves them."""
    for at, count in enumerate(counts):
        if count is None or counts[0] is None:
            return at or None
        if count != (counts[0][0], counts[0][1] + at * step):
            return None
    return len(counts)
