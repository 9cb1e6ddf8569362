"""Tells the prime of `x' A y` and the star of `A^* A`, which transpose, from those that make a second name."""

from collections.abc import Sequence

from proofs_check.kernel.terms import Op, Term, Var, children, map_children, substitute
from proofs_check.notation.forms import head_name, is_op, marked, shaped
from proofs_check.notation.meaning.walking import factors_of, parts_of, use_of, walk
from proofs_check.notation.parser.scope import Scope

_VECTORS = tuple(map(Var, "uvwxyz"))
_STAR = shaped("\\ast")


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


def with_adjoints(forms: Sequence[Term], scope: Scope) -> Sequence[Term]:
    """The forms with a transpose for each star that the first one shows to be one, if no other sign transposes."""
    nodes = [node for node, _ in walk(forms[:1])]
    if not any(map(_unstarred, nodes)) or any(is_op(node, "transpose", "?T") for node, _ in walk(forms)):
        return forms
    normed = {children(node)[0] for node in nodes if is_op(node, "norm")}
    shown = [
        factor
        for row in (factors_of(node) for node in nodes if is_op(node, "*"))
        for at, factor in enumerate(row)
        if (base := _unstarred(factor)) and _is_adjoint(base, row[:at], row[at + 1 :], base in normed, factor)
    ]
    compared = {head_name(part) for node, _ in walk(forms) if is_op(node, "-") for part in children(node)}
    if not (names := {*map(head_name, shown)}) or (names - {""}) & compared:
        return forms
    scope.assume("a star transposes, and all entries are real")

    def visit(node: Term) -> Term:
        name = head_name(node)
        meant = name in (*names, "") or (name[0].isupper() and name not in compared)
        if meant and (base := _unstarred(node)):
            return Op("transpose", (visit(base),))
        return node if use_of(node) else map_children(node, visit)

    return [visit(form) for form in forms]


def _unstarred(form: Term) -> Term | None:
    if is_op(form, "#(#)^{#}"):
        return children(form)[0] if children(form)[1] == _STAR else None
    if not (use := use_of(form)) or not use[0].endswith("_star") or ")" in use[1].rpartition("}")[2]:
        return None
    base = Var(use[0].removesuffix("_star"))
    return marked(base, use[1], parts_of(form)) if use[1] else base


def _is_adjoint(base: Term, before: Sequence[Term], after: Sequence[Term], normed: bool, starred: Term) -> bool:
    if not (name := head_name(starred)):
        return bool(after)
    if name[0].isupper():
        return head_name(base) in map(head_name, (*before, *after))
    return base in _VECTORS and _ends_a_form(after, normed)


def _ends_a_form(factors: Sequence[Term], normed: bool) -> bool:
    """Whether the factors are matrices and then a vector. A vector alone will do after what stands in a norm."""
    capitals = all(isinstance(factor, Var) and factor.name[0].isupper() for factor in factors[:-1])
    return len(factors) > (not normed) and capitals and factors[-1] in _VECTORS
