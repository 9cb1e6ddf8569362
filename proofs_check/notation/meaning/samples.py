r"""Reads an average over one member of a sample, `z_i \sim D`, as one over the sample, `S \sim D^m`."""

from proofs_check.kernel.terms import Op, Term, Var, children, map_children, subterms
from proofs_check.notation.forms import head_name, is_op, mentioned
from proofs_check.notation.meaning.walking import use_of
from proofs_check.notation.parser.scope import Scope


def with_marginals(conclusion: Term, scope: Scope) -> Term:
    """The conclusion with the subscript of its one sample in place of those that draw a member from the same law."""
    unders = [node for node in subterms(conclusion) if is_op(node, "?under")]
    samples = {children(node)[2:]: law for node in unders if is_op(law := _draw(node)[1], "^")}
    if len(samples) != 1 or any(is_op(part, "?under") for node in unders for part in subterms(children(node)[0])):
        return conclusion
    ((subscript, power),) = samples.items()
    sample = mentioned(children(subscript[1])[0])

    def visit(node: Term) -> Term:
        if not is_op(node, "?under"):
            return map_children(node, visit)
        (pattern, law), (average, stand_in, *_) = _draw(node), children(node)
        members = {pattern} if use_of(pattern) else {*children(pattern)}
        heads = {*map(head_name, members)}
        shown = {part for part in subterms(average) if not isinstance(part, Var) and head_name(part) in heads}
        if law != children(power)[0] or not members or shown != members or sample & mentioned(average):
            return node
        scope.assume("a member with an index is drawn as part of the sample, with the law that each member has")
        return Op("?under", (average, stand_in, *subscript))

    return visit(conclusion)


def _draw(under: Term) -> tuple[Term, Term]:
    """What is drawn and its law, if the subscript has one of each."""
    match children(under)[3:]:
        case (Op("?draw", (pattern, Op("law", (law,)))),):
            return pattern, law
    return Op("listed"), Op("listed")
