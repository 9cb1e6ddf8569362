"""Walks over forms that know which variables are bound at each place."""

from collections.abc import Iterable, Iterator, Mapping

from proofs_check.kernel.terms import Bind, Call, Entry, Num, Op, Term, Var, children
from proofs_check.notation.forms import is_marked

#: The domain of each variable that is bound around a place.
Bound = Mapping[str, Term]
#: A name with the template that it is used in: "" for the bare name, and "call" for a declared function.
Use = tuple[str, str]
SUBSCRIPT = "_{#}"


def walk(forms: Iterable[Term]) -> Iterator[tuple[Term, Bound]]:
    """Every node with the variables bound around it. The name at the head of `x_t` or `f(x)` is no node."""
    stack: list[tuple[Term, Bound]] = [(form, {}) for form in reversed([*forms])]
    while stack:
        yield (entry := stack.pop())
        node, bound = entry
        if isinstance(node, Var | Num):
            continue
        if isinstance(node, Op) and node.name[0] != "@":
            stack += [(part, bound) for part in node.args[::-1]]
            continue
        parts = children(node)
        if isinstance(node, Bind):
            inner = {**bound, node.variable: node.domain}
            stack += [*((part, inner) for part in parts[:0:-1]), (node.domain, bound)]
        else:
            skipped = is_marked(node) and isinstance(parts[0], Var)
            stack += [(part, bound) for part in parts[skipped:][::-1]]


def use_of(form: Term) -> Use | None:
    if isinstance(form, Op):
        return (form.args[0].name, form.name[1:]) if form.name[0] == "@" and isinstance(form.args[0], Var) else None
    if isinstance(form, Var):
        return form.name, ""
    return (form.name, SUBSCRIPT if isinstance(form, Entry) else "call") if isinstance(form, Entry | Call) else None


def parts_of(form: Term) -> tuple[Term, ...]:
    """The indices and arguments of a name."""
    return children(form)[is_marked(form) :]


def factors_of(form: Term) -> list[Term]:
    """The factors of a product, from left to right, as far as no brackets group them otherwise."""
    factors: list[Term] = []
    while isinstance(form, Op) and form.name in ("*", "?dot"):
        factors.append(form.args[1])
        form = form.args[0]
    return [form, *factors[::-1]]
