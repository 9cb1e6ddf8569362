"""What speaks for the sort of a name whatever the sorts of the others: its document, its font and its place."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum

from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var, children
from proofs_check.notation.forms import HESSIAN, HIDDEN, INDEX_LETTERS, head_name, is_call, is_op, letter
from proofs_check.notation.meaning.walking import SUBSCRIPT, Bound, Use, factors_of, parts_of, use_of, walk
from proofs_check.notation.parser.scope import Scope
from proofs_check.notation.symbols import GREEK

_EVENT_LETTERS = ("A", "B", "C", "E", "F", "G")
#: Beside vectors, it counts for little that one of these is a number elsewhere.
_SELDOM_NUMBERS = ("A", "B", "W", "U", "Phi", "Sigma", "Lambda", "e_")
_COMPLEMENT = Var("c")


class Rank(IntEnum):
    CERTAIN = 0  # the place admits one sort
    ALIKE = 1  # it is added to, or compared with, something of a known sort
    TOLD = 2  # the document says so elsewhere
    FACTOR = 3  # it is a factor of a number
    SHAPE = 4  # some factor of a vector must be a vector
    CUSTOM = 5  # only habit speaks for it


Wish = tuple[Rank, Use, str]


def habits(
    nodes: Sequence[tuple[Term, Bound]], uses: Collection[Use], iterates: Collection[Use], scope: Scope
) -> Iterator[Wish]:
    """`iterates` are the uses whose index counts steps, and so picks no coordinate."""
    if ("c", "") in uses:
        yield from _complemented([node for node, _ in nodes])
    if not scope.declared and _shows_matrices(nodes, uses):
        yield from ((Rank.CUSTOM, use, "matrix") for use in uses if scope.lenient and _is_matrix_letter(use))
        scope.guess(f"the capitals are {'matrices' if scope.lenient else 'numbers'}")
    if any(_may_transpose(node) for node, _ in nodes):
        scope.guess("a prime or a superscript t is no transpose")
        scope.assume("a prime or a superscript t is no transpose")
    if scope.lenient:
        yield from _points(nodes, scope)
        yield from _bold_arguments(nodes, scope)
    shaped = [wish for use in uses for wish in _of_name(use, use in iterates, scope)]
    if any(sort in ("vector", "matrix") for _, _, sort in shaped):
        shaped = [(rank, use, sort) for rank, use, sort in shaped if sort != "number" or use[0] not in _SELDOM_NUMBERS]
    yield from shaped
    if not scope.lenient or all(sort == "number" for _, _, sort in shaped):
        return
    yield from ((Rank.ALIKE, (name, ""), "number") for node, _ in nodes for name in _counts(node))
    capitals = [use for use in uses if use[0][0].isupper() and not is_call(use[1])]
    if any(is_bold(name, scope) for name, _ in capitals):  # Who sets one matrix in bold sets none in a light face.
        light = [use for use in capitals if not is_bold(use[0], scope) and use[0] != "I"]
        yield from ((Rank.FACTOR, use, "number") for use in light)


def _points(nodes: Sequence[tuple[Term, Bound]], scope: Scope) -> Iterator[Wish]:
    r"""The `x` of `h(x) = \sum_i x_i` is a vector: an equation has it as an argument alone, and sums its members."""
    for equation in (node for node, _ in nodes if isinstance(node, Compare) and "==" in node.relations):
        inside = list(walk([equation]))
        calls = [node for node, _ in inside if (use := use_of(node)) and is_call(use[1])]
        passed = Counter(use_of(node) for call in calls for node, _ in walk(parts_of(call)))
        used = Counter(use_of(node) for node, _ in inside)
        for node, bound in inside if calls else ():
            if (use := use_of(node)) and use[1] == SUBSCRIPT and head_name(parts_of(node)[0]) in {*bound} & {"i", "j"}:
                whole = use[0], ""
                if (
                    0 < passed[whole] == used[whole]
                    and not passed[use]
                    and use[0] not in (*INDEX_LETTERS, *scope.distrusted)
                ):
                    yield from ((Rank.CUSTOM, whole, "vector"), (Rank.CUSTOM, use, "number"))


def _bold_arguments(nodes: Sequence[tuple[Term, Bound]], scope: Scope) -> Iterator[Wish]:
    r"""The `\mathbf{x}_i` of `h(\mathbf{x}_i)` is a point of a sample, if `h` takes `\mathbf{x}` too."""
    passed = {(use, use_of(part)) for node, _ in nodes if (use := use_of(node)) for part in parts_of(node)}
    for function, use in passed:
        if use and use[1] == SUBSCRIPT and (function, (use[0], "")) in passed and is_bold(use[0], scope):
            yield from [(Rank.ALIKE, use, "vector")] if use[0][0].islower() else []


def is_bold(name: str, scope: Scope) -> bool:
    return "_vec" in name or "\\boldsymbol" in scope.spellings.get(name, "").partition("_")[0]


def _of_name(use: Use, iterate: bool, scope: Scope) -> Iterator[Wish]:
    name, role = use[0], use[1].rstrip(HIDDEN)
    if name in scope.distrusted:
        return
    if name.lower() == "diag" and role:
        yield Rank.SHAPE, use, "matrix"
    lettered = len(letter(name)) == 1 or letter(name) in GREEK
    bold = lettered and is_bold(name, scope) and role != "call" and not is_call(role) and "," not in role
    told = scope.context.sort(name, role)
    whole = scope.context.sort(name, "") if iterate and role in (SUBSCRIPT, "^{(#)}") else None
    # What was told of a coordinate, `x_i`, is not true of an iterate, `x_t`.
    if told and not (told == "number" and ((bold and not role) or whole == "vector")):
        yield Rank.TOLD, use, told
    if whole in ("vector", "matrix"):
        yield Rank.CUSTOM, use, str(whole)
    if bold and not scope.context.has(name, "random"):
        yield Rank.CUSTOM if role else Rank.SHAPE, use, "matrix" if name[0].isupper() else "vector"


def _counts(node: Term) -> Iterator[str]:
    """The names that count, at the ends of a range or as indices."""
    if is_op(node, "range"):
        yield from (name for end in children(node) for name in _added(end))
    elif (use := use_of(node)) and use[1].startswith((SUBSCRIPT, "_{#,#}", "^{(#)}")):
        indices = parts_of(node)[: use[1].partition("}")[0].count("#")]
        yield from (name for index in indices for name in _added(index) if name in (*INDEX_LETTERS, "t", "T"))


def _added(form: Term) -> list[str]:
    if is_op(form, "+", "-"):
        return [name for part in children(form) for name in _added(part)]
    return [form.name] if isinstance(form, Var) else []


def _complemented(nodes: Sequence[Term]) -> Iterator[Wish]:
    """The `A` of `A^c` is an event, if `c` is nothing but such a superscript."""
    bases = Counter(children(node)[0] for node in nodes if is_op(node, "^") and children(node)[1] == _COMPLEMENT)
    if bases.total() == nodes.count(_COMPLEMENT):
        uses = filter(None, map(use_of, bases))
        yield from ((Rank.CUSTOM, use, "event") for use in uses if letter(use[0]) in _EVENT_LETTERS)


def _shows_matrices(nodes: Sequence[tuple[Term, Bound]], uses: Collection[Use]) -> bool:
    """Whether capitals stand as only matrices do: `Q A Q^{-1}`, `I - A`, or an inverse beside an `I`."""
    if sum(use[0][0].isupper() for use in uses) < 2:
        return False
    inverted = [
        children(node)[0]
        for node, _ in nodes
        if is_op(node, "^") and is_op(children(node)[1], "neg") and is_capital(node)
    ]
    sums = [children(node) for node, _ in nodes if ("I", "") in uses and is_op(node, "+", "-")]
    if any(Var("I") in parts and all(map(is_capital, parts)) for parts in sums):
        return True
    if not inverted or ("I", "") in uses:
        return bool(inverted)
    products = [factors_of(node) for node, _ in nodes if is_op(node, "*")]
    bases = [[children(each)[0] if is_op(each, "^") else each for each in factors] for factors in products]
    return any(len(row) > 2 and row[0] == row[-1] in inverted and is_capital(row[1]) for row in bases)


def _may_transpose(form: Term) -> bool:
    """Whether the form is `x' A x` or `x^t A x`."""
    if not (isinstance(form, Op) and form.name == "*" and isinstance(last := form.args[1], Var)):
        return False
    first = factors_of(form)[0]
    base = children(first)[0] if is_op(first, "^") and children(first)[1] == Var("t") else None
    return first == Var(f"{last.name}_prime") or (last.name in "uvwxyz" and base in [*map(Var, "uvwxyz")])


def _is_matrix_letter(use: Use) -> bool:
    return use[0][0].isupper() and not is_call(use[1]) and letter(use[0]) not in ("T", "N", "K")


def is_capital(form: Term) -> bool:
    while is_op(form, "neg", "^", "transpose", "?T", "/", "+", "-"):
        form = children(form)[0]
    if is_op(form, "*"):
        return is_capital(children(form)[1])
    return head_name(form)[:1].isupper()


def may_be_matrix(form: Term) -> bool:
    """Whether a capital stands in the form, outside all that makes a number of it."""
    if isinstance(form, Bind):
        return form.kind in ("sum", "expect") and may_be_matrix(form.body)
    if is_op(form, "+", "-", "*", "neg", "exp", "ln", "sqrt", "expect"):
        return any(map(may_be_matrix, children(form)))
    return may_be_matrix(children(form)[0]) if isinstance(form, Op) and form.name == "/" else is_capital(form)


def sort_of_shape(shape: str) -> str | None:
    """The sort of notation that has no mathematics here, if its shape shows one."""
    if shape.startswith(("\\begin{pmatrix}", "\\begin{bmatrix}", "\\begin{matrix}")):
        return "matrix" if "&" in shape else "vector"
    if shape in ("\\nabla #", "\\mathbf{1}"):
        return "vector"
    return "matrix" if shape.startswith(HESSIAN) else None
