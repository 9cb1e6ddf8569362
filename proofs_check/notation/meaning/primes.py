"""Tells the prime of `x' A y`, which transposes, from the one that makes a second name."""

from collections.abc import Sequence

from proofs_check.kernel.terms import Op, Term, Var, children, substitute
from proofs_check.notation.forms import is_op
from proofs_check.notation.meaning.walking import factors_of, walk
from proofs_check.notation.parser.scope import Scope

_VECTORS = tuple(map(Var, "uvwxyz"))


def with_transposes(forms: Sequence[Term], scope: Scope) -> Sequence[Term]:
    """The forms with a transpose for each primed letter that always has a factor after it, and once a vector."""
    primed = {f"{each.name}_prime": each for each in _VECTORS if f"{each.name}_prime" in scope.places}
    if not primed:
        return forms
    nodes = [node for node, _ in walk(forms)]
    products = [factors_of(node) for node in nodes if is_op(node, "*")]
    transposes: dict[str, Term] = {}
    for name, base in primed.items():
        tails = [row[row.index(Var(name)) + 1 :] for row in products if Var(name) in row]
        if scope.knows(name) or sum(row[-2] == Var(name) for row in products) < nodes.count(Var(name)):
            continue
        normed = any(is_op(node, "norm") and children(node)[0] == base for node in nodes)
        if any(_ends_a_form(tail, normed) for tail in tails):
            transposes[name] = Op("transpose", (base,))
            scope.assume(f"{base.name}' is the transpose of {base.name}")
        elif Op("abs", (base,)) in nodes and any(_ends_a_form(tail, True) for tail in tails):
            scope.guess("a prime is no transpose")
    return [substitute(form, transposes) for form in forms] if transposes else forms


def _ends_a_form(factors: Sequence[Term], normed: bool) -> bool:
    """Whether the factors are matrices and then a vector. A vector alone will do after what stands in a norm."""
    capitals = all(isinstance(factor, Var) and factor.name[0].isupper() for factor in factors[:-1])
    return len(factors) > (not normed) and capitals and factors[-1] in _VECTORS
