"""Samples and processes, whose members share a subscript or a letter with the whole."""

from collections.abc import Sequence

from proofs_check.kernel.terms import Compare, Op, Term, Var, children, map_children, subterms
from proofs_check.notation.forms import AVERAGES, head_name, is_op, mentioned, without_averages
from proofs_check.notation.meaning.walking import parts_of, use_of, walk
from proofs_check.notation.parser.scope import Scope

_STATES = {"s", "a", "x", "y", "z", "w", "g", "theta"}


def levels(forms: Sequence[Term]) -> set[str]:
    """The names that the conclusion has bare outside its averages, and with a step inside them alone."""
    outside = {use for node, _ in walk([without_averages(forms[0])]) if (use := use_of(node))}
    inside = [node for node, _ in walk([node for node in subterms(forms[0]) if is_op(node, *AVERAGES)])]
    steps = {head_name(node) for node in inside if use_of(node) and mentioned(*parts_of(node)) & {"t", "k", "h"}}
    processes = {use[0] for node in inside if (use := use_of(node)) and use[1] in ("_{#}", "^{#}", "^{(#)}")}
    equations = [form for form in forms[1:] if isinstance(form, Compare) and "==" in form.relations]
    defined = {side for form in equations for side in form.sides}
    bare = {name for name, template in outside if not template and Var(name) not in defined}
    return (bare & steps & processes & _STATES) - {name for name, template in outside if template}


def with_marginals(conclusion: Term, scope: Scope) -> Term:
    r"""The conclusion with the subscript of its one sample, `S \sim D^m`, in place of each `z_i \sim D`."""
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
