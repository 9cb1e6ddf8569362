r"""Reads a formula that is evaluated at a point or between two: `f(t) \big|_{t=0}` and `[F(x)]_a^b`."""

from itertools import pairwise

from proofs_check.kernel.terms import Bind, Op, Term, children, free_variables, substitute, subterms
from proofs_check.notation import limits
from proofs_check.notation.forms import AVERAGES, INFINITY, head_name, is_marked, is_op, mentioned
from proofs_check.notation.parser.cursor import Cursor
from proofs_check.notation.tokens.tree import Row, has, leaves, split


def sees_ends(parser: Cursor) -> bool:
    """Whether the scripts here are points. With no integral about, those of `[Ax]_i^2` may pick a coordinate."""
    if not parser.latex or not parser.sees("_"):
        return False
    integrated = parser.peek(2).kind == "^" and has(list(leaves(parser.whole)), ("∫",))
    return integrated or has(parser.peek(1).items, ("==",))


def evaluated(parser: Cursor, form: Term) -> Term:
    """The form at the point in the subscript, or its growth from there to the point in the superscript."""
    first = parser.peek()
    scripts = [row for row in (parser.script("_"), parser.script("^")) if row]
    sides = [split(row, ("==",))[0] for row in scripts]
    named = {name for pieces in sides for piece in pieces[:-1] for name in _variable(parser, piece)}
    variables = named or _integrated(parser) & set(free_variables(form))
    if len(variables) != 1 or not variables <= set(free_variables(form)):
        parser.fail("it is unclear which variable takes this value; name it, as in [F(x)]_{x=a}^{b}", first)
    (variable,), points = variables, [parser.value(pieces[-1]) for pieces in sides]
    if any(INFINITY in subterms(point) for point in points):
        parser.fail("a value at infinity is a limit; write it with \\lim", first)
    if set(free_variables(*points)) & {node.variable for node in subterms(form) if isinstance(node, Bind)} - named:
        parser.fail("this point has a letter that is bound before it; rename one of the two", first)
    elsewhere = parser.scope.places.get(variable, parser.place).text != parser.place.text
    if elsewhere and len(free_variables(form)) > 1:
        cause = f"another formula speaks of {variable} too, and may tie other names to it; rename one"
        parser.doubt(f"only what shows {variable} depends on it", cause, first)
    if any(_hides(parser, node, variable) for node in subterms(form)):
        parser.fail(f"this does not show all that varies with {variable}; write its values out", first)
    if any(
        is_op(node, "ln", "log2", "log10", "/") and variable in mentioned(children(node)[-1]) for node in subterms(form)
    ):
        parser.scope.guess("a value at an end is no limit")
    values = [substitute(form, {variable: point}) for point in points]
    result = values[0] if len(values) == 1 else Op("-", (values[1], values[0]))
    limits.checked_size(result)
    return result


def _variable(parser: Cursor, row: Row) -> list[str]:
    if [token.kind for token in row] != ["name"]:
        parser.fail("expected one letter before `=`, as in x = 0", parser.previous)
    return [parser.scope.symbol(row[0])]


def _integrated(parser: Cursor) -> set[str]:
    """The `x` of each `dx`."""
    pairs = pairwise(leaves(parser.whole))
    return {parser.scope.symbol(name) for sign, name in pairs if sign.text == "d" and name.kind == "name"}


def _hides(parser: Cursor, node: Term, variable: str) -> bool:
    """Whether putting a value for the variable would miss a dependence on it, or reach what it should not."""
    if isinstance(node, Op) and (node.name[0] in "=#" or node.name in (*AVERAGES, "?under")):
        return variable in mentioned(node)
    if is_marked(node):
        return head_name(node) == variable
    definition = None if isinstance(node, Op | Bind) else parser.scope.definitions.get(head_name(node))
    return definition is not None and variable in definition.outer_names
