"""Forms: what the parser makes. They are terms, with further operators for what only the whole claim can settle.

| Operator | Arguments | Stands for |
|---|---|---|
| `@` and a template | a head, then a part for each `#` | `x_{t+1}`, `w^{(t)}`, `f_k(x)`, `p(y \\mid x)` |
| `#` and a shape | a part for each further `#` | notation with no mathematics here, such as `f \\circ g` or dots |
| `=` and a name | one form | a form that also has a flat name, such as `E_X` |
| `?T` | a base | a transpose or the power T |
| `?dot` | two factors | a product or an inner product |
| `?event` | a statement | the event that it holds |
| `?usual` | a variable, and a number that is 1 for a sum | the range that the text leaves unsaid |
| `?space` | one or two lengths | the vectors or matrices of that size |
| `?union`, `?intersection` | (binders) | of sets or of events |
| `?dots` | none | the dots in a list, while it is being read |
| `?under` | an expectation, a stand-in for it, its law, the drawn variables | an expectation with a subscript |
"""

import re
from collections.abc import Iterable, Sequence
from functools import reduce

from proofs_check.kernel.terms import (
    Bind,
    Op,
    Term,
    Var,
    children,
    free_variables,
    is_statement,
    map_children,
    rational,
    subterms,
)

ZERO, ONE, TWO = rational(0), rational(1), rational(2)
INFINITY, REALS, INTEGERS = Op("infinity"), Op("reals"), Op("integers")
AVERAGES = ("expect", "prob", "variance", "covariance")
#: A hole in a template for an argument that the page does not show.
HIDDEN = "§"
#: How the shape of a Hessian starts.
HESSIAN = "\\nabla^{2}"
#: Letters that seldom name anything but a number.
SCALAR_LETTERS = ("alpha", "beta", "gamma", "delta", "epsilon", "eta", "lambda", "rho", "tau", "kappa")
MEASURES = ("mu", "nu", "pi", "rho", "P", "Q")
#: The names of standard functions of a matrix.
SPECTRAL = re.compile(r"rank|(lambda|sigma)_(max|min)")
INDEX_LETTERS = ("i", "j", "k", "l", "ell", "m", "n")


def marked(head: Term, template: str, parts: Iterable[Term]) -> Op:
    return Op(f"@{template}", (head, *parts))


def shaped(shape: str, parts: Iterable[Term] = ()) -> Op:
    return Op(f"#{shape}", tuple(parts))


def is_marked(form: Term) -> bool:
    return isinstance(form, Op) and form.name[0] == "@"


def is_op(form: Term, *names: str) -> bool:
    return isinstance(form, Op) and form.name in names


def is_rectangular(form: Term) -> bool:
    """Whether the form is a space of matrices that need not be square."""
    return is_op(form, "?space") and len(set(children(form))) > 1


def states(form: Term) -> bool:
    """Whether the form is a statement, whatever the sorts."""
    return not (isinstance(form, Bind) and form.kind[0] == "?") and is_statement(form)


def is_call(template: str) -> bool:
    """Whether a template ends in arguments, and not in a script."""
    return template.rstrip(HIDDEN).endswith((")", "]", "\\}"))


def head_name(form: Term) -> str:
    """The name at the head of `x`, `x_t` or `f(x)`, or "" if there is none."""
    form = unnamed(form)
    head = children(form)[0] if is_marked(form) else form
    return "" if isinstance(head, Op | Bind) else getattr(head, "name", "")


def unnamed(form: Term) -> Term:
    """The form without its flat name."""
    return form.args[0] if isinstance(form, Op) and form.name[0] == "=" else form


def letter(name: str) -> str:
    """The letter of a name, without its primes, accents and font."""
    return name.partition("_")[0]


def mentioned(*forms: Term) -> set[str]:
    """Every name in the forms, free or bound, whatever its use."""
    nodes = [node for form in forms for node in subterms(form)]
    return {node.variable if isinstance(node, Bind) else getattr(node, "name", "") for node in nodes if _is_named(node)}


def _is_named(node: Term) -> bool:
    return isinstance(node, Bind) or (hasattr(node, "name") and not isinstance(node, Op))


def replaced(form: Term, old: Term, new: Term) -> Term:
    return new if form == old else map_children(form, lambda child: replaced(child, old, new))


def fresh(name: str, *forms: Term) -> Var:
    taken = mentioned(*forms)
    while name in taken:
        name += "_"
    return Var(name)


def apart_from_family(name: str, scope: Sequence[Term], is_apart: bool) -> tuple[str, list[Term]]:
    r"""A new name for a variable whose letter a family has too, as in `\min_w \|w - w_t\|`, and its scope with it.

    Unless it `is_apart` from them, the members are parts of the variable, and nothing changes, if it never stands alone
    or if an inner `i` picks them.
    """
    nodes = [node for form in scope for node in subterms(form)]
    members = [node for node in nodes if isinstance(node, Op) and is_marked(node) and node.args[0] == Var(name)]
    family = [node for node in members if node.name[1] in "_^"]
    inner = {node.variable for node in nodes if isinstance(node, Bind) and letter(node.variable) not in ("t", "s")}
    picked = any(inner & {*free_variables(*node.args[1:])} for node in family)
    if not family or not (is_apart or (nodes.count(Var(name)) > len(members) and not picked)):
        return name, list(scope)
    new = fresh(name, *scope)

    def renamed(form: Term) -> Term:
        if isinstance(form, Op) and form in family:
            return Op(form.name, (form.args[0], *map(renamed, form.args[1:])))
        if isinstance(form, Bind) and form.variable == name:
            return Bind(form.kind, name, renamed(form.domain), form.body, form.condition)
        return new if form == Var(name) else map_children(form, renamed)

    return new.name, [renamed(form) for form in scope]


def without_averages(form: Term) -> Term:
    """The form with a number for each of its expectations and probabilities."""
    return TWO if is_op(form, "?under", *AVERAGES) else map_children(form, without_averages)


def conjunction(parts: Iterable[Term]) -> Term:
    return reduce(lambda left, right: Op("and", (left, right)), parts)


def implication(premise: Term, consequence: Term) -> Term:
    return Op("or", (Op("not", (premise,)), consequence))


def indicator(statement: Term) -> Term:
    return Op("if", (statement, ONE, ZERO))
