"""Samples and processes, whose members share a subscript or a letter with the whole."""

from collections.abc import Sequence

from proofs_check.kernel.terms import Compare, Op, Term, Var, children, map_children, subterms
from proofs_check.notation.forms import AVERAGES, head_name, is_call, is_op, mentioned, without_averages
from proofs_check.notation.meaning.walking import parts_of, use_of, walk
from proofs_check.notation.parser.scope import Scope

_STATES = {"s", "a", "x", "y", "z", "w", "g", "theta"}
_STEPS = {"t", "k", "h", "T", "K"}
_INDEXED = ("_{#}", "^{#}", "^{(#)}")


def processes(conclusion: Term) -> set[str]:
    """The names that are processes inside the averages, and outside them at most bare or at the start, as `x_0` is."""
    inside = walk([node for node in subterms(conclusion) if is_op(node, *AVERAGES)])
    later = {
        head_name(node)
        for node, _ in walk([without_averages(conclusion)])
        if (use := use_of(node)) and use[1] and (is_call(use[1]) or mentioned(*parts_of(node)))
    }
    return {head_name(node) for node, _ in inside if _is_step(node)} - later


def _is_step(form: Term) -> bool:
    if not (use := use_of(form)) or not use[1]:
        return False
    stepped = use[0] in _STATES and use[1] in _INDEXED and bool(mentioned(*parts_of(form)) & _STEPS)
    return stepped or use == ("T", "_{#}(#)")  # How often an arm was played.


def levels(names: set[str], hypotheses: Sequence[Term]) -> set[str]:
    """Those of the processes' names that are constants where they stand bare, as no equation defines them."""
    equations = [form for form in hypotheses if isinstance(form, Compare) and "==" in form.relations]
    return names - {side.name for form in equations for side in form.sides if isinstance(side, Var)}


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
