r"""Restores the arguments that authors suppress: the `L` of `\sup_h L` is no constant."""

from collections.abc import Callable, Collection

from proofs_check.kernel.terms import Bind, Op, Term, Var, children, map_children
from proofs_check.notation.forms import HIDDEN, is_call, is_marked, is_op, marked, mentioned, shaped, unnamed


def depending(form: Term, variable: Term, bound: Collection[str], varies: Callable[[str], bool]) -> Term:
    """The form with the variable as a hidden argument of each free name that `varies`. Indices stay as they are.

    A second hidden argument tells which was suppressed, so that the maxima over `a` and over `s` differ.
    """
    label = shaped(" ".join(sorted(mentioned(variable))))

    def visit(node: Term, inner: frozenset[str]) -> Term:
        if isinstance(node, Bind):
            scope = (visit(part, inner | {node.variable}) for part in children(node)[1:])
            return Bind(node.kind, node.variable, node.domain, *scope)
        if is_op(node, "?T", "?under"):
            first, *rest = children(node)
            return Op(getattr(node, "name", ""), (visit(first, inner), *rest))
        node = unnamed(node)
        head, *parts = children(node) if is_marked(node) else (node,)
        if not isinstance(head, Var):
            return map_children(node, lambda child: visit(child, inner))
        if head.name in inner or not varies(head.name):
            called = isinstance(node, Op) and is_call(node.name)
            return Op(getattr(node, "name", ""), (head, *(visit(part, inner) for part in parts))) if called else node
        template = node.name[1:] if isinstance(node, Op) else ""
        return marked(head, template + HIDDEN * 2, [*parts, variable, label])

    return visit(form, frozenset(bound))
